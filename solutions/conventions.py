"""What scikit-learn does, in plain NumPy."""

from typing import Any, Self

import numpy as np

from .arrays import Matrix, Vector
from .scaling import standardize


def model_theta(model: Any) -> Vector:
    """Return a fitted linear model's parameters as our theta: 1-D, with the intercept first."""
    # ravel makes each part 1-D, so the result is (n + 1,).
    return np.concatenate([np.ravel(model.intercept_), np.ravel(model.coef_)])


def sgd_epoch(X: Matrix, y: Vector, theta: Vector, alpha: float) -> Vector:
    """Return theta after one step on each row in turn, from the first row to the last."""
    for row, target in zip(X, y, strict=True):
        # One number: this example's prediction minus its target.
        error = row @ theta - target
        # error * row is the gradient of its loss, shape (n,).
        theta = theta - alpha * error * row
    return theta


class Standardizer:
    """Learn each column's mean and standard deviation once, then apply them to any rows."""

    def fit(self, X: Matrix) -> Self:
        """Store `mean_` and `scale_`, each of shape (n,), and return self."""
        _, self.mean_, self.scale_ = standardize(X)
        return self

    def transform(self, X: Matrix) -> Matrix:
        """Return X standardised with what `fit` stored."""
        # Use the training statistics, whatever rows X holds.
        return (X - self.mean_) / self.scale_
