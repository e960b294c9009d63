"""Join several graded assignments into the marks of a term."""
