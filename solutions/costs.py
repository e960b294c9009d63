"""The cost function, and the mean absolute and mean squared errors."""

import numpy as np

from .arrays import Matrix, Vector
from .lines import predict


def mean_absolute_error(y_true: Vector, y_pred: Vector) -> float:
    """Return the mean of the absolute errors."""
    # Take absolute values first, so that errors cannot cancel.
    return float(np.mean(np.abs(y_pred - y_true)))


def cost(X: Matrix, y: Vector, theta: Vector) -> float:
    """Return J, the sum of the squared errors divided by 2m."""
    # Prediction minus target for each example, shape (m,).
    errors = predict(X, theta) - y
    # Square each error, add them up, and divide by 2m.
    return float(np.sum(errors**2) / (2 * len(y)))


def mean_squared_error(y_true: Vector, y_pred: Vector | Matrix) -> float:
    """Return the average squared error. y_pred has shape (m,) or (m, 1)."""
    # ravel turns shape (m, 1) into (m,), to match y_true.
    errors = np.ravel(y_pred) - y_true
    # Square first, then average.
    return float(np.mean(errors**2))


def best_promises(y: Vector, promises: Vector) -> tuple[float, float]:
    """Return the entry of `promises` with the lowest MSE, then the one with the lowest MAE."""
    mses = [np.mean((promise - y) ** 2) for promise in promises]
    maes = [np.mean(np.abs(promise - y)) for promise in promises]
    return float(promises[np.argmin(mses)]), float(promises[np.argmin(maes)])


def many_costs(X: Matrix, y: Vector, thetas: Matrix) -> Vector:
    """Return J for each of the k rows of thetas, shape (k,)."""
    # (k, n) @ (n, m) gives (k, m), and y is broadcast to each row.
    errors = thetas @ X.T - y
    # Average over the m examples, which leaves shape (k,).
    mses: Vector = np.mean(errors**2, axis=1)
    return mses / 2
