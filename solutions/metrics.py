"""Regression metrics. Each takes the targets first.

Either argument may be a column: it never broadcasts against a 1-D array.
"""

import numpy as np

from .arrays import Vector
from .costs import mean_squared_error


def root_mean_squared_error(y_true: Vector, y_pred: Vector) -> float:
    """Return the square root of the mean squared residual, in the units of y."""
    # The root of the MSE. ravel lets y_true be a column.
    return float(np.sqrt(mean_squared_error(np.ravel(y_true), y_pred)))


def median_absolute_error(y_true: Vector, y_pred: Vector) -> float:
    """Return the median of the absolute residuals."""
    residuals = y_true - np.reshape(y_pred, np.shape(y_true))
    return float(np.median(np.abs(residuals)))


def r2_score(y_true: Vector, y_pred: Vector) -> float:
    """Return R²: 1 for perfect predictions, 0 for the mean of y_true, below 0 for worse."""
    if np.ptp(y_true) == 0:
        raise ValueError("R² is undefined when every target is the same.")
    residuals = y_true - np.reshape(y_pred, np.shape(y_true))
    # The residuals of the baseline, which predicts the mean.
    deviations = y_true - np.mean(y_true)
    # 1 minus the ratio of the two sums of squares.
    return float(1 - np.sum(residuals**2) / np.sum(deviations**2))
