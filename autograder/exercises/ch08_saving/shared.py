"""Helpers shared by the exercises of chapter 8."""

from typing import Any

import numpy as np

from autograder.exercises.samples import Array

Names = tuple[str, ...]
FEATURE_NAMES = ("km", "grams", "floors", "lights", "stops", "wind")


def draw_names(rng: np.random.Generator, n: int) -> Names:
    """Return `n` distinct feature names."""
    return tuple(FEATURE_NAMES[j] for j in rng.permutation(len(FEATURE_NAMES))[:n])


def draw_model(rng: np.random.Generator, n: int) -> dict[str, Any]:
    """Return a model of `n` features, with unrounded numbers."""
    return {
        "names": draw_names(rng, n),
        "theta": rng.uniform(-9, 9, n + 1),
        "mean": rng.uniform(-9, 9, n),
        "std": rng.uniform(1.5, 4, n),
    }


def build_model_json(names: Names, theta: Array, mean: Array, std: Array) -> dict[str, Any]:
    """Return the JSON object that stores `names`, `theta`, `mean` and `std`."""
    return {"format": 1, "names": names, "theta": [*theta], "mean": [*mean], "std": [*std]}
