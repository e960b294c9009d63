"""Exercise: debug median imputation that leaks the test set."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Function, Mistake, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _fill_with(credit: float, statistic: Function) -> Mistake:
    """Declare a mistake that imputes `statistic` of each training column."""

    def fill_gaps(X_train: Array, X_test: Array) -> object:
        return [np.where(np.isnan(X), statistic(X_train, axis=0), X) for X in (X_train, X_test)]

    return use_formula(credit, fill_gaps)


class FillMissing(Exercise):
    id = "fill_missing"
    title = "Impute without leakage"
    section = "13.8"
    kind = "debug"
    level = 2
    returns = ("X_train", "X_test")
    statement = """
        `fill_missing(X_train, X_test)` should return copies of both arrays, with every NaN
        replaced by the median of that column's known values in the **training set**. Both have
        n columns, and every column has a known training value. The arguments must not change.

        This version leaves no NaN, but it has three bugs. Find and fix them.
    """
    starter = """
        medians = np.nanmedian(np.vstack([X_train, X_test]))
        for X in (X_train, X_test):
            np.copyto(X, medians, where=np.isnan(X))
        return X_train, X_test
    """
    hints = (
        "Print `medians`. How many should there be, and which set may they come from?",
        "`np.copyto` writes into its first argument. `np.where(test, a, b)` makes a new array.",
    )
    explanation = """
        `axis=0` gives each column its own median. Imputation is part of the model, like scaling,
        so it is fitted on the training set only. `np.where` builds new arrays, so the caller can
        still see which values were missing.
    """
    example = Case(X_train=[[1, 10], [np.nan, 20], [3, 60]], X_test=[[9, np.nan], [np.nan, 90]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in ((4, 2), (6, 3), (7, 4)):
            offsets = 10 * np.arange(n)
            X_train, X_test = (
                draw_numbers(rng, m, n) + offsets,
                draw_numbers(rng, n + 1, n) + offsets + 7,
            )
            for X in (X_train, X_test):
                X[rng.permutation(len(X))[:n], np.arange(n)] = np.nan
            yield Case(X_train=X_train, X_test=X_test)

    @also_right
    def column_by_column(self, X_train: Array, X_test: Array) -> object:
        filled = [X_train.copy(), X_test.copy()]
        for j, column in enumerate(X_train.T):
            for X in filled:
                X[np.isnan(X[:, j]), j] = np.median(column[~np.isnan(column)])
        return filled

    @mistake(credit=0)
    def test_rows_leak(self, X_train: Array, X_test: Array) -> object:
        """The imputed values depend on the test set, which is data leakage. Compute the medians
        from the training set only."""
        combined, _ = self.answer(np.vstack([X_train, X_test]), X_test)
        return combined[: len(X_train)], combined[len(X_train) :]

    @mistake(credit=0)
    def no_axis(self, X_train: Array, X_test: Array) -> object:
        """One number is imputed in every column, whatever its units. Each column needs its own
        median. Tip: Check the `axis`."""
        train, test = self.answer(X_train.reshape(-1, 1), X_test.reshape(-1, 1))
        return train.reshape(X_train.shape), test.reshape(X_test.shape)

    own_medians = use_formula(
        0, lambda answer, X_train, X_test: (answer(X_train, X_train)[0], answer(X_test, X_test)[0])
    )
    """The test set is imputed with its own medians, which a single new example would not have. Use
    those of the training set."""
    gaps_left = use_formula(0, lambda X_train, X_test: (X_train, X_test))
    """Every NaN is still there. Tip: One common cause is a test with `== np.nan`, which is always
    false: `np.isnan` finds them. Another is building the filled arrays but returning the original
    ones."""
    median_of_gaps = _fill_with(0, np.median)
    """A column with a NaN in the training set stays unfilled. Tip: This happens with `np.median`,
    which returns NaN for such a column. `np.nanmedian` ignores missing values."""
    mean_for_median = _fill_with(0, np.nanmean)
    """The imputed values are the means, which are sensitive to outliers. Use the medians."""
