"""Regularisation: the L2 penalty of ridge and the L1 penalty of the lasso."""

import numpy as np

from .arrays import Matrix, Vector
from .costs import mean_squared_error
from .lines import predict


def ridge_cost(X: Matrix, y: Vector, theta: Vector, penalty: float) -> float:
    """Return the cost J plus the L2 penalty on every parameter but the intercept."""
    errors = predict(X, theta) - y
    # The penalty leaves out the intercept, theta[0].
    weights = theta[1:]
    # For a vector v, v @ v is the sum of its squared entries.
    return float((errors @ errors + penalty * (weights @ weights)) / (2 * len(y)))


def ridge(X: Matrix, y: Vector, penalty: float) -> Vector:
    """Return the ridge theta, shape (n,). The intercept, theta[0], is not penalised."""
    # D is the identity, shape (n, n), with 0 for the intercept.
    D = np.eye(X.shape[1])
    D[0, 0] = 0
    # Solve (XᵀX + λD) θ = Xᵀy.
    return np.linalg.solve(X.T @ X + penalty * D, X.T @ y)


def best_penalty(
    X_train: Matrix, y_train: Vector, X_valid: Matrix, y_valid: Vector, penalties: Vector
) -> float:
    """Return the penalty whose ridge fit has the lowest validation MSE."""
    scores = []
    for penalty in penalties:
        # Fit on the training set, and evaluate on the validation set.
        theta = ridge(X_train, y_train, penalty)
        scores.append(mean_squared_error(y_valid, predict(X_valid, theta)))
    return float(penalties[np.argmin(scores)])


def soft_threshold(weights: Vector, amount: float) -> Vector:
    """Move each weight towards zero by `amount`, and stop at zero."""
    # Reduce each absolute value, stop at 0, and restore the sign.
    return np.asarray(np.sign(weights) * np.maximum(np.abs(weights) - amount, 0))
