"""Data splits, cross-validation and bootstrap confidence intervals."""

import numpy as np
from numpy.typing import NDArray

from .arrays import Matrix, Vector
from .exact import least_squares
from .lines import predict
from .metrics import root_mean_squared_error
from .scaling import standardize


def split_data(
    X: Matrix, y: Vector, test_fraction: float, seed: int
) -> tuple[Matrix, Matrix, Vector, Vector]:
    """Split the rows at random into X_train, X_test, y_train and y_test."""
    m, m_test = len(y), round(test_fraction * len(y))
    if len(X) != m:
        raise ValueError(f"X has {len(X)} rows, but y has {m}.")
    if not 0 < m_test < m:
        raise ValueError(f"A test fraction of {test_fraction} of {m} rows leaves one part empty.")
    # The indices 0 to m - 1, in an order that seed determines.
    order = np.random.default_rng(seed).permutation(m)
    test, train = order[:m_test], order[m_test:]
    # The same indices keep each row of X with its target.
    return X[train], X[test], y[train], y[test]


def fold_errors(X: Matrix, y: Vector, k: int) -> Vector:
    """Return the RMSE on each of k consecutive folds, after fitting on all the other rows."""
    if not 2 <= k <= len(y):
        raise ValueError(f"k must lie between 2 and the number of rows, {len(y)}; it is {k}.")
    rows = np.arange(len(y))
    errors = []
    for held_out in np.array_split(rows, k):
        # Fit on every row outside the fold.
        train = np.delete(rows, held_out)
        theta = least_squares(X[train], y[train])
        # Measure on the fold, which the fit has not seen.
        errors.append(root_mean_squared_error(y[held_out], predict(X[held_out], theta)))
    return np.array(errors)


def split_and_scale(X: Matrix, m_train: int) -> tuple[Matrix, Matrix]:
    """Return Z_train, from the first m_train rows of X, and Z_test, from the rest."""
    # The mean and std come from the training set alone.
    Z_train, mean, std = standardize(X[:m_train])
    return Z_train, (X[m_train:] - mean) / std


def bootstrap_interval(X: Matrix, y: Vector, resamples: NDArray[np.int_]) -> tuple[Vector, Vector]:
    """Return the low and high ends of a 95% confidence interval for each parameter, shape (n,)."""
    # One fit per resample: B thetas, each of shape (n,).
    thetas = [least_squares(X[rows], y[rows]) for rows in resamples]
    # axis=0 gives the middle 95% of each parameter separately.
    low, high = np.percentile(thetas, [2.5, 97.5], axis=0)
    return low, high
