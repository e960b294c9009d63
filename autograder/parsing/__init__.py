"""Parse a notebook or script into statements, and compute the dependency slice of an answer."""
