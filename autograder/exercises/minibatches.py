"""Measure one epoch of shuffled mini-batches, independently of the order that it takes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.core.exercise import Measurements
from autograder.exercises.samples import Array, draw_numbers

# A random batch is evenly spaced less than once in 10^9 times, given this many rows both in
# it and outside it.
MIN_SHUFFLE_ROWS = 20


@dataclass(frozen=True)
class BatchSizes:
    """The sizes of an epoch's batches. Not an array, which would be diagnosed as a result."""

    displayed: list[int] = field(compare=False)
    compared: list[int] | None
    """None where the sizes are random, so that all such epochs compare equal."""

    def __repr__(self) -> str:
        return str(self.displayed[:12]).replace("]", ", ...]" if self.displayed[12:] else "]")


def draw_sorted_rows(rng: np.random.Generator, m: int, n: int) -> tuple[Array, Array]:
    """Return X (`m`, `n`) and y. The first feature and y increase, so each identifies a row."""
    first_feature, y = rng.uniform(0.1, 0.5, (2, m)).cumsum(axis=1).round(2)
    return np.column_stack([first_feature, draw_numbers(rng, m, n - 1)]), y + 100


def find_row_indices(values: Array, column: Array) -> Array:
    """Return the index of the entry of `column` that is nearest to each of `values`."""
    return np.asarray(abs(np.reshape(values, (-1, 1)) - column).argmin(axis=1))


def measure_epoch(batches: list[Any], X: Array, y: Array, batch_size: int) -> Measurements:
    """Measure `batches`, which should be pairs that hold every row of `X` and `y` once."""
    sizes = sorted((len(np.atleast_1d(batch[0])) for batch in batches), reverse=True)
    pairs = [batch for batch in batches if len(batch) == 2 and np.size(batch[0])]
    X_batches = [np.reshape(X_batch, (-1, X.shape[1])) for X_batch, _ in pairs]
    X_indices = [find_row_indices(X_batch[:, 0], X[:, 0]) for X_batch in X_batches]
    y_indices = [find_row_indices(y_batch, y) for _, y_batch in pairs]
    served = [int(index) for indices in X_indices for index in indices]
    is_aligned = all(
        _is_close(X[indices], X_batch) and _is_close(y[indices], np.ravel(y_batch))
        for indices, X_batch, (_, y_batch) in zip(X_indices, X_batches, pairs, strict=True)
    )
    is_shuffled = _is_shuffled(X_indices, len(y)) or _is_shuffled(y_indices, len(y))
    measurements = {
        "batch sizes": BatchSizes(sizes, sizes),
        "every row is served": len(set(served)) == len(y),
        "no row is served twice": 0 < len(served) == len(set(served)),
        "each row keeps its own target": bool(served) and is_aligned,
        "the rows are shuffled": bool(served) and is_shuffled,
    }
    are_all_pairs = len(pairs) == np.count_nonzero(sizes)
    if are_all_pairs and _has_wrong_slice_bounds(X_indices, sizes, len(y), batch_size):
        # Whether such slices overlap is random too, so it does not count.
        measurements["batch sizes"] = BatchSizes(sizes, None)
        measurements["no row is served twice"] = True
        measurements["each row keeps its own target"] = is_aligned
        measurements["the rows are shuffled"] = False
    return measurements


def _has_wrong_slice_bounds(
    batches: list[Array], sizes: list[int], m: int, batch_size: int
) -> bool:
    """Whether `batches` are the right number of contiguous slices, with the wrong bounds."""
    expected = np.diff([*range(0, m, batch_size), m])
    if len(sizes) != len(expected) or sum(sizes) == m == len({i for rows in batches for i in rows}):
        return False
    is_off_by_one = len(expected) > 1 and abs(sizes - expected).max() <= 1
    return not is_off_by_one and all((np.diff(rows) == 1).all() for rows in batches)


def _is_close(expected: Array, actual: Array) -> bool:
    return expected.shape == actual.shape and np.allclose(expected, actual, atol=1e-4)


def _is_shuffled(batches: list[Array], m: int) -> bool:
    """Whether none of `batches` that is large enough to test has evenly spaced indices."""
    testable = [rows for rows in batches if MIN_SHUFFLE_ROWS <= len(rows) <= m - MIN_SHUFFLE_ROWS]
    return all(len(set(np.diff(np.sort(rows)))) > 1 for rows in testable)
