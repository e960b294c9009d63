"""Gradient descent: minimise the cost by stepping against its gradient."""

from collections.abc import Callable

import numpy as np

from .arrays import Matrix, Vector
from .costs import cost
from .lines import predict


def gradient(X: Matrix, y: Vector, theta: Vector) -> Vector:
    """Return the gradient of the cost at theta, shape (n,)."""
    # Prediction minus target for each example, shape (m,).
    errors = predict(X, theta) - y
    # Entry j is the mean of the errors times column j of X.
    return X.T @ errors / len(y)


def numerical_gradient(f: Callable[[Vector], float], theta: Vector, epsilon: float) -> Vector:
    """Return the gradient of f at theta, by central differences."""
    # Row j is epsilon at index j, and zero elsewhere.
    offsets = epsilon * np.eye(len(theta))
    differences = [f(theta + offset) - f(theta - offset) for offset in offsets]
    # The two points of each difference are 2 * epsilon apart.
    return np.array([difference / (2 * epsilon) for difference in differences])


def gradient_descent(
    X: Matrix, y: Vector, theta: Vector, alpha: float, steps: int
) -> tuple[Vector, Vector]:
    """Return the final theta and the steps + 1 costs, the first taken before any step."""
    # costs[k] is the cost after k steps.
    costs = [cost(X, y, theta)]
    for _ in range(steps):
        # Update all the parameters at once, in a new array.
        theta = theta - alpha * gradient(X, y, theta)
        costs.append(cost(X, y, theta))
    return theta, np.array(costs)


def largest_safe_rate(X: Matrix, y: Vector, theta: Vector, alphas: Vector, steps: int) -> float:
    """Return the largest of the alphas for which no step raises the cost."""
    safe_rates = []
    for alpha in alphas:
        _, costs = gradient_descent(X, y, theta, alpha, steps)
        if np.all(np.diff(costs) <= 0):
            safe_rates.append(alpha)
    return float(max(safe_rates))


def descend_until_flat(
    X: Matrix, y: Vector, theta: Vector, alpha: float, tolerance: float, max_steps: int
) -> tuple[Vector, int]:
    """Return theta and the step count, stopping once the gradient's norm is below tolerance."""
    for steps in range(max_steps):
        derivatives = gradient(X, y, theta)
        # Test before updating: theta may have converged already.
        if np.linalg.norm(derivatives) < tolerance:
            return theta, steps
        theta = theta - alpha * derivatives
    return theta, max_steps


def line_step(
    x: Vector, y: Vector, intercept: float, slope: float, alpha: float
) -> tuple[float, float]:
    """Return the intercept and the slope after one step of gradient descent on J."""
    errors = intercept + slope * x - y
    intercept = intercept - alpha * float(np.mean(errors))
    slope = slope - alpha * float(np.mean(errors * x))
    return intercept, slope
