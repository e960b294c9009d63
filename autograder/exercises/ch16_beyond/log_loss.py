"""Exercise: compute the log loss of predicted probabilities."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.ch16_beyond.shared import draw_labels
from autograder.exercises.samples import Array


class LogLoss(Exercise):
    id = "log_loss"
    title = "The log loss"
    section = "16.2"
    statement = """
        Write `log_loss(y, p)`, which returns the mean log loss as one number. Both arguments have
        shape (m,). `y` holds the labels, 0 or 1, and `p` holds each example's probability of class
        1, strictly between 0 and 1. Use the natural logarithm. scikit-learn is off limits.
    """
    hints = (
        "An example of class 0 is scored on the probability of class 0, which is `1 - p`.",
        "The logarithm of a probability is negative, and the loss must be positive.",
    )
    explanation = """
        Multiplying two logarithms by `y` and `1 - y`, as the formula does, is correct too. But if a
        right prediction rounds to exactly 1, that computes 0 times `-inf`, which is `nan`.
        Selecting the probability first avoids this.
    """
    example = Case(y=[1, 0, 1], p=[0.9, 0.2, 0.1])
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (3, 5, 8):
            yield Case(y=draw_labels(rng, m), p=rng.uniform(0.05, 0.95, m).round(3))

    @also_right
    def from_the_formula(self, y: Array, p: Array) -> object:
        return -(y @ np.log(p) + (1 - y) @ np.log(1 - p)) / len(y)

    @also_right
    def with_clipping(self, y: Array, p: Array) -> object:
        return np.mean(-np.log(np.clip(1 - abs(y - p), 1e-15, 1)))

    ones_term = derive(lambda y, p: -y * np.log(p))
    zeros_term = derive(lambda y, p: -(1 - y) * np.log(1 - p))

    sign_missing = map_result(0.5, lambda result: -result)
    """This is the mean log-likelihood, which is negative. The loss has the opposite sign."""
    summed = map_result(0.5, lambda result, y: result * len(y))
    """This is the sum of the losses. Return their mean."""
    halved = map_result(0.5, lambda result: result / 2)
    """Your result is half of the log loss. Unlike the cost of linear regression, it has no 1/2."""
    base_two = map_result(0.75, lambda result: result / np.log(2))
    """This is the loss with logarithms to base 2. Use the natural logarithm."""
    classes_swapped = map_arguments(0.5, y=lambda y: 1 - y)
    """Each example is scored on the probability of the wrong class. `p` is the probability of
    class 1."""
    class_zero_ignored = use_formula(0.25, lambda ones_term: np.mean(ones_term))
    """Only the examples of class 1 contribute to your result. Those of class 0 have a loss too."""
    second_term_sign = use_formula(
        0.5, lambda ones_term, zeros_term: np.mean(ones_term - zeros_term)
    )
    """The examples of class 0 lower your result, and should raise it. Tip: This often comes from a
    minus sign that applies to the first term only."""
    not_averaged = use_formula(0.5, lambda ones_term, zeros_term: ones_term + zeros_term)
    """These are the losses of the single examples. Return their mean."""
