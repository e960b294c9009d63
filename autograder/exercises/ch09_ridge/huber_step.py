"""Exercise: take one step of iteratively reweighted least squares for the Huber loss."""

from collections.abc import Iterator

import numpy as np
from numpy.linalg import solve

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.ch09_ridge.shared import solve_penalized
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


def _use_weights(credit: float, weights: Function) -> Mistake:
    """Declare a mistake that fits weighted least squares with these `weights`."""
    return use_formula(credit, lambda X, y, w: solve((X.T * w) @ X, (X.T * w) @ y), w=weights)


class HuberStep(Exercise):
    id = "huber_step"
    title = "One step of Huber regression"
    section = "9.6"
    level = 3
    points = 3
    statement = r"""
        Write `huber_step(X, y, theta, delta)`, one iteration of Huber regression. Take the
        residuals $r = y - X\theta$. An example with $|r| \le \delta$ gets the sample weight 1,
        and any other gets $\delta / |r|$. Return the new theta, shape (n,), that solves

        $$X^\top W X \, \theta = X^\top W y$$

        where $W$ has the sample weights on its diagonal. `X` has shape (m, n) and holds the
        column of ones, and `delta` is positive. A residual may be exactly 0. scikit-learn is off
        limits.
    """
    hints = (
        "Work out the m sample weights first, and print them: each lies between 0 and 1.",
        "`np.diag(weights)` builds W. Or multiply each row of X by its weight, with "
        "`X * weights[:, None]`, which is WX.",
        "Dividing `delta` by the larger of `abs(r)` and `delta` covers both cases.",
    )
    explanation = """
        `np.maximum` keeps the divisor at `delta` or above, so no weight exceeds 1 and nothing is
        divided by zero. `X_weighted` is WX, built without the m by m matrix W. Each side of the
        equation uses it once: a least-squares fit of WX to Wy would square the weights.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3], [1, 4]], y=[2, 3, 12, 5], theta=[1, 1], delta=2.0)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in (6, 2), (8, 3), (12, 4):
            X, theta = solutions.add_bias(draw_numbers(rng, m, n - 1)), draw_numbers(rng, n)
            residuals = draw_numbers(rng, m) / 2
            residuals[rng.permutation(m)[:3]] = rng.uniform(4, 9, 3) * [1, -1, 1]
            y = (X @ theta + residuals).round(2)
            yield Case(X=X, y=y, theta=theta, delta=round(rng.uniform(1.6, 2.4), 1))

    @also_right
    def with_lstsq(self, X: Array, y: Array, theta: Array, delta: float) -> object:
        roots = np.sqrt([1 if abs(r) <= delta else delta / abs(r) for r in X @ theta - y])
        return np.linalg.lstsq(np.diag(roots) @ X, roots * y)[0]

    r = derive(lambda X, y, theta: y - X @ theta)
    weights = derive(lambda r, delta: delta / np.maximum(abs(r), delta))

    weights_squared = _use_weights(0.5, lambda weights: weights**2)
    """The sample weights are squared, for example because X and y are both multiplied by them
    before a least-squares fit. W appears once on each side of the equation."""
    only_high_outliers = _use_weights(0.5, lambda r, delta: delta / np.maximum(r, delta))
    """Only examples far above the fit get a reduced weight. Compare the absolute residual with
    delta."""
    only_low_outliers = _use_weights(0.5, lambda r, delta: delta / np.maximum(-r, delta))
    """Only examples far below the fit get a reduced weight. Compare the absolute residual with
    delta."""
    negative_weights = _use_weights(
        0.5, lambda r, delta: delta / np.where(abs(r) <= delta, delta, r)
    )
    """Examples far below the fit get a negative weight. Divide by the absolute residual."""
    weights_not_capped = _use_weights(0.25, lambda r, delta: delta / abs(r))
    """Examples within the threshold also get delta over the absolute residual, which exceeds 1 and
    is infinite for a residual of 0. Their weight should be exactly 1."""
    delta_missing = _use_weights(0.5, lambda r, delta: 1 / np.where(abs(r) <= delta, 1, abs(r)))
    """Examples beyond the threshold get 1 over the absolute residual. The numerator should be
    delta, so that the weight falls continuously from 1."""
    outliers_dropped = _use_weights(0.25, lambda r, delta: abs(r) <= delta)
    """Examples beyond delta get the weight 0 instead of a fraction. Tip: This happens, for example,
    when the weights are stored in an array of integers."""
    weights_upside_down = _use_weights(0.25, lambda weights: 1 / weights)
    """Examples beyond delta get a weight above 1. The fraction is inverted: delta is its
    numerator."""
    targets_not_weighted = use_formula(
        0.25, lambda X, y, weights: solve((X.T * weights) @ X, X.T @ y)
    )
    """W is on the left of your equation but missing on the right."""
    row_weights_returned = use_formula(0.25, lambda weights: weights)
    """These are the right sample weights. Now fit with them, and return the new theta."""
    rows_count_equally = use_formula(0, lambda X, y: solve_penalized(X, y, 0))
    """This is plain least squares: every example has the same weight. Tip: Print your sample
    weights, and check that they reach the equation."""
