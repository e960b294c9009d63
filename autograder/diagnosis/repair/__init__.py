"""Locate a fault by searching for small edits that make the answer pass."""
