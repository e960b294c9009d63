"""Put every feature on the same scale."""

import numpy as np

from .arrays import Matrix, Vector
from .lines import add_bias, predict


def standardize(X: Matrix) -> tuple[Matrix, Vector, Vector]:
    """Return Z, mean and std, with the population standard deviation of each column."""
    # A constant column has a standard deviation of 0.
    constant_columns = np.flatnonzero(np.ptp(X, axis=0) == 0)
    if constant_columns.size:
        raise ValueError(
            f"Column {constant_columns[0]} of X never changes, so it cannot be scaled. "
            "Drop it, or add the column of ones after standardising."
        )
    # One mean and one standard deviation per column, shape (n,).
    mean, std = X.mean(axis=0), X.std(axis=0)
    # Broadcasting applies them to every row, so Z is (m, n).
    return (X - mean) / std, mean, std


def conditioning(X: Matrix) -> tuple[float, float]:
    """Return the condition number of the Hessian before and after standardising X (no ones)."""

    def compute_condition_number(features: Matrix) -> float:
        design = add_bias(features)
        # The eigenvalues of the Hessian are the curvatures.
        eigenvalues = np.linalg.eigvalsh(design.T @ design / len(design))
        return float(eigenvalues.max() / eigenvalues.min()) if eigenvalues.min() > 0 else np.inf

    Z, _, _ = standardize(X)
    return compute_condition_number(X), compute_condition_number(Z)


def predict_new(X_new: Matrix, theta: Vector, mean: Vector, std: Vector) -> Vector:
    """Predict for raw rows (no ones) with a theta that was fitted on standardised rows."""
    # Use the training mean and std, never those of X_new.
    Z_new = (X_new - mean) / std
    return predict(add_bias(Z_new), theta)


def original_units(theta: Vector, mean: Vector, std: Vector) -> Vector:
    """Turn a theta for standardised features into the theta for the raw ones."""
    # Per standard deviation becomes per unit, shape (n,).
    coefficients = theta[1:] / std
    # Each -coefficient * mean is a constant term.
    intercept = theta[0] - coefficients @ mean
    return np.concatenate([[intercept], coefficients])
