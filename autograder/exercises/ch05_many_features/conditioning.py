"""Exercise: compute the condition number before and after standardization."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_features, prepend_ones
from autograder.reference import solutions


def _compute_kappa(X: Array) -> float:
    """Return the condition number, kappa, of `X.T @ X`."""
    return float(np.linalg.cond(X) ** 2)


class Conditioning(Exercise):
    id = "conditioning"
    title = "Compute the condition number"
    section = "5.2"
    kind = "experiment"
    level = 2
    statement = r"""
        How much does scaling help? Write `conditioning(X)`, which returns two condition numbers,
        `before, after`: one for the raw features and one for the standardised ones.

        `X` has shape (m, n) and no column of ones. Each time, add the ones to the features to get a
        design matrix $A$, and divide the largest eigenvalue of $A^\top A / m$ by the smallest.
        `np.linalg.eigvalsh` finds the eigenvalues, and you may call `standardize` and `add_bias`.

        Only the function is marked, but do try it on the parcels, leaving out each column in turn.
        Which two columns together keep the condition number large even after scaling?
    """
    hints = (
        "The same three steps happen twice: add the ones, form the matrix, divide two eigenvalues.",
        "Standardise first, then add the column of ones, whose standard deviation is 0.",
    )
    explanation = """
        An inner function serves both matrices. On the parcels, standardisation takes the condition
        number from hundreds of millions to about 200, and dropping either the distance or the
        traffic lights takes it below 2. Scaling removes the effect of units, but not
        multicollinearity (section 5.5). A singular matrix has an eigenvalue of 0, so its condition
        number is infinite.
    """
    example = Case(X=[[1], [2], [3]])
    returns = ("before", "after")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in ((5, 1), (7, 2), (10, 3)):
            X = draw_features(rng, m, n)
            yield Case(X=(X + X[:, :1]).round(2))

    @also_right
    def from_singular_values(self, X: Array) -> object:
        matrices = X, (X - X.mean(axis=0)) / X.std(axis=0)
        return [np.linalg.cond(np.insert(matrix, 0, 1, axis=1)) ** 2 for matrix in matrices]

    Z = derive(lambda X: (X - X.mean(axis=0)) / X.std(axis=0))

    ones_left_out = use_formula(0.5, lambda X, Z: (_compute_kappa(X), _compute_kappa(Z)))
    """These are the condition numbers without the column of ones. The intercept is a parameter of
    the cost too, so the design matrix must include that column."""
    condition_of_the_data = map_result(0.5, lambda result: tuple(np.sqrt(result)))
    """These are the square roots of the expected numbers, as `np.linalg.cond(A)` gives, for
    example. The curvatures of the cost come from `A.T @ A`."""
    ratio_upside_down = map_result(0.5, lambda result: tuple(1 / np.array(result)))
    """Each result is the smallest eigenvalue divided by the largest, but a condition number is at
    least 1. Note that `eigvalsh` lists the smallest first."""
    scaled_without_centring = map_result(
        0.5, after=lambda X: _compute_kappa(prepend_ones(X / X.std(axis=0)))
    )
    """For the second number, the features are divided by their standard deviations but not centred.
    Standardising does both."""
    never_scaled = map_result(0.5, after=lambda before: before)
    """Both numbers describe the raw features. The second must describe the standardised ones."""
    ones_standardised = use_formula(0.5, lambda X: solutions.standardize(prepend_ones(X)))
    """`standardize` is given the column of ones, whose standard deviation is 0. Standardise the
    features first, and add the ones afterwards."""
    all_three_results_used = use_formula(0.5, lambda X: np.asarray(solutions.standardize(X)))
    """Arrays of different shapes are combined into one. Tip: A common cause is using all three
    results of `standardize`, `Z, mean, std`, where only the first is needed."""
