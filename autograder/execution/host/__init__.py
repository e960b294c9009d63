"""Trusted code that starts, monitors and stops the process of a submission."""
