"""Exercise: standardize each feature to mean 0 and standard deviation 1."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Function, Mistake, map_result, use_formula
from autograder.exercises.samples import Array, draw_features, prepend_ones


def _use_statistics(credit: float, statistics: Function) -> Mistake:
    """Declare a mistake that scales by, and returns, the center and scale from `statistics`."""
    return use_formula(credit, lambda X, pair: ((X - pair[0]) / pair[1], *pair), pair=statistics)


class Standardize(Exercise):
    id = "standardize"
    title = "Standardise the features"
    section = "5.2"
    points = 3
    statement = """
        Write `standardize(X)`, which returns `Z, mean, std`, in that order.

        `X` is an array of floats, shape (m, n), with no constant column. `mean` and `std` have
        shape (n,) and describe the columns of `X`. Use the population standard deviation, which
        divides by m. `Z` is a new array of shape (m, n) whose columns each have mean 0 and standard
        deviation 1. Do not modify `X`. scikit-learn and SciPy are off limits.
    """
    hints = (
        "You need one mean for each column. Which axis disappears when you average the rows?",
        "`X.mean(axis=0)` has shape (n,), and `std` takes the same argument.",
        "Subtracting an (n,) array from an (m, n) array subtracts entry j from all of column j.",
    )
    explanation = """
        `axis=0` collapses the rows and leaves one number for each column. Broadcasting then applies
        those n numbers to every row, so no loop is needed, and the arithmetic makes a new array.
        The exercise does not require the opening check: a constant column has a standard deviation
        of 0, and a clear error is more useful than a column of `nan`.
    """
    example = Case(X=[[1, 1000], [1, 4000], [4, 7000]])
    returns = ("Z", "mean", "std")
    off_limits = ("sklearn", "scipy")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in ((4, 2), (3, 3), (9, 4), (3, 5)):
            yield Case(X=draw_features(rng, m, n))

    @also_right
    def column_by_column(self, X: Array) -> object:
        mean = [sum(column) / len(X) for column in X.T]
        std = [(sum((X[:, j] - mean[j]) ** 2) / len(X)) ** 0.5 for j in range(len(mean))]
        return np.array([(X[:, j] - mean[j]) / std[j] for j in range(len(mean))]).T, mean, std

    @also_right
    def guarded_against_zero(self, X: Array) -> object:
        mean, std = X.mean(axis=0, keepdims=True), X.std(axis=0, keepdims=True)
        return (X - mean) / (std + 1e-8), mean, std

    last_column_only = map_result(0.5, mean=lambda mean: mean[-1], std=lambda std: std[-1])
    """You return the mean and standard deviation of the last column only. Tip: If a loop overwrites
    them on each pass, store one value for each column instead."""
    no_axis = _use_statistics(0.25, lambda X: (X.mean(), X.std()))
    """One mean and one standard deviation are taken over the whole matrix, which mixes kilometres
    with grams. Each column needs its own. Tip: Look at the `axis` argument."""
    deviation_without_axis = _use_statistics(0.5, lambda X: (X.mean(axis=0), X.std()))
    """The means are taken by column, but one standard deviation is taken over the whole matrix. The
    standard deviation needs an `axis` too."""
    mean_without_axis = _use_statistics(0.5, lambda X: (X.mean(), X.std(axis=0)))
    """The standard deviations are taken by column, but one mean is taken over the whole matrix. The
    mean needs an `axis` too."""

    @mistake(credit=0.25)
    def by_row(self, X: Array) -> object:
        """Each row is standardised, which mixes the features of one trip. A feature is a column, so
        each mean must be taken over one column. Tip: Check the axis."""
        mean, std = X.mean(axis=1), X.std(axis=1)
        return (X - mean[:, None]) / std[:, None], mean, std

    wrong_axis = _use_statistics(0.25, lambda X: (X.mean(axis=1), X.std(axis=1)))
    """You have one mean for each row, which fits X only when it is square. A feature is a column,
    so you need n means. Tip: Check the axis."""

    @mistake(credit=0.75)
    def sample_deviation(self, X: Array) -> object:
        """The standard deviation is computed with m - 1, as with `ddof=1` or pandas, for example.
        This exercise, like scikit-learn's scaler, uses the population standard deviation, which
        divides by m."""
        Z, mean, std = self.answer(X)
        factor = np.sqrt(len(X) / (len(X) - 1))
        return Z / factor, mean, std * factor

    divided_by_range = _use_statistics(0.5, lambda X: (X.mean(axis=0), np.ptp(X, axis=0)))
    """The scale is the range, the largest value minus the smallest. That is another kind of
    scaling: standardising divides by the standard deviation."""
    z_divided_by_range = map_result(0.5, Z=lambda Z, std, X: Z * std / np.ptp(X, axis=0))
    """Z is divided by each column's range, the largest value minus the smallest. Divide by the
    standard deviation that you return."""
    min_max = use_formula(
        0.25, lambda X: ((X - X.min(axis=0)) / np.ptp(X, axis=0), X.mean(axis=0), X.std(axis=0))
    )
    """Each column of Z runs from 0 to 1, which is min-max scaling. A standardised column is centred
    on its mean and measured in standard deviations."""
    variance_for_deviation = map_result(0.5, Z=lambda Z, std: Z / std, std=lambda std: std**2)
    """The variance takes the place of the standard deviation. The standard deviation is its square
    root, and has the units of the column."""
    not_centred = map_result(0.5, Z=lambda Z, mean, std: Z + mean / std)
    """Z is divided by the standard deviation, but the mean is not subtracted, so its columns are
    not centred on 0."""
    not_divided = map_result(0.5, Z=lambda Z, std: Z * std)
    """Z is centred but never divided by the standard deviation, so each column keeps its scale."""
    missing_brackets = map_result(0.5, Z=lambda mean, std, X: X - mean / std)
    """Only the mean is divided by the standard deviation. Division comes before subtraction, so
    look for missing parentheses."""
    statistics_of_z = map_result(0.5, mean=lambda Z: Z.mean(axis=0), std=lambda Z: Z.std(axis=0))
    """The mean and standard deviation that you return are 0 and 1: they describe Z. New rows will
    need those of the original X, so take them before scaling."""
    z_alone = map_result(0.25, lambda Z: Z)
    """You return Z alone. Return the mean and the standard deviation too: without them, a new row
    cannot be put on the same scale."""
    first_column_skipped = map_result(0.5, Z=lambda Z, X: np.column_stack([X[:, 0], Z[:, 1:]]))
    """The first column is left as it was, as if it were the column of ones. This X has no such
    column: every column is a feature."""
    first_column_only = map_result(
        0.25, lambda result, X: tuple(part * (np.arange(X.shape[1]) == 0) for part in result)
    )
    """Only the first column is filled in, and the rest are still zeros. Tip: Check whether `return`
    is inside the loop."""
    raw_values_returned = map_result(0.5, Z=lambda X: X)
    """Your Z is X, unchanged. Tip: Check that the scaled values are stored, and that they are
    returned."""
    variance_returned = map_result(0.75, std=lambda std: std**2)
    """Your third result is the variance. Return the standard deviation that you divided by."""
    mean_taken_after_centring = map_result(0.75, mean=lambda mean: 0 * mean)
    """The mean that you return is 0, as it is once the columns are centred. Keep the mean of the
    original X."""
    squares_not_averaged = map_result(
        0.5, Z=lambda Z, X: Z / np.sqrt(len(X)), std=lambda std, X: std * np.sqrt(len(X))
    )
    """Your standard deviation is the root of a sum of squares. Divide that sum by m first."""
    divided_by_maximum = _use_statistics(0.5, lambda X: (X.mean(axis=0), X.max(axis=0)))
    """The scale is each column's largest value. Standardising divides by its standard deviation."""
    ones_added = map_result(0.75, Z=lambda Z: prepend_ones(Z))
    """Z has gained a column of ones. Leave that to `add_bias`: Z has the shape of X."""
    minimum_subtracted = map_result(0.5, Z=lambda Z: Z - Z.min(axis=0))
    """The columns of Z start at 0, as when each column's minimum is subtracted. Subtracting the
    mean centres them on 0."""
    z_divided_by_mean = map_result(0.5, Z=lambda Z, mean, std: Z * std / mean)
    """Z is divided by each column's mean. Divide by the standard deviation instead."""
    z_divided_by_maximum = map_result(0.5, Z=lambda Z, std, X: Z * std / X.max(axis=0))
    """Z is divided by each column's largest value. Divide by the standard deviation that you
    return."""
