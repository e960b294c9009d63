"""The hypothesis: a line, written as one matrix product."""

import numpy as np

from .arrays import Matrix, Vector


def line_through(x1: float, y1: float, x2: float, y2: float) -> Vector:
    """Return theta, the intercept and then the slope, of the line through two points."""
    slope = (y2 - y1) / (x2 - x1)
    intercept = y1 - slope * x1
    return np.array([intercept, slope])


def add_bias(X: Matrix) -> Matrix:
    """Return X with a first column of ones: shape (m, n) becomes (m, n + 1)."""
    # One 1 for each row, joined on the left of the features.
    return np.column_stack([np.ones(len(X)), X])


def predict(X: Matrix, theta: Vector) -> Vector:
    """Return the prediction for each row of X, shape (m,)."""
    # (m, n) @ (n,) is the dot product of each row with theta.
    return X @ theta


def predict_trip(features: Vector, theta: Vector) -> float:
    """Return the prediction for one new trip, whose features have no leading 1."""
    row = np.append(1, features)
    return float(row @ theta)


def on_time_shares(X: Matrix, y: Vector, theta: Vector, margins: Vector) -> Vector:
    """Return, for each margin, the share of trips that take at most prediction + margin."""
    predictions = predict(X, theta)
    return np.array([np.mean(y <= predictions + margin) for margin in margins])
