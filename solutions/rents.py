"""A project in feature engineering: predict the rent of a flat."""

import numpy as np

from .arrays import Matrix, Vector
from .exact import least_squares
from .missing_indicators import impute_with_indicators


def predict_rent(X_train: Matrix, y_train: Vector, X_test: Matrix) -> Vector:
    """Fit a model to the training flats, and return a rent for each row of X_test."""
    designs = []
    for X in impute_with_indicators(X_train, X_test):
        area, district, floor, lift = X[:, :4].T
        # District 0 is the reference level.
        dummies = district[:, None] == [1, 2, 3]
        # The remaining columns are the imputed age and its missing indicator.
        columns = [np.log(area), dummies, floor, lift, floor * lift, X[:, 4:]]
        designs.append(np.column_stack([np.ones(len(X)), *columns]))
    # The effects multiply the rent, so they add to its logarithm.
    theta = least_squares(designs[0], np.log(y_train))
    return np.asarray(np.exp(designs[1] @ theta))
