"""Exercise: compute the intercept and slope of the line through two points."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, Picture, also_right
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, map_arguments, map_result, use_formula


def _use_slope(credit: float, slope: Function) -> Mistake:
    """Declare a mistake that returns the line through the first point with this `slope`."""
    return use_formula(
        credit, lambda x1, y1, slope: np.array([y1 - slope * x1, slope]), slope=slope
    )


class LineThrough(Exercise):
    id = "line_through"
    title = "The line through two points"
    section = "2.1"
    statement = """
        Write `line_through(x1, y1, x2, y2)`, which returns the line through the points (x1, y1) and
        (x2, y2) as an array of two numbers: the intercept first, then the slope.

        The arguments are scalars. `x1` and `x2` differ, and either may be the larger. The line may
        slope downwards.
    """
    hints = (
        "Find the slope first: the change in y, divided by the change in x.",
        "The first point lies on the line, so `y1 = intercept + slope * x1`. Solve that for "
        "the intercept.",
    )
    explanation = """
        Both differences run from the first point to the second, so their signs are correct for a
        negative slope and for points in either order. Either point gives the same intercept.
    """
    example = Case(x1=2.0, y1=14.0, x2=10.0, y2=38.0)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for x_sign, y_sign in ((1, 1), (1, -1), (-1, 1), (-1, -1)):
            x1, y1, dx, dy = rng.uniform([5, 20, 1.5, 5], [9, 40, 4, 15]).round(2).tolist()
            yield Case(x1=x1, y1=y1, x2=round(x1 + x_sign * dx, 2), y2=round(y1 + y_sign * dy, 2))

    def picture(self, measurements: Measurements, case: Case) -> Picture:
        intercept, slope = measurements[self.id]
        xs, ys = [case["x1"], case["x2"]], [case["y1"], case["y2"]]
        x_limits = np.array([0, max(xs)])
        return Picture(x_limits, intercept + slope * x_limits, "x", "y", (xs, ys))

    @also_right
    def as_linear_system(self, x1: float, y1: float, x2: float, y2: float) -> object:
        return np.linalg.solve([[1, x1], [1, x2]], [y1, y2])

    @also_right
    def from_the_second_point(self, x1: float, y1: float, x2: float, y2: float) -> object:
        slope = (y1 - y2) / (x1 - x2)
        return y2 - slope * x2, slope

    slope_first = map_result(0.5, lambda result: result[::-1])
    """The slope comes first in your result. In this course the intercept does."""
    run_over_rise = _use_slope(0.25, lambda x1, y1, x2, y2: (x2 - x1) / (y2 - y1))
    """The numerator and denominator of the slope are swapped. It is the change in y for each unit
    of x."""
    differences_disagree = map_arguments(0.25, y2=lambda y1, y2: 2 * y1 - y2)
    """The slope has the wrong sign. Subtract the points in the same order in the numerator and the
    denominator."""
    never_falls = _use_slope(0.25, lambda x1, y1, x2, y2: abs((y2 - y1) / (x2 - x1)))
    """Your slope is never negative. Keep the signs of the two differences."""
    brackets_missing = _use_slope(0.25, lambda x1, y1, x2, y2: y2 - y1 / x2 - x1)
    """In your slope, the division happens before the subtractions. Put parentheses around each
    difference."""
    slope_rounded_down = _use_slope(0.25, lambda x1, y1, x2, y2: (y2 - y1) // (x2 - x1))
    """The slope is rounded down to an integer, as `//` does. Divide with `/`."""
    first_height_as_intercept = map_arguments(0.5, x1=lambda: 0, x2=lambda x1, x2: x2 - x1)
    """Your intercept is y1, the value at x1. The intercept is the value at x = 0."""
    walked_forwards = map_arguments(0.5, x1=lambda x1: -x1, x2=lambda x1, x2: x2 - 2 * x1)
    """For the intercept you add slope times x to y. It must be subtracted, to get the value at x =
    0."""
    points_mixed = map_arguments(0.5, x1=lambda x2: x2, x2=lambda x1, x2: 2 * x2 - x1)
    """Your intercept uses the x of one point and the y of the other. Take both from the same
    point."""
