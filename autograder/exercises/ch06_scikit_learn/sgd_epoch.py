"""Exercise: run one epoch of stochastic gradient descent."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Mistake, derive, map_arguments, use_formula
from autograder.exercises.samples import Array, generate_regressions


def _use_row_gradient(credit: float, gradient: Callable[[Array, float, Array], Any]) -> Mistake:
    """Declare an epoch that steps along `gradient(row, target, theta)` for each row."""

    def run_epoch(X: Array, y: Array, theta: Array, alpha: float) -> Array:
        for row, target in zip(X, y, strict=True):
            theta = theta - alpha * gradient(row, target, theta)
        return theta

    return use_formula(credit, run_epoch)


class SgdEpoch(Exercise):
    id = "sgd_epoch"
    title = "One epoch of SGD"
    section = "6.4"
    level = 2
    statement = """
        Write `sgd_epoch(X, y, theta, alpha)`, which runs one epoch of stochastic gradient descent
        and returns the new theta, shape (n,).

        Visit the rows in order, without shuffling. For each, take one step, with learning rate
        `alpha`, on that row's loss: half of its squared error. Each step starts from the result of
        the last. `X` has shape (m, n) and holds the column of ones, and `y` has shape (m,). Do not
        modify the caller's `theta`. scikit-learn is off limits.
    """
    hints = (
        "This time a loop over the rows is right: each step needs the result of the one before.",
        "For one row the error is a single number, and the gradient is that number times the row.",
    )
    explanation = """
        The error is computed inside the loop, from the newest theta. Nothing is divided by m,
        since each step sees one row. `theta = theta - ...` makes a new array, where `-=` would
        overwrite the caller's.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[11, 15, 16], theta=[0, 0], alpha=0.1)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y, theta in generate_regressions(rng):
            yield Case(X=X, y=y, theta=theta, alpha=round(rng.uniform(0.02, 0.06), 3))

    @also_right
    def batches_of_one(self, X: Array, y: Array, theta: Array, alpha: float) -> object:
        theta = theta.copy()
        for i in range(len(y)):
            theta -= alpha * X[[i]].T @ (X[[i]] @ theta - y[[i]])
        return theta

    summed_step = derive(lambda X, y, theta, alpha: alpha * X.T @ (X @ theta - y))

    one_batch_step = use_formula(0.25, lambda y, theta, summed_step: theta - summed_step / len(y))
    """The result is one batch step, on the average gradient of all the rows. An epoch of SGD takes
    m steps, one for each row."""
    stale_errors = use_formula(0.25, lambda theta, summed_step: theta - summed_step)
    """Every row's error is computed from the starting theta. Each step must use the theta from the
    previous step."""
    divided_by_m = map_arguments(0.5, alpha=lambda y, alpha: alpha / len(y))
    """Each step is divided by m. A step uses one row, so there is nothing to average."""
    steps_doubled = map_arguments(0.5, alpha=lambda alpha: 2 * alpha)
    """Each step is twice as long as it should be. The 2 from the derivative of the square cancels
    the half in front of it."""
    uphill = map_arguments(0.25, alpha=lambda alpha: -alpha)
    """Each step follows the gradient, which increases the loss. The error is the prediction minus
    the target, and the step subtracts the gradient."""
    first_row_only = map_arguments(0.25, X=lambda X: X[:1], y=lambda y: y[:1])
    """Only the first row makes a step. Tip: Check whether `return` is inside the loop."""
    last_row_only = map_arguments(0.25, X=lambda X: X[-1:], y=lambda y: y[-1:])
    """Only the last row's step has any effect. Tip: Check that the update is inside the loop, and
    that each step starts from the result of the one before."""
    row_left_out = _use_row_gradient(0.25, lambda x, target, theta: x @ theta - target)
    """Every parameter moves by the same amount. The gradient is the error times the row, so each
    parameter moves in proportion to its own feature."""

    @mistake(credit=0.5)
    def updated_in_turn(self, X: Array, y: Array, theta: Array, alpha: float) -> object:
        """Within a row, the error is computed again after each parameter moves. Compute it once
        for the row, and move all the parameters together."""
        theta = theta.copy()
        for i, j in np.ndindex(X.shape):
            theta[j] -= alpha * (X[i] @ theta - y[i]) * X[i, j]
        return theta

    @mistake(credit=0.25)
    def every_step_uses_all_rows(self, X: Array, y: Array, theta: Array, alpha: float) -> object:
        """You take m steps, but each uses the gradient of all the rows. An SGD step uses one row
        and its target."""
        for _ in y:
            theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        return theta

    prediction_not_summed = _use_row_gradient(
        0.25, lambda x, target, theta: (x * theta - target) * x
    )
    """The row and theta are multiplied element-wise, and never added up. A row has one prediction,
    a single number: use `@`."""
