"""Workbooks, and the checks files for private exercises."""
