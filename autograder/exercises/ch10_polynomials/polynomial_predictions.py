"""Exercise: fit a polynomial on a standardized feature and predict."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.exercise import Answer, Measurements
from autograder.core.mistakes import Mistake, derive, map_arguments, use_formula
from autograder.exercises.ch10_polynomials.shared import draw_noisy_sine, match_scale
from autograder.exercises.samples import Array


def _build_powers(points: Array, x: Array, degree: int) -> Array:
    """Return the powers 0 to `degree` of `points`, standardized as the training `x` is."""
    return np.vander((points - x.mean()) / x.std(), degree + 1, increasing=True)


def _use_columns(credit: float, columns: slice) -> Mistake:
    """Declare a mistake that fits and predicts with only these `columns` of the powers."""
    return use_formula(
        credit, lambda X, y, X_new: X_new[:, columns] @ np.linalg.lstsq(X[:, columns], y)[0]
    )


class PolynomialPredictions(Exercise):
    id = "polynomial_predictions"
    title = "Scale, fit, predict"
    section = "10.3"
    level = 2
    points = 3
    statement = """
        Write `polynomial_predictions(x, y, x_new, degree)`. Fit a polynomial of that degree, with
        an intercept, to `x` and `y` by least squares, and return its values at `x_new`. `x` and
        `y` have shape (m,), with m above `degree`; `x_new` and the result have shape (k,).

        It must stay accurate when x lies far from zero, as between 100,000 and 100,006, so
        standardise x before you take its powers. You may call your earlier functions;
        scikit-learn, `np.polyfit` and `np.polynomial` are off limits.
    """
    hints = (
        "The steps are: standardise, take powers, add the ones, solve. `x_new` goes through the "
        "first three as well.",
        "Compute one mean and one standard deviation, from `x`, and use them for both `x` "
        "and `x_new`.",
    )
    explanation = """
        Theta belongs to the powers of one particular z, so the new points must be scaled with the
        training mean and standard deviation. The order matters too: once the powers of a large x
        have been rounded to 16 digits, no later scaling can recover the lost precision.
    """
    example = Case(x=[1, 2, 3], y=[3, 6, 11], x_new=[0, 5], degree=2)
    off_limits = ("sklearn", "numpy.polyfit", "numpy.polynomial")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, k, degree in (7, 3, 4), (9, 9, 5), (12, 5, 4):
            x, y = draw_noisy_sine(rng, m)
            x_new = (np.linspace(1, 4, k) + rng.uniform(0, 0.3, k)).round(2)
            yield Case(x=x, y=y, x_new=x_new, degree=degree)

    @staticmethod
    def observe(answer: Answer, x: Array, y: Array, x_new: Array, degree: int) -> Any:
        shifted, shifted_new = x + 1e5, x_new + 1e5
        predictions = answer(x, y, x_new, degree)
        try:
            return predictions, answer(shifted, y, shifted_new, degree)
        except np.linalg.LinAlgError:
            return predictions, np.nan

    def measure(self, actual: Any, case: Case) -> Measurements:
        predictions, shifted_predictions = actual
        expected = self.answer(*case.arguments.values())
        # At a low degree, whether unscaled powers stay accurate depends on the solver.
        tested = np.ravel(shifted_predictions if case["degree"] >= 4 else predictions)
        is_accurate = tested.shape == expected.shape and np.allclose(
            tested, expected, rtol=1e-5, atol=1e-5
        )
        return {"predictions": predictions, "it is accurate far from zero": bool(is_accurate)}

    @also_right
    def with_min_max_scaling(self, x: Array, y: Array, x_new: Array, degree: int) -> object:
        midpoint, half_range = (x.max() + x.min()) / 2, np.ptp(x) / 2
        X = np.vander((x - midpoint) / half_range, degree + 1)
        return np.polyval(np.linalg.inv(X.T @ X) @ X.T @ y, (x_new - midpoint) / half_range)

    X = derive(lambda x, degree: _build_powers(x, x, degree))
    X_new = derive(lambda x, x_new, degree: _build_powers(x_new, x, degree))

    raw_powers = use_formula(
        0.5,
        lambda x, y, x_new, degree: (
            np.vander(x_new, degree + 1) @ np.linalg.lstsq(np.vander(x, degree + 1), y)[0]
        ),
    )
    """Your curve is right near zero, but inaccurate when x is large. Subtract the mean from x and
    divide by the standard deviation before taking the powers, not afterwards."""
    new_points_scaled_alone = map_arguments(0.25, x_new=lambda x, x_new: match_scale(x_new, x))
    """`x_new` is standardised with its own mean and standard deviation. Use those of `x`, with
    which the model was fitted."""
    new_points_not_scaled = map_arguments(0.25, x_new=lambda x, x_new: x_new * x.std() + x.mean())
    """The fit uses the standardised x, but `x_new` is not scaled. Tip: If you do scale it, check
    that its mean and standard deviation are not taken from an x that was already standardised."""
    training_points_predicted = map_arguments(0.25, x_new=lambda x: x)
    """You return the curve's values at `x`. Return those at `x_new`."""
    degree_too_low = _use_columns(0.5, np.s_[:-1])
    """Your polynomial stops one power short. It should have degree + 1 parameters."""
    no_intercept = _use_columns(0.25, np.s_[1:])
    """Your curve has no intercept. `polynomial_features` does not add the column of ones."""
    theta_returned = use_formula(0.25, lambda X, y: np.linalg.lstsq(X, y)[0])
    """You return theta. One step is left: use it to predict at `x_new`."""
