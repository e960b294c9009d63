"""Exercise: fit a logistic regression by gradient descent."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Mistake, map_arguments, use_formula
from autograder.exercises.ch16_beyond.shared import draw_labels
from autograder.exercises.samples import Array, draw_numbers, prepend_ones
from autograder.reference import solutions


def _use_errors(credit: float, compute_errors: Callable[[Array, Array], Array]) -> Mistake:
    """Declare a mistake whose loop takes its errors from `compute_errors(logits, y)`."""

    def run_descent(X: Array, y: Array, theta: Array, alpha: float, steps: int) -> Array:
        for _ in range(steps):
            theta = theta - alpha * X.T @ compute_errors(X @ theta, y) / len(y)
        return theta

    return use_formula(credit, run_descent)


def _compute_squared_error_terms(z: Array, y: Array) -> Array:
    p = solutions.sigmoid(z)
    return np.asarray((p - y) * p * (1 - p))


class LogisticDescent(Exercise):
    id = "logistic_descent"
    title = "Fit a logistic regression"
    section = "16.3"
    level = 2
    points = 3
    statement = """
        Write `logistic_descent(X, y, theta, alpha, steps)`, which starts from `theta`, takes
        `steps` steps of gradient descent on the mean log loss with the learning rate `alpha`, and
        returns the final `theta`, shape (n,).

        `X` has shape (m, n) and includes the column of ones. `y` has shape (m,) and holds 0 or 1.
        Do not change the arguments. You may call `sigmoid`. scikit-learn is off limits.
    """
    hints = (
        "Start from the loop of linear regression, and find where it computes the predictions.",
        "Compute the probabilities again at every step. The update never needs the loss itself.",
    )
    explanation = """
        The errors are now probabilities minus labels, so each lies between -1 and 1. The update
        creates a new array, where `theta -= ...` would change the caller's.
    """
    example = Case(X=[[1, -1], [1, 0], [1, 2]], y=[0, 1, 1], theta=[0, 0], alpha=0.6, steps=2)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, alpha, steps in [(3, 2, 0.3, 2), (4, 4, 0.1, 3), (8, 3, 0.2, 6)]:
            X, theta = prepend_ones(draw_numbers(rng, m, n - 1)), draw_numbers(rng, n) / 4
            yield Case(X=X, y=draw_labels(rng, m), theta=theta.round(2), alpha=alpha, steps=steps)

    @also_right
    def with_residuals(self, X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        theta = theta.copy()
        for _ in range(steps):
            residuals = y - 1 / (1 + np.exp(-X @ theta))
            theta += alpha * np.mean(residuals[:, None] * X, axis=0)
        return theta

    sigmoid_missing = _use_errors(0.25, lambda z, y: z - y)
    """This is the result of linear regression on the labels. The predictions should be
    probabilities, which come from the sigmoid."""
    sigmoid_of_the_errors = _use_errors(0.25, lambda z, y: solutions.sigmoid(z - y))
    """The sigmoid is applied after the labels are subtracted. Apply it to the logits, and then
    subtract."""
    squared_error_gradient = _use_errors(0.5, _compute_squared_error_terms)
    """Your gradient has the extra factor p(1 - p), so it belongs to the squared error. With the log
    loss, that factor cancels."""
    thresholded = _use_errors(0.25, lambda z, y: (z > 0) - y)
    """Your errors come from predicted classes, 0 or 1, which is the perceptron algorithm. The
    gradient of the log loss uses the probabilities."""
    ascent = map_arguments(0.5, alpha=lambda alpha: -alpha)
    """Your steps go up the gradient, and raise the loss. Tip: Check the signs of the error and of
    the update."""
    gradient_summed = map_arguments(0.5, alpha=lambda alpha, y: alpha * len(y))
    """Each step is m times too long. The cost is a mean, so its gradient is divided by m."""
    started_from_zero = map_arguments(0.5, theta=lambda theta: np.zeros_like(theta))
    """Your result is right for a start at zero. Start from the argument `theta`."""
    single_step = map_arguments(0.25, steps=lambda: 1)
    """This is `theta` after one step. Tip: For example, `return` may be inside the loop."""
    gradient_not_recomputed = map_arguments(
        0.25, alpha=lambda alpha, steps: alpha * steps, steps=lambda: 1
    )
    """Every step uses the gradient at the starting point. It must be computed again from the
    current `theta`."""
