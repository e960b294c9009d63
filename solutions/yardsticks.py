"""Two numbers to report beside a metric: the baseline and a margin of error."""

import math

import numpy as np

from .arrays import Vector


def baseline_rmse(y_train: Vector, y_test: Vector) -> float:
    """Return the RMSE on the test set of always predicting the training mean."""
    # The prediction is one number, which broadcasts over the test targets.
    errors = y_train.mean() - y_test
    return float(np.sqrt(np.mean(errors**2)))


def error_margin(y_true: Vector, y_pred: Vector, percent: int) -> float:
    """Return the smallest margin within which at least `percent` % of the predictions fall."""
    if not 0 < percent <= 100:
        raise ValueError(f"percent must be above 0 and at most 100; it is {percent}.")
    absolute_errors = np.sort(np.abs(y_pred - y_true))
    # The k-th smallest absolute error covers k examples, and has the index k - 1.
    covered_count = math.ceil(percent * len(absolute_errors) / 100)
    return float(absolute_errors[covered_count - 1])
