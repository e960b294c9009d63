"""Exercise: compute the test RMSE of predicting the training mean."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class BaselineRmse(Exercise):
    id = "baseline_rmse"
    title = "The baseline's RMSE"
    section = "13.3"
    statement = """
        The baseline ignores the features and always predicts the mean of the training targets.

        Write `baseline_rmse(y_train, y_test)`, which returns its root mean squared error on the
        test set. Both arguments are 1-D NumPy arrays, and their lengths may differ.
    """
    hints = (
        "The baseline is a model like any other. Which set is it fitted on, and which is "
        "it evaluated on?",
        "Subtract each test target from the one prediction. Square, average and take the root.",
    )
    explanation = """
        The mean comes from the training set, because the test targets are unknown when a prediction
        is made. `y_test.std()` is the RMSE of a baseline that has seen them. That is data leakage,
        and its RMSE is never above the right one.
    """
    example = Case(y_train=[1, 2, 3], y_test=[3, 9])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m_train, m_test in ((5, 3), (4, 4), (9, 6)):
            y_test = draw_numbers(rng, m_test) + np.linspace(-2, 18, m_test).round()
            yield Case(y_train=draw_numbers(rng, m_train) + 5, y_test=y_test)

    @also_right
    def from_std_and_bias(self, y_train: Array, y_test: Array) -> object:
        return np.hypot(y_test.std(), y_test.mean() - y_train.mean())

    errors = derive(lambda y_train, y_test: y_train.mean() - y_test)

    test_mean = map_arguments(0.25, y_train=lambda y_test: y_test)
    """Your result is the RMSE of predicting the mean of the test targets, which a model cannot
    know. The mean must come from the training set."""
    scored_on_training = map_arguments(0.25, y_test=lambda y_train: y_train)
    """Your result is the baseline's RMSE on the training set. Evaluate it on the test set."""
    no_root = map_result(0.5, lambda result: result**2)
    """This is the mean squared error. Its square root is in the units of the target."""
    absolute_errors = use_formula(0.5, lambda errors: np.mean(abs(errors)))
    """This is the mean absolute error. For the RMSE, the root comes after the mean."""
    median_predicted = map_arguments(0.5, y_train=lambda y_train: np.median(y_train, keepdims=True))
    """Your result is the RMSE of predicting the median. The baseline predicts the mean, the
    constant with the least squared error."""
    squared_after_mean = use_formula(0.25, lambda errors: abs(np.mean(errors)))
    """Your result is the absolute value of the mean error, in which positive and negative errors
    cancel. Square each error before averaging."""
