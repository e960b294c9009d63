"""From a file to the arrays X and y, and a first look at them."""

from pathlib import Path

import numpy as np

from .arrays import Matrix, Vector


def load_data(path: str | Path) -> tuple[Matrix, Vector]:
    """Return X, shape (m, n), and y, shape (m,), from a comma-separated file with y last."""
    # ndmin=2 keeps a one-line file 2-D; the encoding suits Excel.
    table = np.loadtxt(path, delimiter=",", ndmin=2, encoding="utf-8-sig")
    # A slice keeps X 2-D, and an integer index makes y 1-D.
    return table[:, :-1], table[:, -1]


def load_columns(path: str | Path, feature: int, target: int) -> tuple[Vector, Vector]:
    """Return two columns, each of shape (m,), from a file with a header and semicolons."""
    x, y = np.loadtxt(
        path,
        delimiter=";",
        skiprows=1,
        usecols=(feature, target),
        unpack=True,
        encoding="utf-8",
    )
    return x, y


def minutes_late(promised: Matrix, actual: Vector) -> Vector:
    """Return each trip's actual time minus its promised time, shape (m,)."""
    return actual - promised[:, 0]


def drop_missing(X: Matrix, y: Vector) -> tuple[Matrix, Vector]:
    """Return X and y without the rows in which either of them holds a nan."""
    # One Boolean for each row, shape (m,).
    has_nan = np.isnan(X).any(axis=1) | np.isnan(y)
    # The same mask on both arrays keeps their rows paired.
    return X[~has_nan], y[~has_nan]


def window_means(x: Vector, y: Vector, centre: float, radii: Vector) -> tuple[Vector, Vector]:
    """Return the mean y and the number of rows within each radius of `centre`."""
    means, counts = [], []
    for radius in radii:
        in_window = np.abs(x - centre) <= radius
        means.append(y[in_window].mean())
        counts.append(in_window.sum())
    return np.array(means), np.array(counts)
