"""Impute missing values, and record which values were missing."""

import numpy as np

from .arrays import Matrix
from .preparing import fill_missing


def impute_with_indicators(X_train: Matrix, X_test: Matrix) -> tuple[Matrix, Matrix]:
    """Return both arrays imputed, with an indicator for each incomplete training column."""
    # The training set decides which columns get an indicator, shape (n,).
    is_incomplete = np.isnan(X_train).any(axis=0)
    filled_train, filled_test = fill_missing(X_train, X_test)
    # The indicators come from the original arrays, which still hold the NaNs.
    return (
        np.column_stack([filled_train, np.isnan(X_train[:, is_incomplete])]),
        np.column_stack([filled_test, np.isnan(X_test[:, is_incomplete])]),
    )
