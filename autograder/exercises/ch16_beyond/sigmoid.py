"""Exercise: turn logits into probabilities."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class Sigmoid(Exercise):
    id = "sigmoid"
    title = "The sigmoid"
    section = "16.1"
    statement = """
        Write `sigmoid(z)`, which applies the sigmoid to every entry of the array `z`, and returns
        an array of the same shape. SciPy is off limits.
    """
    hints = (
        "`np.exp` works on a whole array, and `math.exp` on one number only.",
        "Check your result: the sigmoid of 0 is 0.5, and it rises towards 1.",
    )
    explanation = """
        NumPy applies each operation to every entry, so the formula needs no loop. For z below about
        -710, `np.exp` overflows to `inf` with a warning, and the result is still 0.
        `scipy.special.expit` computes the same function without the warning.
    """
    example = Case(z=[-2, 0, 2])
    off_limits = ("scipy",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (3, 4, 7):
            yield Case(z=np.abs(draw_numbers(rng, m)) * (-1) ** np.arange(m))

    @also_right
    def from_the_odds(self, z: Array) -> object:
        return np.exp(z) / (1 + np.exp(z))

    @also_right
    def from_tanh(self, z: Array) -> object:
        return (1 + np.tanh(z / 2)) / 2

    exponent_sign = map_arguments(0.5, z=lambda z: -z)
    """Your function falls as z rises, and the sigmoid rises. Tip: Check the sign in the
    exponent."""
    parentheses_missing = map_result(0.25, lambda result: 1 / result)
    """This is the denominator alone, so every value exceeds 1. Tip: This often comes from missing
    parentheses: `1 / 1 + a` equals `1 + a`."""
    denominator_sign = use_formula(0.25, lambda z: 1 / (1 - np.exp(-z)))
    """Your denominator subtracts the exponential, so the values lie outside the range from 0 to 1.
    It should add it."""
    thresholded = use_formula(0.25, lambda z: (z > 0) * 1.0)
    """These are predicted classes, 0 or 1. Return the probabilities, without rounding them."""
