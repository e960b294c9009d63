"""Huber regression: a fit that is robust to outlying targets."""

import numpy as np

from .arrays import Matrix, Vector
from .exact import normal_equation
from .lines import predict


def huber_step(X: Matrix, y: Vector, theta: Vector, delta: float) -> Vector:
    """Return the next theta, shape (n,): a refit that down-weights residuals beyond delta."""
    residuals = y - predict(X, theta)
    # The sample weights, shape (m,), are 1 or delta / abs(r).
    weights = delta / np.maximum(np.abs(residuals), delta)
    # Scaling each row of X by its weight gives WX, shape (m, n).
    X_weighted = X * weights[:, None]
    # Solve XᵀWX θ = XᵀWy.
    return np.linalg.solve(X_weighted.T @ X, X_weighted.T @ y)


def huber(X: Matrix, y: Vector, epsilon: float = 1.35, steps: int = 500) -> Vector:
    """Return the theta of scikit-learn's `HuberRegressor(epsilon=epsilon, alpha=0)`.

    The threshold delta is `epsilon` times the scale of the residuals, which is
    estimated along the way. X holds the column of ones.
    """
    theta, delta = normal_equation(X, y), np.inf
    for _ in range(steps):
        clipped_residuals = np.clip(y - predict(X, theta), -delta, delta)
        delta = epsilon * np.sqrt(np.mean(clipped_residuals**2))
        if delta <= 1e-12 * np.max(np.abs(y)):  # The inliers are fitted exactly.
            break
        theta = huber_step(X, y, theta, delta)
    return theta
