"""Exercise: recover the least-squares line from means, standard deviations and a correlation."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import map_arguments, map_result


class LineFromCorrelation(Exercise):
    id = "line_from_correlation"
    title = "A line from five statistics"
    section = "14.3"
    statement = """
        A report gives no data, only the mean and standard deviation of a feature and of a target,
        and their correlation `r`. Write `line_from_correlation(x_mean, x_std, y_mean, y_std, r)`,
        which returns the least-squares line as an array of shape (2,): the intercept, then the
        slope.
    """
    hints = (
        "Find the slope first. Its unit is the unit of y divided by the unit of x.",
        "Choose the intercept so that the prediction at `x_mean` is `y_mean`.",
    )
    explanation = """
        These five statistics determine the line, so data sets that share them have the same line,
        whatever their shape. The standard deviations may divide by m or by m - 1, provided that
        both do the same, because only their ratio matters.
    """
    example = Case(x_mean=6.0, x_std=4.0, y_mean=26.0, y_std=10.0, r=0.8)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for sign in (1, -1, 1):
            values = rng.uniform([2, 1.5, 20, 4, 0.3], [9, 3, 40, 9, 0.9]).round(2).tolist()
            x_mean, x_std, y_mean, y_std, r = values
            yield Case(x_mean=x_mean, x_std=x_std, y_mean=y_mean, y_std=y_std, r=sign * r)

    @also_right
    def from_the_covariance(
        self, x_mean: float, x_std: float, y_mean: float, y_std: float, r: float
    ) -> object:
        slope = r * x_std * y_std / x_std**2
        return y_mean - x_mean * slope, slope

    ratio_inverted = map_arguments(0.5, x_std=lambda y_std: y_std, y_std=lambda x_std: x_std)
    """The ratio of the standard deviations is inverted. A slope is in units of y per unit of x."""
    correlation_as_slope = map_arguments(0.25, y_std=lambda x_std: x_std)
    """Your slope equals `r`. That is right only when x and y have the same standard deviation."""
    correlation_squared = map_arguments(0.5, r=lambda r: r**2)
    """Your slope is proportional to the square of `r`, so it is never negative. It should be
    proportional to `r`."""
    correlation_missing = map_arguments(0.25, r=lambda: 1.0)
    """This is the line for a correlation of 1. A weaker correlation gives a flatter line."""
    variance_ratio = map_arguments(0.5, x_std=lambda x_std: x_std**2, y_std=lambda y_std: y_std**2)
    """Your slope has the ratio of the variances. It needs the ratio of the standard deviations."""
    mean_as_intercept = map_arguments(0.5, x_mean=lambda: 0.0)
    """Your intercept equals `y_mean`. The line should have that height at `x_mean`, and the
    intercept is its height at 0."""
    intercept_sign = map_arguments(0.5, x_mean=lambda x_mean: -x_mean)
    """Your line has the height `y_mean` at `-x_mean`. Tip: Check the sign in the intercept."""
    slope_first = map_result(0.75, lambda result: result[::-1])
    """The slope comes first in your result. Return the intercept first, as in `theta`."""
