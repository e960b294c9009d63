"""Exercise: load two columns from a delimited file with a header."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from autograder import Case, Exercise, File, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.ch01_loading.shared import build_csv_file
from autograder.exercises.samples import draw_numbers


class LoadColumns(Exercise):
    id = "load_columns"
    title = "Load two columns of a file"
    section = "1.1"
    statement = """
        A depot sends files like this one, with a header line and semicolons:

        ```text
        grams;km;minutes
        900;2.5;16
        350;6;25
        ```

        Write `load_columns(path, feature, target)`. `feature` and `target` are column indices,
        counted from 0, and either may be the larger. Return those two columns in that order, as two
        1-D arrays of floats, each of shape (m,). A file has at least two rows of numbers, and two
        or more columns. `path` is the file's path, as a string.
    """
    hints = (
        "`np.loadtxt` can do all of it. Go through the table of options, and ask which you need.",
        "Set the delimiter, skip one line, and choose the columns `(feature, target)`. "
        "Then transpose the result so that it unpacks into two columns.",
    )
    explanation = """
        `usecols` returns the columns in the order asked for, whatever their order in the file.
        Without `unpack=True`, `x, y = ...` would try to unpack the m rows, which works only
        for a file of two rows, and is wrong even then. Naming the encoding makes a header with
        accents or Chinese read the same on every computer.
    """
    example = Case(
        path=File("grams;km;minutes\n900;2.5;16\n350;6;25\n120;4;21\n"), feature=1, target=2
    )
    returns = ("x", "y")
    strict_shape = True

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, feature, target in ((3, 3, 0, 2), (4, 2, 1, 0), (4, 4, 3, 1), (7, 5, 1, 3)):
            header = ";".join(["km", "minutes", "grams", "floors", "lights"][:n]) + "\n"
            path = build_csv_file(draw_numbers(rng, m, n), ";", header)
            yield Case(path=path, feature=feature, target=target)

    @also_right
    def with_str_split(self, path: str, feature: int, target: int) -> object:
        rows = [line.split(";") for line in Path(path).read_text().splitlines()[1:]]
        return [np.array([float(row[j]) for row in rows]) for j in (feature, target)]

    @also_right
    def load_all_then_slice(self, path: str, feature: int, target: int) -> object:
        table = np.genfromtxt(path, delimiter=";", skip_header=1)
        return table[:, feature], table[:, target]

    table = derive(lambda path: np.loadtxt(path, delimiter=";", skiprows=1))
    columns = derive(lambda feature, target: (feature, target))

    header_read_as_numbers = use_formula(
        0.25, lambda path, columns: np.loadtxt(path, delimiter=";", usecols=columns, unpack=True)
    )
    """NumPy could not convert some text to a number. The first line holds names, so it must be
    skipped."""
    header_became_nan = map_result(0.5, lambda result: [np.append(np.nan, part) for part in result])
    """Each column starts with an extra nan. That is the header, whose names are not numbers. Skip
    the first line."""
    first_trip_skipped = map_result(0.5, lambda result: [part[1:] for part in result])
    """The first row of numbers is missing. Tip: The header is just one line: check that you do not
    skip it twice."""
    not_unpacked = map_result(0.25, lambda result: np.column_stack(result))
    """You return one matrix with a row for each trip. We need its two columns, as two separate
    arrays."""
    rows_for_columns = use_formula(0.25, lambda table, columns: tuple(table[j] for j in columns))
    """You return two rows of the file instead of two columns. A single index picks a row; the
    column is the second index."""
    first_two_columns = map_arguments(0.25, feature=lambda: 0, target=lambda: 1)
    """You always return columns 0 and 1. The arguments say which columns to return."""
    counted_from_one = map_arguments(
        0.25, feature=lambda feature: feature - 1, target=lambda target: target - 1
    )
    """Each column is the one to the left of that asked for. The column indices already count from
    0."""
    in_file_order = use_formula(0.5, lambda answer, path, columns: answer(path, *sorted(columns)))
    """The two columns are returned in the file's order. Return the feature first, even when it is
    to the right of the target."""
    not_flat = map_result(0.5, lambda result: [part[:, None] for part in result])
    """Both results have shape (m, 1), and we need (m,). Tip: A slice or a list of columns keeps the
    second dimension; an integer index removes it."""
    semicolon_not_named = use_formula(
        0.25, lambda path, columns: np.loadtxt(path, skiprows=1, usecols=columns, unpack=True)
    )
    """NumPy reads each whole line as a single column. Tell it that semicolons separate the values
    in this file."""
    example_columns = use_formula(0.25, lambda table: (table[:, 1], table[:, 2]))
    """You always take columns 1 and 2, as in the example. The arguments say which columns to
    return."""
    example_usecols = map_arguments(0.25, feature=lambda: 1, target=lambda: 2)
    """You always take columns 1 and 2, as in the example. The arguments say which columns to
    return."""
    path_is_a_string = use_formula(0.25, lambda path: path.read_text())
    """`path` is a string, which has no `read_text` method. Pass it to `open` or to NumPy, or make a
    `Path` of it first."""
