"""Names for the two kinds of array in the course: m counts rows and n counts columns."""

import numpy as np

type Matrix = np.ndarray[tuple[int, int], np.dtype[np.float64]]
"""Two dimensions, such as X with shape (m, n)."""

type Vector = np.ndarray[tuple[int], np.dtype[np.float64]]
"""One dimension, such as y with shape (m,) or theta with shape (n,)."""
