"""Exercise: compute the log-likelihood of a linear model with normal noise."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, generate_datasets


class GaussianLogLikelihood(Exercise):
    id = "gaussian_log_likelihood"
    title = "The log-likelihood"
    section = "14.2"
    statement = """
        Write `gaussian_log_likelihood(X, y, theta, sigma)`, which returns the log-likelihood as
        one number, with its constant term. Use the natural logarithm.

        `X` has shape (m, n) and includes the column of ones, `y` has shape (m,) and `theta` has
        shape (n,). `sigma` is the standard deviation of the noise.
    """
    hints = (
        "Compute the m residuals first. Each one contributes the log of its own density.",
        "`np.log` is the natural logarithm. The constant term counts once for every example.",
    )
    explanation = """
        The function adds logarithms, and never forms the product of the densities. With a few
        hundred examples that product can underflow to 0, whose logarithm is `-inf`.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[11, 15, 16], theta=[9, 2.5], sigma=2.0)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (3, 2), (5, 3), (7, 2)):
            theta = (np.linalg.lstsq(X, y)[0] + rng.uniform(0.3, 0.8, X.shape[1])).round(2)
            yield Case(X=X, y=y, theta=theta, sigma=round(rng.uniform(1.3, 1.9), 2))

    @also_right
    def from_the_densities(self, X: Array, y: Array, theta: Array, sigma: float) -> object:
        z = (X @ theta - y) / sigma
        return np.log(np.exp(-(z**2) / 2) / np.sqrt(2 * np.pi * sigma**2)).sum()

    @also_right
    def from_the_cost(self, X: Array, y: Array, theta: Array, sigma: float) -> object:
        m, cost = len(y), np.mean((X @ theta - y) ** 2) / 2
        return -m / 2 * np.log(2 * np.pi * sigma**2) - m * cost / sigma**2

    squares = derive(lambda X, y, theta: np.sum((y - X @ theta) ** 2))
    constant = derive(lambda y, sigma: -len(y) * np.log(sigma * np.sqrt(2 * np.pi)))
    quadratic = derive(lambda squares, sigma: -squares / (2 * sigma**2))

    negated = map_result(0.5, lambda result: -result)
    """This is the negative log-likelihood, which is minimised as a cost. The log-likelihood has the
    opposite sign."""
    averaged = map_result(0.5, lambda result, y: result / len(y))
    """This is the mean of the log-densities. The log-likelihood is their sum."""
    logarithm_missing = map_result(0.25, lambda result: np.exp(result))
    """This is the likelihood itself, the product of the densities. Return its logarithm."""
    base_ten = map_result(0.75, lambda result: result / np.log(10))
    """This is the logarithm to base 10. Use the natural logarithm."""
    sigma_as_variance = map_arguments(0.5, sigma=lambda sigma: np.sqrt(sigma))
    """The result is right for noise whose variance is `sigma`. Here `sigma` is the standard
    deviation, and the variance is its square."""
    constant_missing = use_formula(0.5, lambda quadratic: quadratic)
    """The result lacks the constant term, which comes from the factor in front of the exponential.
    It does not depend on `theta`, but it does depend on `sigma`."""
    constant_once = use_formula(0.5, lambda constant, quadratic, y: constant / len(y) + quadratic)
    """The constant term counts only once in your result. Each of the m densities contributes it."""
    root_missing = use_formula(0.5, lambda constant, quadratic: 2 * constant + quadratic)
    """The constant term is twice what it should be. Tip: For example, a square root or a factor of
    1/2 may be missing from it."""
    half_missing = use_formula(0.5, lambda constant, quadratic: constant + 2 * quadratic)
    """The term with the squared residuals is twice what it should be. Tip: Check the 2 in its
    denominator."""
    multiplied_by_variance = use_formula(
        0.5, lambda constant, squares, sigma: constant - squares / 2 * sigma**2
    )
    """The squared residuals are multiplied by the variance, and should be divided by it. Tip: This
    often comes from missing parentheses: `a / 2 * b` multiplies by `b`."""
