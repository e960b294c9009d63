"""Fit a power law by least squares on logarithms."""

import numpy as np

from .arrays import Vector
from .exact import least_squares
from .lines import add_bias


def predict_power_law(x_train: Vector, y_train: Vector, x_new: Vector) -> Vector:
    """Fit a line to log y against log x, and return predictions for x_new in the units of y."""
    # The design matrix has shape (m, 2): ones, then log x.
    X = add_bias(np.log(x_train)[:, None])
    theta = least_squares(X, np.log(y_train))
    # The line predicts log y, and exp undoes the logarithm.
    return np.asarray(np.exp(theta[0] + theta[1] * np.log(x_new)))
