"""Exercise: debug predictions on new rows that need the training set's scaling."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Function, Mistake, map_arguments, use_formula
from autograder.exercises.ch05_many_features.shared import generate_scaled_models
from autograder.exercises.samples import Array, draw_features, prepend_ones


def _use_scaling(credit: float, scale: Function) -> Mistake:
    """Declare a mistake that predicts from the features that `scale` returns."""
    return use_formula(credit, lambda Z, theta: prepend_ones(Z) @ theta, Z=scale)


class PredictNew(Exercise):
    id = "predict_new"
    title = "Predict with a scaled model"
    section = "5.3"
    kind = "debug"
    statement = """
        This function raises no error, but predicts absurd delivery times. Fix it.

        `theta`, shape (n + 1,), was fitted on standardised features, with the intercept first.
        `mean` and `std`, shape (n,), are what `standardize` returned for the training set. `X_new`,
        shape (m, n), holds new rows in the original units, without ones. Return the m predictions,
        shape (m,).
    """
    starter = """
        return predict(add_bias(X_new), theta)
    """
    hints = (
        "Two of the arguments are never used. What units does `theta` expect its inputs in?",
        "Apply to the new rows the same transformation as to the training set, with the "
        "same numbers.",
    )
    explanation = """
        The scaling is part of the model, so every row must pass through it, with the mean and
        standard deviation of the training set. Calling `standardize(X_new)` would be another bug: a
        trip's prediction would depend on which other trips arrived with it.
    """
    example = Case(X_new=[[8], [12]], theta=[26, 9], mean=[6], std=[2])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, model in zip((3, 4, 6, 4), generate_scaled_models(rng), strict=True):
            yield Case(X_new=draw_features(rng, m, len(model["mean"])), **model)

    @also_right
    def without_ones(self, X_new: Array, theta: Array, mean: Array, std: Array) -> object:
        return [theta[0] + sum((row - mean) * theta[1:] / std) for row in X_new]

    new_input_not_scaled = _use_scaling(0, lambda X_new: X_new)
    """The new rows are not scaled. Theta was fitted on standardised features, so it reads 4,000
    grams as 4,000 standard deviations. The new rows need the same scaling as the training set."""
    scaled_afresh = map_arguments(
        0, mean=lambda X_new: X_new.mean(axis=0), std=lambda X_new: X_new.std(axis=0)
    )
    """The new rows are scaled by their own mean and standard deviation, which change from batch to
    batch. Theta was fitted on the training scale: use the `mean` and `std` passed in."""
    not_centred = map_arguments(0, mean=lambda mean: 0 * mean)
    """The training mean is not subtracted from the new rows. Standardisation both subtracts and
    divides."""
    not_divided = map_arguments(0, std=lambda std: np.ones_like(std))
    """The new rows are not divided by the training standard deviation. Standardisation both
    subtracts and divides."""
    missing_brackets = _use_scaling(0, lambda X_new, mean, std: X_new - mean / std)
    """Only the mean is divided by the standard deviation. Division comes before subtraction, so
    look for missing parentheses."""
    scaling_undone = _use_scaling(0, lambda X_new, mean, std: X_new * std + mean)
    """The new rows are multiplied by the standard deviation, and the mean is added. That turns
    standardised values into raw ones, but these rows need the inverse transformation."""
    intercept_left_out = map_arguments(0, theta=lambda theta: np.r_[0, theta[1:]])
    """Every prediction differs from the expected one by the intercept, the first entry of theta.
    Centring the features does not remove it: it is the prediction for the average trip."""
    ones_scaled = use_formula(
        0, lambda X_new, theta, mean, std: (prepend_ones(X_new) - mean) / std @ theta
    )
    """The column of ones is scaled with the features, but `mean` and `std` have no entry for it.
    Scale first, and add the ones afterwards."""
