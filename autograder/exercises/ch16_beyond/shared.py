"""Class labels for the cases of this chapter."""

import numpy as np

from autograder.exercises.samples import Array


def draw_labels(rng: np.random.Generator, m: int) -> Array:
    """Return `m` labels in random order, of which about a third are 1 and the rest are 0."""
    return rng.permutation(np.arange(m) % 3 == 0).astype(float)
