"""Helpers shared by the exercises of chapter 7."""

from collections.abc import Iterator

import numpy as np

from autograder import Case
from autograder.exercises.samples import draw_numbers

PREDICTION_EXAMPLE = Case(y_true=[10, 20, 30], y_pred=[11, 18, 37])


def generate_prediction_cases(rng: np.random.Generator, *sizes: int) -> Iterator[Case]:
    """Yield a case of each of `sizes`, whose errors are biased, distinct and of both signs."""
    for m in sizes:
        y_true = (rng.permutation(np.linspace(10, 40, m)) + draw_numbers(rng, m)).round(2)
        magnitudes = np.cumsum(rng.uniform(0.3, 0.9, m)) ** 1.5
        errors = magnitudes * np.resize([1, 1, -1], m)[::-1]
        yield Case(y_true=y_true, y_pred=(y_true + rng.permutation(errors)).round(2))
