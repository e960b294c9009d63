"""Exercise: compute a percentile of the absolute errors."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _use_percentile(credit: float, values: Function, method: Any) -> Mistake:
    """Declare a mistake that takes the percentile of `values` by NumPy's `method`."""
    return use_formula(
        credit, lambda a, percent: np.percentile(a, percent, method=method), a=values
    )


def _use_index(credit: float, index: Function) -> Mistake:
    """Declare a mistake that returns the sorted absolute error at `index`."""
    return use_formula(credit, lambda errors, i: np.sort(abs(errors))[i], i=index)


class ErrorMargin(Exercise):
    id = "error_margin"
    title = "A margin of error"
    section = "13.5"
    level = 2
    statement = """
        Write `error_margin(y_true, y_pred, percent)`. Return the smallest number q such that at
        least `percent` per cent of the predictions are within q of their targets, in either
        direction. An absolute error of exactly q counts as within.

        Both arrays have shape (m,), and `percent` is an integer from 1 to 100. The result is
        always one of the absolute errors: do not interpolate between two.
    """
    hints = (
        "Sort the absolute errors. How many of them must the margin cover?",
        "75% of 6 examples is 4.5, so the margin must cover 5. Round up, and remember "
        "that the fifth smallest has the index 4.",
    )
    explanation = """
        A margin equal to the k-th smallest absolute error covers k examples, and any smaller one
        covers fewer. So k is `percent` per cent of m, rounded up. `np.percentile` interpolates by
        default, and gives this answer with `method="inverted_cdf"`.
    """
    example = Case(y_true=[10, 20, 30, 40], y_pred=[11, 12, 33, 38], percent=75)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, percent in ((4, 50), (6, 75), (7, 80), (5, 100), (16, 75), (13, 25)):
            errors = np.arange(1, m + 1) + rng.uniform(0, 0.8, m).round(2)
            errors[1::2] *= -1
            y_true = 10 * draw_numbers(rng, m) + 50
            yield Case(y_true=y_true, y_pred=y_true + rng.permutation(errors), percent=percent)

    @also_right
    def by_search(self, y_true: Array, y_pred: Array, percent: int) -> object:
        errors = abs(y_true - y_pred)
        return min(q for q in errors if 100 * np.sum(errors <= q) >= percent * len(errors))

    @also_right
    def by_numpy(self, y_true: Array, y_pred: Array, percent: int) -> object:
        return np.percentile(abs(y_true - y_pred), percent, method="inverted_cdf")

    errors = derive(lambda y_true, y_pred: y_pred - y_true)
    rank = derive(lambda y_true, percent: percent * len(y_true) / 100)

    interpolated = _use_percentile(0.5, lambda errors: abs(errors), "linear")
    """Your margin lies between two absolute errors, as `np.percentile` gives by default. The
    smallest sufficient margin is exactly one of them."""
    signed_errors = _use_percentile(0.25, lambda errors: errors, "inverted_cdf")
    """Your result is a percentile of the signed errors, so a prediction far too low counts as a
    small error. Take absolute values first."""
    signed_residuals = _use_percentile(0.25, lambda errors: -errors, "inverted_cdf")
    """Your result is a percentile of the signed residuals, so a prediction far too high counts as a
    small error. Take absolute values first."""
    rounded_down = _use_index(0.5, lambda rank: math.floor(rank) - 1)
    """Your margin can cover too few examples, as when their number is rounded down. "At least"
    means rounding up."""
    rounded_to_nearest = _use_index(0.5, lambda rank: round(rank) - 1)
    """Your margin can cover too few examples, as when their number is rounded to the nearest
    integer. "At least" means rounding up."""
    count_as_index = _use_index(0.5, lambda rank: math.ceil(rank))
    """Your result is one position too far along the sorted absolute errors. The k-th smallest has
    the index k - 1."""
    share_as_index = _use_index(0.5, lambda rank: math.floor(rank))
    """When the percentage gives a whole number of examples, your result is one position too far
    along the sorted absolute errors. Round the count up, and then turn it into an index."""
    rounded_up_position = _use_percentile(0.5, lambda errors: abs(errors), "higher")
    """Your result is sometimes one position too far along the sorted absolute errors, as with
    `np.percentile` and `method="higher"`. That takes the percentage of m - 1. Take it of m."""
    unsorted = use_formula(0.25, lambda errors, rank: abs(errors)[math.ceil(rank) - 1])
    """Your result depends on the order of the examples, as if the absolute errors were not sorted.
    Tip: Note that `np.sort` and `sorted` return a sorted copy, and leave their argument as it
    is."""
