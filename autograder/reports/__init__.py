"""HTML, CSV, JSON and terminal output."""
