"""Exercise: compute the training and validation RMSE for each polynomial degree."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, Picture, also_right, map_arguments, map_result, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.ch10_polynomials.shared import draw_noisy_sine, match_scale
from autograder.exercises.samples import Array


def _map_errors(credit: float, transform: Function) -> Mistake:
    """Declare a mistake that applies `transform(errors, y)` to the errors of both sets."""

    def transform_both(result: Any, y_train: Array, y_valid: Array) -> object:
        training_errors, validation_errors = result
        return transform(training_errors, y_train), transform(validation_errors, y_valid)

    return map_result(credit, transform_both)


class DegreeErrors(Exercise):
    id = "degree_errors"
    title = "The validation curve"
    section = "10.4"
    kind = "experiment"
    level = 2
    statement = """
        Write `degree_errors(x_train, y_train, x_valid, y_valid, max_degree)`. For each degree
        from 1 to `max_degree`, fit a polynomial with an intercept to the training set. Return two
        arrays of shape (max_degree,), lowest degree first: the RMSE of each fit on the training
        set, and its RMSE on the validation set. All four data arrays are 1-D.

        Before you run it, guess: which of the two arrays can never rise?
    """
    hints = (
        "`polynomial_predictions` does the fitting. Call it twice for each degree.",
        "Its first two arguments are always the training data. The RMSE is the square "
        "root of the mean squared error.",
    )
    explanation = """
        Both errors belong to one curve, fitted to the training set alone. The training error
        cannot rise, because a polynomial of the next degree can reproduce this one by giving its
        new power a weight of zero. The validation error can rise, and does when the model
        overfits.
    """
    example = Case(
        x_train=[0, 1, 2, 3],
        y_train=[0, 1, 8, 12],
        x_valid=[0, 2, 3, 4],
        y_valid=[1, 6, 9, 20],
        max_degree=2,
    )
    returns = ("training errors", "validation errors")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, k, max_degree in (6, 4, 2), (7, 7, 3), (10, 6, 4):
            (x, y), (x_valid, y_valid) = draw_noisy_sine(rng, m), draw_noisy_sine(rng, k)
            yield Case(
                x_train=x, y_train=y, x_valid=x_valid, y_valid=y_valid, max_degree=max_degree
            )

    def picture(self, measurements: Measurements, case: Case) -> Picture:
        errors = np.ravel(measurements["validation errors"])
        return Picture(np.arange(1, len(errors) + 1), errors, "degree", "validation RMSE")

    @also_right
    def with_polyfit(
        self, x_train: Array, y_train: Array, x_valid: Array, y_valid: Array, max_degree: int
    ) -> object:
        fits = [np.polyfit(x_train, y_train, d + 1) for d in range(max_degree)]
        return [
            [np.linalg.norm(np.polyval(fit, x) - y) / len(y) ** 0.5 for fit in fits]
            for x, y in [(x_train, y_train), (x_valid, y_valid)]
        ]

    datasets = derive(
        lambda x_train, y_train, x_valid, y_valid: [(x_train, y_train), (x_valid, y_valid)]
    )
    degrees = derive(lambda max_degree: range(1, max_degree + 1))
    fits = derive(
        lambda x_train, y_train, degrees: [np.polyfit(x_train, y_train, d) for d in degrees]
    )

    no_square_root = _map_errors(0.5, lambda errors, _: errors**2)
    """These are mean squared errors. The RMSE is their square root."""
    absolute_errors = use_formula(
        0.5,
        lambda datasets, fits: tuple(
            [np.mean(abs(np.polyval(fit, x) - y)) for fit in fits] for x, y in datasets
        ),
    )
    """These are mean absolute errors. For the RMSE, square, then average, and take the root
    last."""
    same_degree_throughout = map_result(
        0.25, lambda result, max_degree: tuple(np.full(max_degree, errors[-1]) for errors in result)
    )
    """Every fit has the degree `max_degree`. Each entry needs its own degree."""
    half_kept = _map_errors(0.5, lambda errors, _: errors / np.sqrt(2))
    """Your squared errors are divided by 2m, as in the cost J. The RMSE has no 1/2."""
    not_averaged = _map_errors(0.5, lambda errors, y: errors * np.sqrt(len(y)))
    """The squared errors are added up but not averaged, so the larger set looks worse."""
    refitted_on_validation = use_formula(
        0.25,
        lambda datasets, degrees: tuple(
            [np.std(np.polyval(np.polyfit(x, y, d), x) - y) for d in degrees] for x, y in datasets
        ),
    )
    """The validation error is that of a curve fitted to the validation set. Evaluate the curve that
    was fitted to the training set."""
    validation_scaled_alone = map_arguments(
        0.5, x_valid=lambda x_train, x_valid: match_scale(x_valid, x_train)
    )
    """The validation set is standardised with its own mean and standard deviation. Use those of the
    training set."""
    last_degree_missing = map_arguments(0.5, max_degree=lambda max_degree: max_degree - 1)
    """The highest degree is missing. Tip: `range` stops before its end."""

    @mistake(credit=0.5)
    def starts_at_degree_zero(
        self, x_train: Array, y_train: Array, x_valid: Array, y_valid: Array, max_degree: int
    ) -> object:
        """Your first fit has degree 0: a horizontal line at the mean. Start at degree 1."""
        errors = self.answer(x_train, y_train, x_valid, y_valid, max_degree)
        return tuple(
            np.r_[np.sqrt(np.mean((y - y_train.mean()) ** 2)), later_errors]
            for y, later_errors in zip((y_train, y_valid), errors, strict=True)
        )
