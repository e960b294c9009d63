"""Exercise: convert standardized coefficients to the original units."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.ch05_many_features.shared import generate_scaled_models
from autograder.exercises.samples import Array


class OriginalUnits(Exercise):
    id = "original_units"
    title = "Coefficients in the original units"
    section = "5.3"
    level = 2
    statement = """
        Write `original_units(theta, mean, std)`. It takes a `theta` that was fitted on
        standardised features, and returns the theta that makes the same predictions from raw
        features.

        Both thetas have shape (n + 1,), with the intercept first. `mean` and `std` have shape
        (n,) and describe the raw features. The target was never scaled. Return a new array.
    """
    hints = (
        "Expand $\\theta_0 + \\theta_1 (x - \\mu) / \\sigma$. What is the coefficient of $x$?",
        "Each coefficient is divided by its standard deviation. Every term without $x$ "
        "joins the intercept.",
        "Subtract one term from the intercept for each feature: its new coefficient times "
        "its mean.",
    )
    explanation = r"""
        Each term $\theta_j (x_j - \mu_j) / \sigma_j$ splits into a coefficient $\theta_j /
        \sigma_j$ times $x_j$, and a constant: minus that coefficient times $\mu_j$. The dot product
        adds up the n constants, which all belong to the intercept.
    """
    example = Case(theta=[26, 9], mean=[6], std=[3])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for model in generate_scaled_models(rng):
            yield Case(**model)

    @also_right
    def from_predictions(self, theta: Array, mean: Array, std: Array) -> object:
        at_zero = theta[0] - mean / std @ theta[1:]
        at_ones = theta[0] + (np.eye(len(mean)) - mean) / std @ theta[1:]
        return [at_zero, *(at_ones - at_zero)]

    slopes = derive(lambda theta, std: theta[1:] / std)

    intercept_kept = map_result(0.5, lambda result, theta: np.r_[theta[0], result[1:]])
    """The intercept is unchanged. It was the prediction at the mean of the features, and must
    become the prediction where they are all 0."""
    multiplied_by_deviation = map_arguments(0.25, std=lambda std: 1 / std)
    """The coefficients are multiplied by the standard deviations. If one standard deviation is 3
    km, then 9 minutes per standard deviation is fewer minutes per kilometre, not more."""
    shift_added = map_arguments(0.5, mean=lambda mean: -mean)
    """The correction to the intercept has the wrong sign. The means are subtracted from the
    features: follow that minus sign as you expand the hypothesis."""
    shift_from_old_slopes = map_arguments(0.5, mean=lambda mean, std: mean * std)
    """The intercept is shifted by the old coefficients times the means. Those coefficients are per
    standard deviation and the means are in raw units, so the shift needs the converted
    coefficients."""
    slopes_alone = map_result(0.25, lambda result: result[1:])
    """You return the n coefficients without the intercept, which belongs in front of them."""
    slopes_kept = map_result(0.5, lambda result, theta: np.r_[result[0], theta[1:]])
    """The coefficients that you return are unchanged. They are still per standard deviation, and
    must be per original unit."""
    slopes_treated_as_data = use_formula(
        0, lambda theta, mean, std: np.r_[theta[0], theta[1:] * std + mean]
    )
    """The coefficients are multiplied by the standard deviations, and the means are added. That
    converts a standardised feature, but not a coefficient. Substitute the definition of z into the
    hypothesis, and expand it."""
    shifts_not_summed = use_formula(
        0.5, lambda theta, mean, slopes: np.r_[theta[0] - slopes * mean, slopes]
    )
    """You have one intercept for each feature. There is only one intercept, and the shifts of all
    the features are added up in it."""
