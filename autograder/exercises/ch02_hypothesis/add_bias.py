"""Exercise: prepend the column of ones to a feature matrix."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers

untyped_np: Any = np  # For the mistakes that call NumPy with the wrong signature.


class AddBias(Exercise):
    id = "add_bias"
    title = "Build the design matrix"
    section = "2.3"
    statement = """
        Write `add_bias(X)`, which returns the design matrix as a new array: a column of ones,
        followed by all the columns of `X`. `X` has shape (m, n) and no column of ones, and the
        result has shape (m, n + 1). Leave `X` itself unchanged.
    """
    hints = (
        "You need one 1 for each row. How do you get the number of rows from `X`?",
        "Make the ones with `np.ones`, and join them to `X` side by side, with the ones first.",
    )
    explanation = """
        `len(X)` is the number of rows, so this works for any matrix. `column_stack` accepts a 1-D
        array of ones as a column, whereas `np.hstack` would need them in shape (m, 1).
        `np.insert(X, 0, 1, axis=1)` is just as good: at index 0, insert 1, as a column.
    """
    example = Case(X=[[2], [5], [7]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in ((3, 1), (4, 2), (3, 3), (2, 4), (8, 1)):
            yield Case(X=draw_numbers(rng, m, n))

    @also_right
    def with_insert(self, X: Array) -> object:
        return np.insert(X, 0, 1, axis=1)

    @also_right
    def row_by_row(self, X: Array) -> object:
        return [[1, *row] for row in X]

    ones = derive(lambda X: np.ones(len(X)))
    ones_column = derive(lambda X: np.ones((len(X), 1)))

    ones_last = map_result(0.5, lambda result: np.roll(result, -1, axis=1))
    """The ones are in the last column. They go first, since the intercept is `theta[0]`."""
    ones_second = use_formula(0.5, lambda X: np.insert(X, 1, 1, axis=1))
    """The ones come after the first feature. They go at index 0, before every feature."""
    zeros_for_ones = map_result(0.5, lambda result, X: result - np.eye(1, X.shape[1] + 1))
    """The new column holds zeros, which would remove the intercept. It must hold ones."""
    minus_ones = use_formula(0.5, lambda X: np.insert(X, 0, -1, axis=1))
    """The new column holds -1, which would reverse the sign of the intercept. It must hold 1."""
    position_and_value_swapped = use_formula(0.25, lambda X: np.insert(X, 1, 0, axis=1))
    """You insert zeros at index 1, instead of ones at index 0. Tip: `np.insert` takes the index
    first and the value second."""
    row_of_ones = use_formula(0.25, lambda X: np.insert(X, 0, 1, axis=0))
    """You add a row of ones, which is a new example rather than a new feature. Columns are joined
    along axis 1."""
    inserted_without_axis = use_formula(0.25, lambda X: np.insert(X, 0, 1))
    """The result is 1-D, with a single 1 in front. Tip: Without an axis, `np.insert` and
    `np.append` flatten the matrix first."""
    appended_without_axis = use_formula(0.25, lambda X, ones: np.append(ones, X))
    """The result is 1-D: the ones, and then all of X. Join them as columns of a matrix; without an
    axis, `np.append` flattens both."""
    stacked_on_top = use_formula(0.25, lambda X, ones_column: np.concatenate([ones_column, X]))
    """The column of ones is stacked on top of X, which fails unless X has one column too. Join them
    side by side, along axis 1."""
    flat_ones = use_formula(0.25, lambda X, ones: np.hstack([ones, X]))
    """You join a 1-D array to a matrix, and this way of joining needs two 2-D arrays. Give the ones
    the shape (m, 1)."""
    flat_ones_along_axis = use_formula(0.25, lambda X, ones: np.concatenate([ones, X], axis=1))
    """You join along axis 1, but a 1-D array has only axis 0. Give the ones the shape (m, 1)."""
    ones_lying_down = use_formula(0.25, lambda X: np.hstack([np.ones((1, len(X))), X]))
    """Your ones form a matrix of one row, which cannot be joined to the m rows of X. They need the
    shape (m, 1)."""
    stacked_vertically = use_formula(0.25, lambda X, ones: np.vstack([ones, X]))
    """You stack the ones as a row above X. They must be joined to it as a column."""
    single_one_appended = use_formula(0.25, lambda X: np.append(X, 1))
    """The result is 1-D, with a single 1 at the end. Every row needs a 1, at its front, and without
    an axis `np.append` flattens the matrix."""
    shape_not_a_tuple = use_formula(0.25, lambda X: untyped_np.ones(len(X), 1))
    """`np.ones` takes the whole shape as one argument, so it needs a second pair of parentheses.
    Without them, the 1 is read as a data type."""
    arrays_not_in_a_list = use_formula(0.25, lambda X, ones: untyped_np.hstack(ones[:, None], X))
    """`np.hstack` takes one argument: a list or tuple of the arrays to join. Put a second pair of
    parentheses around them."""
    columns_not_in_a_list = use_formula(0.25, lambda X, ones: untyped_np.column_stack(ones, X))
    """`np.column_stack` takes one argument: a list or tuple of the arrays to join. Put a second
    pair of parentheses around them."""
    table_taken_for_axis = use_formula(0.25, lambda X, ones_column: np.concatenate(ones_column, X))
    """NumPy gets an array where it needs an integer, such as an axis or a size. Tip:
    `np.concatenate` takes its arrays together in one list, and `np.ones` takes a shape."""
    axis_given_twice = use_formula(0.25, lambda X, ones: untyped_np.concatenate(ones, X, axis=1))
    """`np.concatenate` takes your second array for the axis. Put the arrays to join together in one
    list or tuple."""
    insert_as_a_method = use_formula(0.25, lambda X: X.insert(0, 1))
    """Lists and pandas DataFrames have an `insert` method, but X is a NumPy array. NumPy's `insert`
    is a function, which returns a new array."""
    one_for_each_column = use_formula(0.25, lambda X: np.column_stack([np.ones(X.shape[1]), X]))
    """You make as many ones as X has columns, which fits only a square matrix. There must be one
    for each row."""
    one_for_each_number = use_formula(0.25, lambda X: np.column_stack([np.ones(X.size), X]))
    """Your code works for one feature only. With more, there are too many ones: for example, `size`
    counts every element in X, and you need the number of rows."""
    block_of_ones = use_formula(0.5, lambda X: np.hstack([np.ones_like(X), X]))
    """You add a column of ones for every feature. One column is enough, however wide X is."""
    first_feature_overwritten = map_arguments(0.25, X=lambda X: X[:, 1:])
    """The ones replace the first feature. Add a new column, and keep all the old ones."""
    first_feature_only = map_arguments(0.5, X=lambda X: X[:, :1])
    """Only the first feature is kept. Every column of X must follow the ones."""
    features_in_one_column = map_arguments(0.25, X=lambda X: X.reshape(-1, 1))
    """With several features, X is reshaped into one column, as `reshape(-1, 1)` does. X is already
    a matrix: keep its shape."""
    nothing_added = use_formula(0, lambda X: X)
    """You return X unchanged. Tip: NumPy's joining functions do not modify X and return a new
    array, so that is the one to return."""
    one_added_to_values = use_formula(0, lambda X: X + 1)
    """You add 1 to every number. On arrays `+` is arithmetic; you need to join a new column to the
    matrix."""
    ones_alone = use_formula(0, lambda ones_column: ones_column)
    """You return the column of ones alone. The columns of X must follow it."""
    decimals_lost = map_result(0.5, lambda result: np.trunc(result))
    """The features have lost their fractional parts. An array of integers truncates whatever is
    stored in it: make the result an array of floats."""
    row_of_ones_below = use_formula(0.25, lambda X: np.vstack([X, np.ones(X.shape[1])]))
    """You add a row of ones at the bottom, which is a new example rather than a new feature. The
    ones must come before X, as a column: columns are joined along axis 1."""
    ones_appended_without_axis = use_formula(0.25, lambda X, ones: np.append(X, ones))
    """The result is 1-D: all of X, and then the ones. Join them as columns of a matrix, with the
    ones first; without an axis, `np.append` flattens both."""
