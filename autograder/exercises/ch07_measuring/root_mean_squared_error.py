"""Exercise: compute the root mean squared error."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.ch07_measuring.shared import PREDICTION_EXAMPLE, generate_prediction_cases
from autograder.exercises.samples import Array


class RootMeanSquaredError(Exercise):
    id = "root_mean_squared_error"
    title = "Compute the RMSE"
    section = "7.1"
    statement = """
        Write `root_mean_squared_error(y_true, y_pred)`, which returns the RMSE as one number.
        Both arguments have shape (m,). scikit-learn is off limits.
    """
    hints = (
        "Read the name from right to left: error, squared, mean, root.",
        "There is no 1/2 here, and the root is taken once, after the mean.",
    )
    explanation = """
        The root comes last, and converts squared minutes back to minutes. Everything under it is
        chapter 3's `mean_squared_error`. The exercise does not require the `ravel`, which lets the
        targets be a column too.
    """
    example = PREDICTION_EXAMPLE
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        return generate_prediction_cases(rng, 3, 5, 8, 11)

    @also_right
    def from_the_norm(self, y_true: Array, y_pred: Array) -> object:
        return np.linalg.norm(y_pred - y_true) / len(y_true) ** 0.5

    errors = derive(lambda y_true, y_pred: y_pred - y_true)

    root_left_out = map_result(0.5, lambda result: result**2)
    """You return the mean squared error, whose unit is squared minutes. Its root is missing."""
    root_before_mean = use_formula(0.25, lambda errors: np.mean(abs(errors)))
    """This is the mean absolute error, which is what you get if the root is taken before the mean.
    Average the squares first."""
    mean_before_square = use_formula(0.25, lambda errors: abs(np.mean(errors)))
    """The residuals are averaged before they are squared, so positive and negative values cancel.
    Square each one first."""
    not_averaged = map_result(0.5, lambda result, y_true: result * np.sqrt(len(y_true)))
    """The squares are added up but not averaged, so the result grows with the number of rows.
    Divide by m under the root."""
    divided_after_the_root = map_result(0.5, lambda result, y_true: result / np.sqrt(len(y_true)))
    """The result is the root of the sum of squares, divided by m. The division by m belongs under
    the root."""
    half_kept = map_result(0.5, lambda result: result / np.sqrt(2))
    """You divide by 2m, as the cost J does. The mean squared error has no 1/2."""
    never_summed = use_formula(0.25, lambda errors: abs(errors))
    """You return each row's absolute error. Average their squares into one number."""
    halved_for_root = use_formula(0.5, lambda errors: np.mean(errors**2) / 2)
    """You return half of the mean squared error, which is the cost J, where its square root is
    expected. Tip: One cause is `** 1/2`: Python raises to the power 1, and then divides by 2."""
    one_row_fewer = use_formula(0.75, lambda errors: np.sqrt(np.sum(errors**2) / (len(errors) - 1)))
    """You divide by m - 1, as a sample variance does. The RMSE divides by m."""
    deviation_of_residuals = use_formula(0.25, lambda errors: np.std(errors))
    """This is the standard deviation of the residuals, which subtracts their mean and so ignores a
    constant error. Square the residuals as they are."""
