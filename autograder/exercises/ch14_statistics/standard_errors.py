"""Exercise: compute the standard error of each least-squares coefficient."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, generate_datasets


class StandardErrors(Exercise):
    id = "standard_errors"
    title = "Standard errors"
    section = "14.4"
    level = 2
    points = 3
    statement = """
        Write `standard_errors(X, y)`, which fits by least squares and returns the standard error
        of each coefficient, shape (n,).

        `X` has shape (m, n) and includes the column of ones, with m > n. `y` has shape (m,). You
        may call `least_squares` and `np.linalg.inv`. statsmodels is off limits.
    """
    hints = (
        "Fit, compute the residuals, and estimate the noise variance from their sum of squares.",
        "The covariance matrix has shape (n, n). `np.diag` extracts the n variances from it.",
    )
    explanation = """
        `np.linalg.inv(X.T @ X)` is enough for these cases. The reference inverts the R of the QR
        factorisation instead, because forming `X.T @ X` squares the condition number of `X`. You
        were not asked for the check on m: with m = n the fit is exact, and says nothing about the
        noise.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[11, 15, 16])
    off_limits = ("statsmodels",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (5, 2), (7, 3), (12, 4)):
            yield Case(X=X, y=y)

    @also_right
    def with_the_inverse(self, X: Array, y: Array) -> object:
        inverse = np.linalg.inv(X.T @ X)
        errors = X @ inverse @ X.T @ y - y
        return np.sqrt(errors @ errors / (len(y) - X.shape[1]) * inverse.diagonal())

    @also_right
    def with_the_pseudoinverse(self, X: Array, y: Array) -> object:
        s = np.sqrt(np.linalg.lstsq(X, y)[1][0] / (X.shape[0] - X.shape[1]))
        return [s * np.linalg.norm(row) for row in np.linalg.pinv(X)]

    degrees = derive(lambda X: X.shape[0] - X.shape[1])
    s = derive(lambda X, y, degrees: np.sqrt(np.linalg.lstsq(X, y)[1][0] / degrees))
    inverse = derive(lambda X: np.linalg.inv(X.T @ X))

    variances = map_result(0.5, lambda result: result**2)
    """These are the variances of the coefficients. A standard error is the square root of one."""
    divided_by_m = map_result(0.5, lambda result, degrees, y: result * np.sqrt(degrees / len(y)))
    """Your noise variance is the residual sum of squares divided by m, which is too small on
    average. The divisor is the degrees of freedom, m - n."""
    divided_by_m_minus_one = map_result(
        0.5, lambda result, degrees, y: result * np.sqrt(degrees / (len(y) - 1))
    )
    """Your noise variance has the divisor m - 1, as a sample variance does. The fit estimates n
    coefficients, which leaves m - n degrees of freedom."""
    divided_by_m_minus_two = map_result(
        0.75, lambda result, degrees, y: result * np.sqrt(degrees / (len(y) - 2))
    )
    """Your noise variance has the divisor m - 2, which is right only for one feature and an
    intercept. In general it is m - n."""
    intercept_counted_twice = map_result(
        0.75, lambda result, degrees: result * np.sqrt(degrees / (degrees - 1))
    )
    """Your noise variance has the divisor m - n - 1. Here n already counts the column of ones."""
    noise_missing = map_result(0.25, lambda result, s: result / s)
    """These are the standard errors for noise of variance 1. Scale them by the noise that the
    residuals show."""
    s_under_the_root = map_result(0.5, lambda result, s: result / np.sqrt(s))
    """Your result grows with the square root of s, and should be proportional to s. The covariance
    matrix has the factor s², the noise variance."""
    elementwise_inverse = use_formula(0.25, lambda X, s: s / np.sqrt(np.diag(X.T @ X)))
    """Your result uses the reciprocals of the diagonal of `X.T @ X`. It needs the diagonal of the
    inverse matrix, which `1 / A` and `A ** -1` do not compute."""
    inverse_missing = use_formula(0.25, lambda X, s: s * np.sqrt(np.diag(X.T @ X)))
    """Your result uses the diagonal of `X.T @ X` itself, so it grows with more data. It needs the
    diagonal of the inverse."""
    variance_of_targets = use_formula(0.25, lambda y, inverse: np.sqrt(y.var() * np.diag(inverse)))
    """Your noise variance is the variance of `y`, which includes what the features explain.
    Estimate it from the residuals."""
