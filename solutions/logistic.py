"""Logistic regression: a linear model for the probability of a class."""

import numpy as np

from .arrays import Matrix, Vector


def sigmoid(z: Vector) -> Vector:
    """Return the probability for each logit in `z`, with the shape of `z`."""
    return 1 / (1 + np.exp(-z))


def log_loss(y: Vector, p: Vector) -> float:
    """Return the mean log loss of the probabilities `p` (m,) for the labels `y` (m,), 0 or 1."""
    # The probability given to each example's true class, shape (m,).
    p_true = np.where(y == 1, p, 1 - p)
    return float(-np.mean(np.log(p_true)))


def logistic_descent(X: Matrix, y: Vector, theta: Vector, alpha: float, steps: int) -> Vector:
    """Return `theta`, shape (n,), after `steps` steps of gradient descent on the log loss."""
    for _ in range(steps):
        # Only the sigmoid differs from linear regression.
        errors = sigmoid(X @ theta) - y
        theta = theta - alpha * X.T @ errors / len(y)
    return theta
