"""Exercise: vectorize the soft-thresholding operator."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.ch09_ridge.shared import draw_penalty
from autograder.exercises.samples import Array, draw_numbers


class SoftThreshold(Exercise):
    id = "soft_threshold"
    title = "Soft thresholding"
    section = "9.7"
    kind = "vectorise"
    statement = """
        `soft_threshold(weights, amount)` moves each weight towards zero by `amount`, and stops
        at zero. `weights` has shape (n,), as has the result, and `amount` is 0 or more. Every
        entry is a weight: there is no intercept here. This version is right, but it loops.
        Rewrite it with whole-array operations, and no loop or comprehension.
    """
    starter = """
        shrunk = np.zeros(len(weights))
        for j, weight in enumerate(weights):
            if weight > amount:
                shrunk[j] = weight - amount
            elif weight < -amount:
                shrunk[j] = weight + amount
        return shrunk
    """
    hints = (
        "Shrink the absolute values, then restore the signs.",
        "`np.maximum(a, 0)` raises each negative entry of `a` to 0, and `np.sign` gives the signs.",
    )
    explanation = """
        The three branches are one rule about the absolute value: subtract `amount`, but do not go
        below zero. `np.maximum` compares entry by entry, unlike `np.max`, which finds the largest
        entry of one array.
    """
    example = Case(weights=[5, 1, -3], amount=2.0)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for extra_count in 0, 3, 300:
            each_branch = rng.uniform([2, -3, 0.2, -0.8], [3, -2, 0.8, -0.2]).round(2)
            yield Case(
                weights=np.r_[each_branch, draw_numbers(rng, extra_count)],
                amount=draw_penalty(rng) - 1,
            )

    @also_right
    def with_clip(self, weights: Array, amount: float) -> object:
        return weights - np.clip(weights, -amount, amount)

    excess = derive(lambda weights, amount: abs(weights) - amount)

    sign_lost = map_result(0, lambda result: abs(result))
    """Negative weights become positive. Restore each sign after shrinking the absolute value."""
    crosses_zero = use_formula(0, lambda weights, amount: weights - np.sign(weights) * amount)
    """Small weights pass through zero and change sign. They should stop there."""
    negatives_zeroed = use_formula(0, lambda weights, amount: np.maximum(weights - amount, 0))
    """Every negative weight becomes 0, however large. Shrink the absolute value."""
    negatives_grow = use_formula(
        0, lambda weights, amount, excess: np.where(excess > 0, weights - amount, 0)
    )
    """Large negative weights move away from zero. For them, shrinking means adding `amount`."""
    large_weights_untouched = use_formula(
        0, lambda weights, excess: np.where(excess > 0, weights, 0)
    )
    """Small weights become 0, but the others stay as they were. They move by `amount` too."""
    clipped = use_formula(0, lambda weights, amount: np.clip(weights, -amount, amount))
    """You cap the weights at `amount`. That is the part to subtract, not the part to keep."""
    largest_entry = use_formula(0, lambda weights, excess: np.sign(weights) * np.max(excess, 0))
    """Every weight in your result has the same absolute value. Tip: A common cause is `np.max(a,
    0)`, which finds the largest entry along axis 0. It is `np.maximum` that compares each entry
    with 0."""
