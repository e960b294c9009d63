"""Preprocessing: encode categorical features and impute missing values."""

from collections.abc import Sequence

import numpy as np

from .arrays import Matrix


def dummy_columns(labels: Sequence[str], categories: Sequence[str]) -> Matrix:
    """Return a column of 0 and 1 for each category but the first, shape (m, k - 1)."""
    # Shape (m, 1) against (k,) broadcasts to the one-hot matrix, shape (m, k).
    matches = np.array(labels)[:, None] == np.array(categories)
    # Drop the column of the reference level.
    return np.array(matches[:, 1:], dtype=float)


def fill_missing(X_train: Matrix, X_test: Matrix) -> tuple[Matrix, Matrix]:
    """Return copies of both, each NaN replaced by its column's median in the training set."""
    # One median for each column, shape (n,), from the training set only.
    medians = np.nanmedian(X_train, axis=0)
    # np.where builds new arrays, so the arguments do not change.
    return (
        np.where(np.isnan(X_train), medians, X_train),
        np.where(np.isnan(X_test), medians, X_test),
    )
