"""Exercise: measure how rounding theta changes the predictions."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, use_formula
from autograder.exercises.samples import Array
from autograder.reference import solutions


class RoundingError(Exercise):
    id = "rounding_error"
    title = "The effect of rounding the parameters"
    section = "8.5"
    kind = "experiment"
    statement = """
        Write `rounding_error(X, theta, decimals)`. Round every entry of `theta` to `decimals`
        decimal places, as `np.round` does, and return the largest absolute change that this makes
        to the prediction for any row of `X`. `X` has shape (m, n) and holds the column of ones.

        Then try it on the raw parcel features. How many decimals keep every prediction within a
        tenth of a minute?
    """
    hints = (
        "Predict twice: once with theta, and once with a rounded copy of it.",
        "A prediction can move up or down. Take `np.abs` of the changes before `np.max`.",
    )
    explanation = """
        A coefficient's rounding error is multiplied by its feature, so the effect depends on X as
        much as on theta. A feature in the thousands needs three more decimals than a feature near
        1.
    """
    example = Case(X=[[1, 1000], [1, 3000]], theta=[4, 0.004], decimals=2)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, decimals, sign in (3, 2, 1, 1), (4, 3, 2, -1), (5, 3, 0, 1):
            X = solutions.add_bias(rng.integers(10, 900, (m, n - 1)).astype(float))
            remainders = sign * rng.integers(11, 45, n) / 100
            theta = (rng.integers(1, 50, n) + remainders) / 10**decimals
            yield Case(X=X, theta=theta.round(decimals + 2), decimals=decimals)

    @also_right
    def with_one_product(self, X: Array, theta: Array, decimals: int) -> object:
        return max(abs(X @ [value - round(value, decimals) for value in theta]))

    theta_change = derive(lambda theta, decimals: theta.round(decimals) - theta)
    changes = derive(lambda X, theta_change: X @ theta_change)

    only_rises = use_formula(0.5, lambda changes: np.max(changes))
    """The result is the largest signed change, which ignores a prediction that falls. Take absolute
    values first."""
    only_falls = use_formula(0.5, lambda changes: np.max(-changes))
    """The result is the largest signed change, which ignores a prediction that rises. Take absolute
    values first."""
    size_of_highest = use_formula(0.5, lambda changes: abs(np.max(changes)))
    """The result is the absolute value of the largest signed change, which ignores the largest
    fall. Take absolute values before the maximum."""
    size_of_lowest = use_formula(0.5, lambda changes: abs(np.max(-changes)))
    """The result is the absolute value of the largest signed change, which ignores the largest
    rise. Take absolute values before the maximum."""
    whole_numbers = map_arguments(0.5, decimals=lambda: 0)
    """Theta is always rounded to whole numbers. Pass `decimals` on to `np.round`."""
    average_change = use_formula(0.5, lambda changes: np.mean(abs(changes)))
    """This is the average change. Return the largest."""
    predictions_rounded = use_formula(
        0.25, lambda X, theta, decimals: np.max(abs((X @ theta).round(decimals) - X @ theta))
    )
    """The result is the effect of rounding the predictions. Round theta, and then predict with
    it."""
    change_in_theta = use_formula(0.25, lambda theta_change: np.max(abs(theta_change)))
    """This is how far theta moves. Measure how far the predictions move."""
