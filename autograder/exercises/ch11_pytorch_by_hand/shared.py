"""Helpers shared by the exercises of chapter 11."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.exercises.samples import Array

Tensor = Any  # torch is imported only where it is used.


def run_epoch(
    X: Array, y: Array, theta: Array, batch_size: int, get_rate: Callable[[int], float]
) -> Array:
    """Run an epoch that multiplies each batch's summed gradient by `get_rate(row count)`."""
    for start in range(0, len(y), batch_size):
        rows, targets = X[start : start + batch_size], y[start : start + batch_size]
        theta = theta - get_rate(len(rows)) * rows.T @ (rows @ theta - targets)
    return theta


def concatenate_flat(parts: Any) -> Array:
    """Return the entries of all `parts` as one vector."""
    return np.concatenate([np.ravel(part) for part in parts])
