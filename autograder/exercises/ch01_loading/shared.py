"""Helpers shared by the exercises of chapter 1."""

from autograder import File
from autograder.exercises.samples import Array


def build_csv_file(table: Array, delimiter: str = ",", header: str = "") -> File:
    """Return a file with `header`, then the rows of `table` joined by `delimiter`."""
    return File(header + "".join(delimiter.join(map(str, row)) + "\n" for row in table))
