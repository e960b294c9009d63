"""Exercise: load a CSV file as a feature matrix and a target vector."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from autograder import Case, Exercise, File, also_right, mistake
from autograder.core.mistakes import Function, Mistake, derive, map_result, use_formula
from autograder.exercises.ch01_loading.shared import build_csv_file
from autograder.exercises.samples import draw_numbers, prepend_ones


def _use_loader(credit: float, load: Function) -> Mistake:
    """Declare a mistake that reads the table with `load`, and splits it correctly."""
    return use_formula(credit, lambda table: (table[:, :-1], table[:, -1]), table=load)


class LoadData(Exercise):
    id = "load_data"
    title = "Split a file into X and y"
    section = "1.2"
    statement = """
        Write `load_data(path)`, which returns `X, y` from a comma-separated file of numbers with no
        header. The last column is the target, and every column before it is a feature.

        For a file of m lines with n + 1 numbers each, `X` has shape (m, n) and `y` has shape (m,).
        Both are arrays of floats. It must work for one feature and for several, and `X` stays
        two-dimensional when n is 1. A file has at least two lines. `path` is the file's path, as a
        string.
    """
    hints = (
        "Load the whole file first, and print the shape of the array. Then index it twice.",
        "Both results keep every row. For `y`, use one column index, the last. For `X`, "
        "use a slice that stops just before the last.",
        "The column index `-1` is the last column, and the slice `:-1` is all the others.",
    )
    explanation = """
        Negative indices make the same code work for any number of features. `:-1` is a slice, so
        `X` keeps two dimensions even with one column. `-1` is an integer index, so `y` is 1-D. The
        two extra options are not needed to pass: `ndmin=2` keeps a one-line file 2-D, and the
        encoding skips the byte order mark that Excel may put at the start of a file.
    """
    example = Case(path=File("1.5,12\n2,14.5\n5,23\n"))
    returns = ("X", "y")
    strict_shape = True

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, column_count in ((3, 2), (4, 3), (4, 4), (8, 2), (3, 6)):
            yield Case(path=build_csv_file(draw_numbers(rng, m, column_count)))

    @also_right
    def unpack_and_transpose(self, path: str) -> object:
        columns = np.loadtxt(path, delimiter=",", unpack=True)
        return np.transpose(columns[:-1]), columns[-1]

    @also_right
    def with_str_split(self, path: str) -> object:
        X, y = [], []
        for line in Path(path).read_text().splitlines():
            *features, target = map(float, line.split(","))
            X.append(features)
            y.append(target)
        return np.array(X), np.array(y)

    table = derive(lambda path: np.loadtxt(path, delimiter=","))

    comma_not_named = _use_loader(0.25, lambda path: np.loadtxt(path))
    """NumPy could not convert some text to a number. Unless it is told that commas separate the
    values, it reads a whole line as one value. Tip: Look at the delimiter."""
    table_came_out_flat = _use_loader(0.25, lambda path: np.genfromtxt(path))
    """You slice columns from an array that has only one dimension. Tip: Print what was loaded:
    unless it is told about the commas, NumPy reads each line as a single value."""
    read_as_integers = _use_loader(0.25, lambda path: np.loadtxt(path, delimiter=",", dtype=int))
    """You ask NumPy to read integers, and the file holds decimals. Read them as floats."""
    left_as_text = _use_loader(0.5, lambda path: np.loadtxt(path, delimiter=",", dtype=str))
    """The values are strings, as their quotation marks show. Convert them to floats."""
    never_split = use_formula(0.25, lambda table: table)
    """You return the whole file as one array. Split it, and return two: X and y."""
    y_is_a_column = map_result(0.5, y=lambda y: y[:, None])
    """y has shape (m, 1), and should have shape (m,). Slicing or splitting columns keeps the second
    dimension, and an integer index removes it."""
    y_is_a_row = map_result(0.25, y=lambda y: y[None, :])
    """y has shape (1, m), and should have shape (m,). A slice keeps a dimension, and an integer
    index removes it."""
    one_feature_goes_flat = map_result(0.5, X=lambda X: np.squeeze(X))
    """When the file has one feature, your X is 1-D. It must keep two dimensions, (m, 1)."""
    features_on_their_side = map_result(0.5, X=lambda X: X.T)
    """X is transposed: it has a row for each feature, and we need a row for each example.
    `unpack=True`, for example, transposes the data."""
    flat_first_column = map_result(0.25, X=lambda X: X[:, 0])
    """X is the first column alone, as a 1-D array. It must be a matrix of every column but the
    last, with shape (m, n) even when n is 1: use a slice of columns."""
    first_feature_only = map_result(0.5, X=lambda X: X[:, :1])
    """X holds only the first column, so a file with several features loses the others. Take every
    column but the last."""
    second_column_as_target = map_result(0.5, y=lambda y, table: table[-len(y) :, 1])
    """y is always the second column, which is the last only in a file with one feature. Count from
    the end."""
    two_columns_assumed = use_formula(0.5, lambda table: (table[:, :1], table[:, 1]))
    """You read column 0 as X and column 1 as y, which suits only a file with one feature. The
    target is the last column, however many there are: count from the end."""
    two_flat_columns = use_formula(0.25, lambda table: (table[:, 0], table[:, 1]))
    """You return columns 0 and 1 as two 1-D arrays. X must be a matrix, (m, n), of every column but
    the last, and y the last column, however many the file has."""

    @mistake(credit=0.25)
    def unpacked_into_two(self, path: str) -> object:
        """Your code unpacks the file into exactly two columns, so it fails with more, and with two
        it leaves X 1-D. Load one array, and slice X, (m, n), and y from it."""
        X, y = np.loadtxt(path, delimiter=",", unpack=True)
        return X, y

    @mistake(credit=0.5)
    def fails_on_several_features(self, path: str) -> object:
        """Your code is right for one feature, and fails on a file with more columns. Rather than
        unpacking exactly two, load one array and slice it, counting from the end."""
        x, y = np.loadtxt(path, delimiter=",", unpack=True)
        return x[:, None], y

    two_features_assumed = use_formula(0.25, lambda table: (table[:, :2], table[:, -1]))
    """X is always columns 0 and 1, which suits only a file with two features. Take every column but
    the last."""
    three_columns_assumed = use_formula(0.25, lambda table: (table[:, :2], table[:, 2]))
    """You read columns 0 and 1 as X and column 2 as y, which suits only a file with two features.
    Count from the end, so that any number of columns works."""
    features_in_one_column = map_result(0.25, X=lambda X: X.reshape(-1, 1))
    """With several features, X is reshaped into one column, as `reshape(-1, 1)` does. It must keep
    one row for each line of the file."""
    reshaped_not_transposed = map_result(0.25, X=lambda X: X.T.reshape(X.shape))
    """X has the right shape, but with several features its elements are in the wrong order.
    `reshape` keeps the elements in sequence; only a transpose swaps rows and columns."""
    target_among_features = map_result(0.25, X=lambda X, y: np.column_stack([X, y]))
    """X still holds the last column, so the target is among the features. Stop one column before
    the end."""
    last_feature_lost = map_result(0.25, X=lambda X: X[:, :-1])
    """X lacks its last feature. Only the target should be left out. Note that a slice or a range
    already excludes its end."""
    target_first = use_formula(0.25, lambda table: (table[:, 1:], table[:, 0]))
    """You take the first column as y and the rest as X. The target is the last column."""
    first_column_as_target = map_result(0.5, y=lambda y, table: table[-len(y) :, 0])
    """y is the first column. The target is the last one."""
    target_as_feature = map_result(0.25, X=lambda y: y.reshape(-1, 1))
    """X is the last column, the same as y. The slice `-1:` starts at the last column, and you need
    one that stops there."""
    last_row_as_target = map_result(0.5, lambda result, table: (result[0], table[-1]))
    """y is the last row instead of the last column. A single index picks a row; the column comes
    after a comma."""
    first_two_rows = use_formula(0.25, lambda table: (table[0], table[1]))
    """You return the first two rows of the file. X and y are made of its columns, which come after
    the comma in a slice."""
    features_rescaled = map_result(0.5, X=lambda X: (X - X.mean(axis=0)) / X.std(axis=0))
    """The features have been standardised. That is a later step: return them as they are in the
    file."""
    rows_sliced = use_formula(0.25, lambda table: (table[:-1], table[-1]))
    """You split off the last row instead of the last column. A slice with no comma works on rows;
    the columns come after the comma."""
    first_row_skipped = map_result(0.5, X=lambda X: X[1:], y=lambda y: y[1:])
    """The first line is missing. This file has no header, so skip nothing. (pandas takes the first
    line for a header unless it is told otherwise.)"""
    last_row_lost = map_result(0.5, X=lambda X: X[:-1], y=lambda y: y[:-1])
    """The last line is missing. Keep every row: only the columns are to be split."""
    ones_added = map_result(0.5, X=lambda X: prepend_ones(X))
    """X has an extra first column of ones. That is a later step: here X holds only what is in the
    file."""
    decimals_lost = map_result(0.5, X=lambda X: np.trunc(X), y=lambda y: np.trunc(y))
    """The numbers have lost their fractional parts. Keep them as floats, not integers."""
    path_is_a_string = use_formula(0.25, lambda path: path.read_text())
    """`path` is a string, which has no `read_text` method. Pass it to `open` or to NumPy, or make a
    `Path` of it first."""
