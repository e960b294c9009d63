"""Curves from a linear model: the powers of x become the features."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Matrix, Vector
from .exact import least_squares
from .lines import add_bias, predict
from .metrics import root_mean_squared_error


def polynomial_features(x: Vector, degree: int) -> Matrix:
    """Return the columns x, x**2, ..., x**degree: shape (m,) becomes (m, degree)."""
    # High powers of integers can overflow, so convert to floats.
    x = np.asarray(x, dtype=float)
    return np.column_stack([x**power for power in range(1, degree + 1)])


def polynomial_predictions(x: Vector, y: Vector, x_new: Vector, degree: int) -> Vector:
    """Fit a polynomial to x and y, and return its value at each of x_new."""
    # Both x and x_new are scaled with the statistics of x.
    mean, std = np.mean(x), np.std(x)
    # Each design matrix has the columns 1, z, ..., z**degree.
    X = add_bias(polynomial_features((x - mean) / std, degree))
    X_new = add_bias(polynomial_features((x_new - mean) / std, degree))
    return predict(X_new, least_squares(X, y))


def degree_errors(
    x_train: Vector, y_train: Vector, x_valid: Vector, y_valid: Vector, max_degree: int
) -> tuple[Vector, Vector]:
    """Return the training RMSEs and the validation RMSEs for degrees 1 to max_degree."""
    train_errors, valid_errors = [], []
    for degree in range(1, max_degree + 1):
        # Both calls fit the training set; only x_new differs.
        train_predictions = polynomial_predictions(x_train, y_train, x_train, degree)
        valid_predictions = polynomial_predictions(x_train, y_train, x_valid, degree)
        train_errors.append(root_mean_squared_error(y_train, train_predictions))
        valid_errors.append(root_mean_squared_error(y_valid, valid_predictions))
    return np.array(train_errors), np.array(valid_errors)


def bias_variance(predictions: Matrix, truth: Vector) -> tuple[float, float]:
    """Return the mean squared bias and the mean variance, given one row for each fit."""
    # Axis 0 runs over the fits, so shape (s, k) becomes (k,).
    bias = predictions.mean(axis=0) - truth
    variance = predictions.var(axis=0)
    # Square each bias before averaging over the k points.
    return float(np.mean(bias**2)), float(np.mean(variance))


def outside_range(X_train: Matrix, X_new: Matrix) -> NDArray[np.bool_]:
    """Return, for each new row, whether any feature lies outside its training range."""
    too_low = X_new < X_train.min(axis=0)
    too_high = X_new > X_train.max(axis=0)
    return np.asarray(np.any(too_low | too_high, axis=1))
