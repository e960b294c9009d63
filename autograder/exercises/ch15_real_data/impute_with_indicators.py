"""Exercise: impute medians, and append a missing indicator for each incomplete column."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, derive, use_formula
from autograder.core.mistakes import Function, Mistake
from autograder.exercises.samples import Array, draw_numbers


def _impute(X: Array, source: Array) -> Array:
    """Return `X` with each NaN replaced by its column's median in `source`."""
    return np.where(np.isnan(X), np.nanmedian(source, axis=0), X)


def _find_incomplete_columns(X: Array) -> Array:
    return np.flatnonzero(np.isnan(X).any(axis=0))


def _use_indicators(credit: float, indicate: Function) -> Mistake:
    """Declare a mistake that appends `indicate(X, X_train, X_test)` to each imputed array `X`."""

    def append_indicators(X_train: Array, X_test: Array) -> object:
        return [np.c_[_impute(X, X_train), indicate(X, X_train, X_test)] for X in (X_train, X_test)]

    return use_formula(credit, append_indicators)


class ImputeWithIndicators(Exercise):
    id = "impute_with_indicators"
    title = "Record what was missing"
    section = "15.6"
    level = 2
    returns = ("X_train", "X_test")
    statement = """
        Write `impute_with_indicators(X_train, X_test)`, which returns two new arrays. Each starts
        with the n original columns, imputed with the training medians. You may call
        `fill_missing` for that.

        Then comes one missing indicator for each column that has a NaN **in the training set**,
        in the order of those columns: 1 where the value was missing, and 0 elsewhere. Both
        results must have the same number of columns.
    """
    hints = (
        "`np.isnan(X_train)` has the shape of `X_train`. Which of its columns contain a True?",
        "Select the same columns of `np.isnan(X_train)` and `np.isnan(X_test)`. Use the original "
        "arrays, because the imputed ones have no NaN left.",
    )
    explanation = """
        The training set decides the columns, because the model needs the same features at
        prediction time. A column that is complete in the training set would get an indicator of
        zeros, whose coefficient cannot be estimated. scikit-learn does the same with
        `SimpleImputer(strategy="median", add_indicator=True)`.
    """
    example = Case(X_train=[[1, 10], [np.nan, 20], [3, 60]], X_test=[[9, np.nan], [5, 90]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, train_columns, test_columns in (
            (4, 2, [1], [1]),
            (6, 3, [0, 2], [1, 2]),
            (5, 2, [], [0]),
            (8, 4, [0, 1, 3], [3]),
        ):
            X_train, X_test = (draw_numbers(rng, count, n) + 10 * np.arange(n) for count in (m, 3))
            for X, columns in ((X_train, train_columns), (X_test, test_columns)):
                X[rng.permutation(len(X))[: len(columns)], columns] = np.nan
            yield Case(X_train=X_train, X_test=X_test)

    @also_right
    def column_by_column(self, X_train: Array, X_test: Array) -> object:
        results = [_impute(X, X_train) for X in (X_train, X_test)]
        for j in _find_incomplete_columns(X_train):
            for index, X in enumerate((X_train, X_test)):
                results[index] = np.c_[results[index], np.isnan(X[:, j]).astype(int)]
        return results

    columns = derive(lambda X_train: _find_incomplete_columns(X_train))

    every_column = _use_indicators(0.5, lambda X, *_: np.isnan(X))
    """Every column has an indicator in your result. Keep only those of the columns that have a NaN
    in the training set."""
    own_columns = _use_indicators(0.5, lambda X, *_: np.isnan(X[:, _find_incomplete_columns(X)]))
    """Your test set has indicators for its own incomplete columns, so its features differ from
    those that the model was fitted to. The training set decides the columns for both."""
    columns_of_both = _use_indicators(
        0.5, lambda X, *both: np.isnan(X[:, _find_incomplete_columns(np.vstack(both))])
    )
    """A column that has a NaN only in the test set gets an indicator in your result. The training
    set alone decides the columns."""
    inverted = _use_indicators(
        0.75, lambda X, X_train, _: ~np.isnan(X[:, _find_incomplete_columns(X_train)])
    )
    """Your indicators are 1 where the value is known. They should be 1 where it is missing."""
    all_zero = _use_indicators(
        0.25, lambda X, X_train, _: np.zeros((len(X), len(_find_incomplete_columns(X_train))))
    )
    """Your indicators are all 0. Tip: This happens when they are computed after the imputation, or
    with `== np.nan`, which is always false."""
    no_indicators = _use_indicators(0, lambda X, *_: X[:, :0])
    """Your result has no indicator columns. Tip: If you do look for NaNs, check that you look in
    the original arrays, and with `np.isnan`."""
    own_medians = use_formula(
        0.5,
        lambda X_train, X_test, columns: [
            np.c_[_impute(X, X), np.isnan(X[:, columns])] for X in (X_train, X_test)
        ],
    )
    """Your indicators are right, but the test set is imputed with its own medians. Use those of the
    training set."""
