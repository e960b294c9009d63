"""Exercise: debug the median absolute error."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, use_formula
from autograder.exercises.ch07_measuring.shared import PREDICTION_EXAMPLE, generate_prediction_cases
from autograder.exercises.samples import Array


class MedianAbsoluteError(Exercise):
    id = "median_absolute_error"
    title = "Fix the median absolute error"
    section = "7.1"
    kind = "debug"
    statement = """
        For predictions with errors of -10, 0 and 10 minutes, this function reports a typical error
        of 0. Fix it, so that it returns the median absolute error as one number.

        Both arguments have shape (m,). When m is even, the median is the mean of the two middle
        values, as in `np.median`. scikit-learn is off limits.
    """
    starter = """
        return float(np.abs(np.median(y_true - y_pred)))
    """
    hints = (
        "Work the three errors through the code by hand, from the innermost parentheses outwards.",
        "The absolute values must be taken before the errors are sorted.",
    )
    explanation = """
        The median of signed residuals shows whether the model tends to predict too high or too low,
        and is near 0 for most fitted lines. Taking absolute values first makes it a measure of how
        large the errors are.
    """
    example = PREDICTION_EXAMPLE
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        return generate_prediction_cases(rng, 3, 6, 9, 12)

    @also_right
    def by_sorting(self, y_true: Array, y_pred: Array) -> object:
        errors = sorted(abs(y_pred - y_true))
        return (errors[len(errors) // 2] + errors[(len(errors) - 1) // 2]) / 2

    residuals = derive(lambda y_true, y_pred: y_true - y_pred)

    median_before_size = use_formula(0, lambda residuals: abs(np.median(residuals)))
    """The result comes from the median of the signed residuals, where positive and negative values
    balance. Take absolute values before the median."""
    mean_for_median = use_formula(0, lambda residuals: np.mean(abs(residuals)))
    """This is the mean absolute error, which one large error can raise. The exercise asks for the
    median."""
    medians_compared = use_formula(
        0, lambda y_true, y_pred: abs(np.median(y_true) - np.median(y_pred))
    )
    """You compare the median target with the median prediction, which may belong to different rows.
    Subtract row by row first."""
    upper_middle = use_formula(0, lambda residuals: np.sort(abs(residuals))[len(residuals) // 2])
    """With an even number of rows the result is the larger of the two middle absolute errors. The
    median is their mean."""
    signs_kept = use_formula(0, lambda residuals: np.median(residuals))
    """You return the median of the signed errors, where positive and negative values balance. Take
    the absolute value of each error before the median."""
    squares_for_sizes = use_formula(0, lambda residuals: np.median(residuals**2))
    """This is the median of the squared errors, in squared minutes. Take their absolute values
    instead."""
    centred_on_the_median = use_formula(
        0, lambda residuals: np.median(abs(residuals - np.median(residuals)))
    )
    """You measure how far the residuals lie from their own median, which is the median absolute
    deviation. An absolute error is a distance from 0."""
    never_sorted = use_formula(0, lambda residuals: abs(residuals)[len(residuals) // 2])
    """The result is the absolute error of the middle row. The median is the middle value after the
    absolute errors are sorted."""
