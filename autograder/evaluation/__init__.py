"""Run an answer on an answer key, and score it."""
