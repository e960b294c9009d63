"""Helpers shared by the exercises of chapter 5."""

from collections.abc import Iterator

import numpy as np

from autograder.exercises.samples import Array, draw_numbers


def generate_scaled_models(rng: np.random.Generator) -> Iterator[dict[str, Array]]:
    """Yield the `theta`, `mean` and `std` of models fitted on standardized features."""
    for n in (2, 1, 3, 4):
        std = 1 + np.abs(draw_numbers(rng, n))
        yield {"theta": draw_numbers(rng, n + 1), "mean": 3 * draw_numbers(rng, n), "std": std}
