"""Exercise: plot a line over a scatter plot of the data."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right, map_arguments, map_result
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array, draw_numbers


def _draw_figure(x: Array, y: Array, line: tuple[Array, ...]) -> None:
    axes = get_axes(xlabel="x", ylabel="y")
    axes.scatter(x, y)
    axes.plot(*line)


def _draw_line(credit: float, line: Function) -> Mistake:
    """Declare a mistake that draws the right points, and passes the tuple `line` to `plot`."""
    return use_formula(credit, _draw_figure, line=line)


class PlotHypothesis(DrawingExercise):
    id = "plot_hypothesis"
    title = "Plot a line over the data"
    section = "2.2"
    level = 2
    statement = r"""
        Write `plot_hypothesis(x, y, theta)`. The distances `x` and the times `y` have shape (m,),
        in no particular order, and `theta` holds the intercept and then the slope.

        On one set of matplotlib axes, draw the trips as separate points, and the line
        $h_\theta(x) = \theta_0 + \theta_1 x$ from the shortest trip to the longest, or further.
        Give both axes a label. You need not return anything.
    """
    hints = (
        "Make two calls: one for the points, and one for the line.",
        "A straight line needs only its two ends. Take the smallest and the largest x, "
        "and compute the hypothesis at each.",
    )
    explanation = """
        `plt.plot` joins the points that it is given, so two are enough for a straight line. Their
        vertical coordinates come from `theta` and never from `y`: the points show what happened,
        and the line shows what the model says.
    """
    example = Case(x=[2, 5, 1], y=[15, 21, 12], theta=[8, 3])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Larger x values than the chapter's, so that a line with hard-coded ends is too short.
        for order in ([1, 3, 0, 2], [2, 0, 5, 1, 4, 3]):
            x = (7 * np.array(order) + rng.uniform(1, 3, len(order))).round(1)
            y = (20 + 2 * x + 3 * (-1) ** np.array(order) + draw_numbers(rng, len(x)) / 2).round(1)
            yield Case(x=x, y=y, theta=rng.uniform([5, 2], [10, 4]).round(2))

    def measure(self, actual: Any, case: Case) -> Measurements:
        first_axes, *other_axes = actual
        points = np.vstack([axes["points"] for axes in actual])
        x, data_points = case["x"], np.column_stack([case["x"], case["y"]])
        # Of the lines drawn, the hypothesis is the one nearest to theta. Others may be guides.
        fits = [
            (np.polyfit(line[:, 0], line[:, 1], 1)[::-1], line[:, 0])
            for axes in actual
            for line in axes["lines"]
            if np.ptp(line[:, 0]) > 0
        ]
        theta, line_x = min(
            fits, key=lambda fit: np.abs(fit[0] - case["theta"]).sum(), default=(np.zeros(2), x[:1])
        )
        return {
            "intercept and slope of the line": theta,
            "the line reaches from the shortest trip to the longest": bool(
                line_x.min() <= x.min() + 1e-6 and line_x.max() >= x.max() - 1e-6
            ),
            "every trip is a point": all(
                np.isclose(points, point).all(axis=1).any() for point in data_points
            ),
            "the points stand apart, with no line between them": not any(
                np.array_equal(np.unique(line, axis=0), np.unique(data_points, axis=0))
                for axes in actual
                for line in axes["lines"]
            ),
            "both axes have a label": bool(first_axes["xlabel"] and first_axes["ylabel"]),
            "the points and the line share one set of axes": not other_axes,
        }

    @also_right
    def with_axline(self, x: Array, y: Array, theta: Array) -> object:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots()
        ax.plot(x, y, "rx")
        ax.axline((0, theta[0]), slope=theta[1])
        return ax.set(xlabel="x", ylabel="y")

    @also_right
    def with_guide_lines(self, x: Array, y: Array, theta: Array) -> object:
        import matplotlib.pyplot as plt

        plt.axhline(0)
        plt.plot(x, theta[0] + theta[1] * x, "o-")
        plt.vlines(x, y, theta[0] + theta[1] * x)
        plt.scatter(x, y)
        return plt.gca().set(xlabel="km", ylabel="minutes")

    h = derive(lambda x, theta: theta[0] + theta[1] * x)

    parameters_swapped = map_arguments(0.5, theta=lambda theta: theta[::-1])
    """The intercept and the slope are swapped. `theta[0]` is the intercept."""
    intercept_left_out = map_arguments(0.5, theta=lambda theta: theta * [0, 1])
    """Your line passes through the origin. Add the intercept to every prediction."""
    line_from_the_data = map_arguments(0.25, theta=lambda x, y: np.polyfit(x, y, 1)[::-1])
    """Your line follows the actual times. Its values must come from `theta`, however badly that
    fits."""
    trips_not_shown = map_arguments(0.5, y=lambda h: h)
    """The trips are not marked at their distances and actual times. Draw `y` against `x` as
    separate points, on the same axes as the line."""
    line_too_short = _draw_line(0.75, lambda x, h: (x[[0, -1]], h[[0, -1]]))
    """The line is right, but stops short of some trips. It must reach the smallest and the largest
    x. Tip: These need not be the first and the last, and `np.arange` excludes its end."""
    label_missing = set_axes(0.75, xlabel="")
    """An axis has no label. Name the quantity on each axis, with its unit."""
    no_line = _draw_line(0.25, lambda: ())
    """There is no line across the trips. Tip: `scatter`, or `plot` with only a marker in its
    format, draws separate points."""
    ends_typed_in = _draw_line(0.75, lambda theta: ([0, 12], [theta[0], theta[0] + 12 * theta[1]]))
    """The line is right, but it does not reach the longest trips of every data set. Tip: Take its
    ends from `x`, rather than typing them in."""
    against_row_number = _draw_line(0.25, lambda h: (h,))
    """The predictions are drawn against their row numbers. Give `plot` the distances as well as the
    predictions."""
    sorted_apart = _draw_line(0.5, lambda x, h: (np.sort(x), h))
    """The line zigzags, because its distances are sorted and its predictions are not. Compute the
    predictions from the same distances that you draw."""
    points_joined = map_result(0.5, lambda x, y: get_axes().plot(x, y))
    """A line joins the points. `plot` draws one unless its format has only a marker, and `scatter`
    never does."""
