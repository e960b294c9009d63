"""Exercise: debug the mean squared error."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class MeanSquaredError(Exercise):
    id = "mean_squared_error"
    title = "Debug the mean squared error"
    section = "3.2"
    kind = "debug"
    level = 2
    statement = """
        This `mean_squared_error(y_true, y_pred)` returns 0 for some clearly wrong predictions. It
        has two bugs, and the first hides the second. Fix both.

        It should return one number, the mean of the squared errors, with no 1/2. `y_true` has shape
        (m,). `y_pred` has shape (m,) or, as some libraries return it, (m, 1), and both must give
        the same result. scikit-learn is off limits.
    """
    starter = """
        errors = y_pred - y_true
        return float(np.mean(errors) ** 2)
    """
    hints = (
        "Work it by hand for the errors 3 and -3. Which happens first, the mean or the square?",
        "Now pass a `y_pred` of shape (3, 1), and print `errors.shape`.",
        "`np.ravel` converts a column to a 1-D array, and leaves a 1-D array as it is.",
    )
    explanation = """
        Squaring the mean lets the errors cancel first, so the square moves inside. That uncovers
        the second bug: a column minus a 1-D array is an m by m matrix of every prediction minus
        every target. The plain mean of that matrix happens to equal the mean error, which is why
        the shape made no difference before. The mean of its squares is usually too large.
    """
    example = Case(y_true=[10, 18, 20], y_pred=[[13], [15], [20]])
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for shape in ((3,), (4, 1), (7,), (9, 1)):
            yield Case(y_true=draw_numbers(rng, shape[0]), y_pred=draw_numbers(rng, *shape))

    @also_right
    def both_as_columns(self, y_true: Array, y_pred: Array) -> object:
        errors = y_true.reshape(-1, 1) - y_pred.reshape(-1, 1)
        return errors.T @ errors / len(errors)

    errors = derive(lambda y_true, y_pred: np.ravel(y_pred) - y_true)

    squared_after_averaging = use_formula(0, lambda y_true, y_pred: np.mean(y_pred - y_true) ** 2)
    """The errors are still averaged before they are squared, so opposite signs cancel. Tip: Look at
    where the parenthesis of the mean closes."""
    sizes_averaged_then_squared = use_formula(0, lambda errors: np.mean(abs(errors)) ** 2)
    """You average the absolute values of the errors and then square, which gives the square of the
    mean absolute error. Each error is squared before the average is taken."""
    broadcast = use_formula(0, lambda y_true, y_pred: np.mean((y_pred - y_true) ** 2))
    """When the predictions are a column, each is compared with every target, in an m by m matrix.
    Print the shape of the errors when `y_pred` has shape (m, 1)."""
    broadcast_when_flat = use_formula(
        0, lambda y_true, y_pred: np.mean((y_pred - y_true[:, None]) ** 2)
    )
    """When the predictions are a 1-D array, each is compared with every target, in an m by m
    matrix. Both arrays must end up with the same shape, whichever comes in."""
    always_broadcast = use_formula(
        0, lambda y_true, y_pred: np.mean((y_pred.reshape(-1, 1) - y_true) ** 2)
    )
    """Every prediction is compared with every target, in an m by m matrix. One of your two arrays
    is a column and the other is 1-D: give them the same shape."""
    halved = map_result(0, lambda result: result / 2)
    """The result is halved, as the cost J is. The mean squared error has no 1/2."""
    not_averaged = map_result(0, lambda result, y_true: len(y_true) * result)
    """The squares are added up but not divided by m."""
