"""Exercise: compute the leverage of each example."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, generate_datasets


class Leverages(Exercise):
    id = "leverages"
    title = "Leverage"
    section = "14.8"
    level = 2
    statement = """
        Write `leverages(X)`, which returns the leverage of each example, shape (m,). `X` has shape
        (m, n) and includes the column of ones. statsmodels is off limits.
    """
    hints = (
        "The leverages are the diagonal of the hat matrix, which has shape (m, m).",
        "Check your result: each leverage lies between 1/m and 1, and they add up to n.",
    )
    explanation = """
        Taking the diagonal of the whole hat matrix is correct, but for 100,000 examples that matrix
        needs 80 GB. The reference stores only Q, which is the size of `X`.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]])
    off_limits = ("statsmodels",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, _y in generate_datasets(rng, (4, 2), (6, 3), (9, 4)):
            yield Case(X=X)

    @also_right
    def from_the_hat_matrix(self, X: Array) -> object:
        return np.diag(X @ np.linalg.inv(X.T @ X) @ X.T)

    @also_right
    def row_by_row(self, X: Array) -> object:
        return [x @ np.linalg.solve(X.T @ X, x) for x in X]

    hat = derive(lambda X: X @ np.linalg.pinv(X))

    whole_matrix = use_formula(0.5, lambda hat: hat)
    """This is the whole hat matrix. The leverages are its diagonal."""
    inverse_missing = use_formula(0.25, lambda X: np.diag(X @ (X.T @ X) @ X.T))
    """Your result has `X.T @ X` where the hat matrix has its inverse."""
    middle_factor_missing = use_formula(0.25, lambda X: np.sum(X**2, axis=1))
    """This is the diagonal of `X @ X.T`. The hat matrix has another factor between those two."""
    elementwise_inverse = use_formula(0.25, lambda X: np.diag(X @ (1 / (X.T @ X)) @ X.T))
    """Your result uses the reciprocal of each entry of `X.T @ X`. It needs the inverse matrix,
    which `1 / A` and `A ** -1` do not compute."""
    diagonal_of_the_inverse = use_formula(0.25, lambda X: np.diag(np.linalg.inv(X.T @ X)))
    """This is the diagonal of the inverse of `X.T @ X`, with one value for each coefficient. The
    hat matrix gives one for each example."""
    ones_dropped = map_arguments(0.5, X=lambda X: X[:, 1:])
    """These are the leverages of a model without an intercept. Keep the column of ones."""
    root_taken = map_result(0.5, lambda result: np.sqrt(result))
    """These are the square roots of the leverages. A leverage is the diagonal entry itself."""
