"""An instructor's own edition: its settings, and the package that students get."""
