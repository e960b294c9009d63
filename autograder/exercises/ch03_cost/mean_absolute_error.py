"""Exercise: compute the mean absolute error."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class MeanAbsoluteError(Exercise):
    id = "mean_absolute_error"
    title = "The mean absolute error"
    section = "3.1"
    statement = """
        Write `mean_absolute_error(y_true, y_pred)`, which returns one number: the mean of the
        absolute values of the errors. The targets `y_true` and the predictions `y_pred` both have
        shape (m,). Use NumPy or plain Python: scikit-learn is off limits.
    """
    hints = (
        "There are three steps, in this order: subtract, take absolute values, average.",
        "`np.abs` takes the absolute value of every entry of an array, and `np.mean` "
        "averages them.",
    )
    explanation = """
        Absolute values are taken before the mean, so positive and negative errors cannot cancel,
        and the order of the subtraction does not matter. `float` converts NumPy's scalar to a
        Python number.
    """
    example = Case(y_true=[10, 18, 20], y_pred=[12, 15, 27])
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (4, 7, 12):
            y_true = draw_numbers(rng, m)
            errors = np.abs(draw_numbers(rng, m)) * np.resize([1, -1, -1], m)
            yield Case(y_true=y_true, y_pred=(y_true + errors).round(2))

    @also_right
    def larger_minus_smaller(self, y_true: Array, y_pred: Array) -> object:
        return sum(max(pair) - min(pair) for pair in zip(y_true, y_pred, strict=True)) / len(y_true)

    errors = derive(lambda y_true, y_pred: y_pred - y_true)

    signs_kept = use_formula(0.25, lambda errors: np.mean(errors))
    """The errors keep their signs, so positive and negative errors cancel. Take the absolute value
    of each one before you average."""
    residual_signs_kept = use_formula(0.25, lambda errors: np.mean(-errors))
    """You average target minus prediction with the signs left on, so positive and negative errors
    cancel. Take the absolute value of each one before you average."""
    size_of_mean = use_formula(0.25, lambda errors: abs(np.mean(errors)))
    """You take the absolute value after adding up, when the errors have already cancelled. Take it
    of each error first."""
    difference_of_sizes = use_formula(
        0.25, lambda y_true, y_pred: np.mean(abs(y_pred) - abs(y_true))
    )
    """You subtract the absolute value of the target from that of the prediction. Subtract first,
    then take the absolute value of the error."""
    squared_errors = use_formula(0.25, lambda errors: np.mean(errors**2))
    """You square the errors, which leads to the mean squared error. This metric uses their absolute
    values."""
    root_of_mean_square = use_formula(0.25, lambda errors: np.sqrt(np.mean(errors**2)))
    """You square, average and take the root. That is the root mean squared error: a root taken
    after averaging does not undo each square."""
    median_taken = use_formula(0.25, lambda errors: np.median(abs(errors)))
    """You return the median of the absolute errors. The mean is their sum divided by their
    number."""
    never_summed = use_formula(0.25, lambda errors: abs(errors))
    """You return one number for each row. They still have to be averaged into one."""
    not_averaged = map_result(0.5, lambda result, y_true: len(y_true) * result)
    """The total is not divided by m, so it grows with the number of rows."""
    halved = map_result(0.5, lambda result: result / 2)
    """The result is halved. The 1/2 belongs to the cost J alone: this is a plain mean."""
