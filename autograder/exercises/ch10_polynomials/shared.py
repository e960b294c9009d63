"""Helpers shared by the exercises of chapter 10."""

import numpy as np

from autograder.exercises.samples import Array, draw_numbers


def draw_noisy_sine(rng: np.random.Generator, m: int) -> tuple[Array, Array]:
    """Return `m` shuffled points of a noisy sine, spaced so that a fit is well-conditioned."""
    x = rng.permutation(np.linspace(0, 6, m) + rng.uniform(-0.2, 0.2, m)).round(2)
    return x, (5 + 3 * np.sin(x) + draw_numbers(rng, m) / 2).round(2)


def match_scale(values: Array, reference: Array) -> Array:
    """Return `values` rescaled to the mean and standard deviation of `reference`."""
    return np.asarray((values - values.mean()) / values.std() * reference.std() + reference.mean())
