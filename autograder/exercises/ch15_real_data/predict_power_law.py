"""Exercise: fit a line on a log-log scale, and predict in the original units."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array


def _predict_line(x: Array, y: Array, x_new: Array) -> Array:
    """Return the values at `x_new` of the least-squares line of `y` on `x`."""
    return np.asarray(np.polyval(np.polyfit(x, y, 1), x_new))


class PredictPowerLaw(Exercise):
    id = "predict_power_law"
    title = "Fit on a log scale"
    section = "15.5"
    level = 2
    statement = """
        Write `predict_power_law(x_train, y_train, x_new)`. Fit a least-squares line, with an
        intercept, to the logarithm of `y_train` against the logarithm of `x_train`. Return its
        predictions for `x_new` **in the original units of y**, with no correction for the mean.

        All three arguments are 1-D arrays of positive numbers. You may call `add_bias` and
        `least_squares`.
    """
    hints = (
        "The line's input is log x and its output is log y, for new examples too.",
        "`np.log` is the natural logarithm, and `np.exp` is its inverse. Apply the inverse to the "
        "whole prediction, intercept included.",
    )
    explanation = """
        The model is linear in its parameters, so least squares fits it unchanged. Only the data is
        transformed. Any base of logarithm gives the same predictions, provided that the inverse
        uses that base too.
    """
    example = Case(x_train=[1, 4, 16], y_train=[3, 6, 12], x_new=[9, 25])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, new_count, exponent in ((4, 2, 0.7), (5, 5, 1.6), (9, 3, -0.8)):
            x = rng.permutation(np.geomspace(1.5, 20, m) * rng.uniform(0.9, 1.1, m)).round(2)
            y = (rng.uniform(5, 9) * x**exponent * rng.lognormal(0, 0.2, m)).round(2)
            yield Case(x_train=x, y_train=y, x_new=rng.uniform(2, 25, new_count).round(1))

    @also_right
    def in_base_ten(self, x_train: Array, y_train: Array, x_new: Array) -> object:
        exponent, intercept = np.polyfit(np.log10(x_train), np.log10(y_train), 1)
        return 10**intercept * x_new**exponent

    theta = derive(lambda x_train, y_train: np.polyfit(np.log(x_train), np.log(y_train), 1)[::-1])

    log_returned = map_result(0.5, lambda result: np.log(result))
    """Your results are the logarithms of the predictions. Convert them back to the units of y."""
    new_not_logged = map_arguments(0.5, x_new=lambda x_new: np.exp(x_new))
    """Your line is fitted to log x, but evaluated at `x_new` itself. New examples need the same
    transform as the training set."""
    feature_not_logged = map_arguments(
        0.25, x_train=lambda x_train: np.exp(x_train), x_new=lambda x_new: np.exp(x_new)
    )
    """Your predictions come from a line of log y against x, which is exponential growth or decay. A
    power law needs the logarithm of x too."""
    target_not_logged = use_formula(
        0.25, lambda x_train, y_train, x_new: _predict_line(np.log(x_train), y_train, np.log(x_new))
    )
    """Your predictions come from a line of y against log x. A power law needs the logarithm of y
    too."""
    no_logarithms = use_formula(
        0, lambda x_train, y_train, x_new: _predict_line(x_train, y_train, x_new)
    )
    """Your predictions come from a line of y against x. Take the logarithm of both before the
    fit."""
    bases_mixed = map_result(0.5, lambda result: np.exp(np.log10(result)))
    """Your results match a fit with `np.log10` that is inverted with `np.exp`. The logarithm and
    its inverse must have the same base."""
    intercept_not_inverted = use_formula(0.5, lambda theta, x_new: theta[0] * x_new ** theta[1])
    """Your power of x is right, but its factor is the intercept itself. The intercept is the
    logarithm of that factor."""
    terms_added = use_formula(0.5, lambda theta, x_new: np.exp(theta[0]) + x_new ** theta[1])
    """Your result adds the factor to the power of x. The exponential of a sum is a product."""
    no_intercept = use_formula(
        0.25,
        lambda x_new, u, v: x_new ** (u @ v / (u @ u)),
        u=lambda x_train: np.log(x_train),
        v=lambda y_train: np.log(y_train),
    )
    """Your line has no intercept, so it predicts y = 1 at x = 1 for any data. Tip: Check that the
    design matrix has a column of ones."""
