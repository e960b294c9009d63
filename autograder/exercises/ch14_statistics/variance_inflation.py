"""Exercise: compute the variance inflation factor of each feature."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_features


class VarianceInflation(Exercise):
    id = "variance_inflation"
    title = "Variance inflation factors"
    section = "14.9"
    level = 3
    points = 3
    statement = """
        Write `variance_inflation(X)`, which returns the VIF of each feature, shape (n,).

        `X` has shape (m, n) with n ≥ 2, and has **no** column of ones. Each regression of one
        feature on the others needs an intercept. You may call `add_bias`, `least_squares` and
        `r2_score`. statsmodels is off limits.
    """
    hints = (
        "For feature j, the target is `X[:, j]`. `np.delete(X, j, axis=1)` gives the others.",
        "Add the column of ones, fit, and compute R² on the same rows that you fitted.",
    )
    explanation = """
        The target y plays no part: multicollinearity is a property of the features. The same
        numbers are the diagonal of the inverse of the features' correlation matrix.
    """
    example = Case(X=[[1, 1], [2, 3], [3, 2], [4, 4]])
    off_limits = ("statsmodels",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in [(6, 2), (9, 3), (12, 4)]:
            # Cumulative sums correlate each feature with those before it.
            yield Case(X=draw_features(rng, m, n).cumsum(axis=1).round(2))

    @also_right
    def from_the_correlation_matrix(self, X: Array) -> object:
        return np.diag(np.linalg.inv(np.corrcoef(X, rowvar=False)))

    @also_right
    def from_centered_columns(self, X: Array) -> object:
        Z = X - X.mean(axis=0)
        return [z @ z / np.linalg.lstsq(np.delete(Z, j, 1), z)[1][0] for j, z in enumerate(Z.T)]

    # Entry j is 1 / RSS of the regression of feature j on the others, without an intercept.
    precisions = derive(lambda X: np.diag(np.linalg.inv(X.T @ X)))

    r_squared = map_result(0.5, lambda result: 1 - 1 / result)
    """These are the R² values of the regressions. One step remains to turn each into a VIF."""
    reciprocal_missing = map_result(0.5, lambda result: 1 / result)
    """These are the values of 1 - R². A VIF is the reciprocal of that, and is at least 1."""
    squared_again = map_result(0.5, lambda result: 1 / (1 - (1 - 1 / result) ** 2))
    """Your result has the square of R² in the place of R². `r2_score` already returns R²."""
    root_taken = map_result(0.5, lambda result: np.sqrt(result))
    """These are the square roots of the VIFs, the factors for the standard errors. A VIF is the
    factor for the variance."""
    r2_arguments_swapped = map_result(0.5, lambda result: result - 1)
    """Each value is too small by exactly 1. Tip: This often comes from swapping the arguments of
    `r2_score`, which takes the targets first."""
    intercept_missing = use_formula(0.5, lambda X, precisions: len(X) * X.var(axis=0) * precisions)
    """Your values match regressions without an intercept. `X` has no column of ones, so each
    regression needs one added."""
    first_feature_skipped = map_arguments(0.25, X=lambda X: X[:, 1:])
    """Your result leaves out the first column, as if it were the column of ones. Here every column
    of `X` is a feature."""
