"""Exercise: vectorize the bias-variance decomposition."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class BiasVariance(Exercise):
    id = "bias_variance"
    title = "Compute the bias and the variance"
    section = "10.5"
    kind = "vectorise"
    level = 2
    statement = """
        `predictions` has shape (s, k): each of s fits, one to a row, has predicted the same k
        points. `truth`, shape (k,), holds the true values there.
        `bias_variance(predictions, truth)` returns two numbers: the squared bias and the variance
        of the fits (dividing by s), each computed point by point and then averaged over the k
        points.

        This version is right, but it loops. Rewrite it with no loop or comprehension.
    """
    starter = """
        s, k = predictions.shape
        squared_bias = variance = 0.0
        for point in range(k):
            average = sum(predictions[:, point]) / s
            squared_bias += (average - truth[point]) ** 2 / k
            for value in predictions[:, point]:
                variance += (value - average) ** 2 / s / k
        return squared_bias, variance
    """
    hints = (
        "The loop's `average` is the mean of one column. Which `axis` gives all k of them at once?",
        "`mean` and `var` with `axis=0` both leave one number for each point. Square each bias "
        "before you average over the points.",
    )
    explanation = """
        `axis=0` runs down the columns, across the fits, and leaves one number for each point. The
        bias is squared before it is averaged: a curve that is too high here and too low there is
        wrong in both places. The variance does not depend on `truth`.
    """
    example = Case(predictions=[[1, 4], [2, 7], [6, 7]], truth=[2, 9])
    returns = ("squared bias", "variance")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for s, k in (3, 2), (4, 4), (3, 6), (2, 300):
            yield Case(predictions=draw_numbers(rng, s, k), truth=draw_numbers(rng, k))

    @also_right
    def by_subtraction(self, predictions: Array, truth: Array) -> object:
        errors = predictions - truth
        squared_bias = np.mean(np.mean(errors, axis=0) ** 2)
        return [squared_bias, np.mean(errors**2) - squared_bias]

    errors = derive(lambda predictions, truth: predictions - truth)

    sample_variance = map_result(
        0,
        variance=lambda variance, predictions: variance * len(predictions) / (len(predictions) - 1),
    )
    """Your variance divides by s - 1. Divide by s, so that the two parts add up to the mean squared
    error."""
    variance_of_everything = map_result(0, variance=lambda predictions: predictions.var())
    """Your variance is that of the whole matrix, so it includes the variation along each curve.
    Compute it at each point, with an `axis`, and average afterwards."""
    variance_along_each_fit = map_result(
        0, variance=lambda predictions: predictions.var(axis=1).mean()
    )
    """Your variance runs along each row, which measures how much one curve rises and falls. It
    should run down each column, from fit to fit."""
    deviation_for_variance = map_result(
        0, variance=lambda predictions: predictions.std(axis=0).mean()
    )
    """You average standard deviations. The variance is the square of the standard deviation."""
    squared_after_averaging = map_result(0, squared_bias=lambda errors: errors.mean() ** 2)
    """The bias is averaged over the points before it is squared, so positive and negative biases
    cancel. Square it at each point first."""
    bias_not_squared = map_result(0, squared_bias=lambda errors: errors.mean())
    """The bias is never squared, so positive and negative biases cancel."""
    whole_error_for_bias = map_result(
        0, squared_bias=lambda squared_bias, variance: squared_bias + variance
    )
    """Your first number is the whole mean squared error. The bias is the error of the average fit:
    average the fits before you square."""
    points_not_averaged = use_formula(
        0, lambda errors: (errors.mean(axis=0) ** 2, errors.var(axis=0))
    )
    """You return a number for each point. Average each result over the points."""
