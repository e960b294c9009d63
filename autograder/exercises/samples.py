"""Random inputs that several chapters share, rounded so that feedback can print them."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Rows and columns. One is square, so that code which confuses the two still runs.
REGRESSION_SHAPES = ((4, 2), (5, 3), (4, 4), (9, 2), (12, 5))


def prepend_ones(X: Array) -> Array:
    """Return `X` with a first column of ones."""
    return np.column_stack([np.ones(len(X)), X])


def draw_numbers(rng: np.random.Generator, *shape: int) -> Array:
    """Return an array of `shape` with magnitudes from 0.3 to 3, either sign and two decimals."""
    return np.asarray(rng.uniform(0.3, 3, shape).round(2) * rng.choice([-1, 1], shape))


def draw_features(rng: np.random.Generator, m: int, n: int) -> Array:
    """Return `m` rows of `n` independent features, each with its own mean and scale."""
    centered = _draw_design_matrix(rng, max(m, n + 2), n + 1)[:m, 1:] * rng.uniform(2, 6, n)
    return np.asarray((centered + rng.uniform(10, 20, n)).round(2))


def generate_regressions(rng: np.random.Generator) -> Iterator[tuple[Array, Array, Array]]:
    """Yield X with its column of ones, y, and a theta that does not fit, in several shapes."""
    for m, n in REGRESSION_SHAPES:
        X = prepend_ones(draw_numbers(rng, m, n - 1))
        yield X, _draw_targets(rng, X), draw_numbers(rng, n)


def generate_datasets(
    rng: np.random.Generator, *shapes: tuple[int, int]
) -> Iterator[tuple[Array, Array]]:
    """Yield a well-conditioned X with its column of ones, and y, for each of `shapes`."""
    for m, n in shapes:
        X = _draw_design_matrix(rng, m, n)
        yield X, _draw_targets(rng, X)


def _draw_design_matrix(rng: np.random.Generator, m: int, n: int) -> Array:
    while True:
        X = prepend_ones(draw_numbers(rng, m, n - 1))
        if np.linalg.cond(X) < 10:
            return X


def _draw_targets(rng: np.random.Generator, X: Array) -> Array:
    m, n = X.shape
    return np.asarray((X @ draw_numbers(rng, n) + draw_numbers(rng, m)).round(2))
