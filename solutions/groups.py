"""Regression with groups: a common slope, or an interaction that gives each group its own."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Matrix, Vector


def within_group_slope(x: Vector, y: Vector, groups: NDArray[np.int_]) -> float:
    """Return the common slope of parallel least-squares lines, one line for each group."""
    x_centred, y_centred = np.zeros(len(x)), np.zeros(len(y))
    for group in np.unique(groups):
        # Subtracting the group's own means removes its intercept.
        rows = groups == group
        x_centred[rows] = x[rows] - x[rows].mean()
        y_centred[rows] = y[rows] - y[rows].mean()
    # The least-squares slope through the origin, over all m examples.
    return float(x_centred @ y_centred / (x_centred @ x_centred))


def interaction_design(x: Vector, dummies: Matrix) -> Matrix:
    """Return the design matrix that gives each group its own intercept and its own slope."""
    # Shape (m, 1) times (m, k - 1) multiplies each dummy variable by x.
    products = x[:, None] * dummies
    return np.column_stack([np.ones(len(x)), x, dummies, products])
