"""Regression diagnostics: which examples and which features make a fit unreliable."""

import numpy as np

from .arrays import Matrix, Vector
from .exact import least_squares
from .lines import add_bias
from .metrics import r2_score


def leverages(X: Matrix) -> Vector:
    """Return the diagonal of the hat matrix, shape (m,), for `X` (m, n) of rank n."""
    # With X = QR, the hat matrix is Q @ Q.T, and Q has shape (m, n).
    Q = np.linalg.qr(X).Q
    # Entry (i, i) of Q @ Q.T is the sum of squares of row i of Q.
    return np.sum(Q**2, axis=1)


def variance_inflation(X: Matrix) -> Vector:
    """Return the VIF of each feature, shape (n,), for `X` (m, n) without the column of ones."""
    factors = []
    for j, feature in enumerate(X.T):
        # Regress feature j on the other features and an intercept.
        others = add_bias(np.delete(X, j, axis=1))
        fitted = others @ least_squares(others, feature)
        factors.append(1 / (1 - r2_score(feature, fitted)))
    return np.array(factors)
