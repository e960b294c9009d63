"""Exercise: draw a scatter plot of one feature against the target."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right, map_arguments, use_formula
from autograder.core.exercise import Measurements
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array, draw_numbers


class PlotFeature(DrawingExercise):
    id = "plot_feature"
    title = "Plot one feature"
    section = "1.5"
    statement = """
        Write `plot_feature(X, y, j, label)`, which draws one scatter plot with matplotlib. `X` has
        shape (m, n) and `y`, the times, has shape (m,). Each trip is a point, with column `j` of
        `X` (counted from 0) on the horizontal axis and its time on the vertical axis. No line joins
        the points.

        Label the horizontal axis with the text in `label`, and the vertical axis `time (min)`. You
        need not return anything.
    """
    hints = (
        "Slice column `j` out of `X` first. It should have the same shape as `y`.",
        "`plt.scatter` takes the horizontal values first. `plt.xlabel` and `plt.ylabel` set "
        "the labels.",
    )
    explanation = """
        The `plt` functions draw on the current axes, and make them if there are none, so
        `plt.subplots` is optional. `plt.plot(x, y)` with no marker would join the trips in the
        order of the file, which has no meaning here.
    """
    example = Case(X=[[2, 4], [5, 0], [1, 3]], y=[16, 23, 12], j=1, label="floors")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, j, label in ((4, 1, "weight (kg)"), (6, 2, "distance (km)")):
            X = np.abs(draw_numbers(rng, m, 3)) + 3 * rng.permutation(m)[:, None]
            yield Case(X=X.round(2), y=rng.uniform(20, 50, m).round(1), j=j, label=label)

    def measure(self, actual: Any, case: Case) -> Measurements:
        (axes,) = actual
        is_joined = any(len(line) == len(case["y"]) for line in axes["lines"])
        points = axes["points"] if len(axes["points"]) else np.vstack(axes["lines"])
        return {
            "points": np.unique(points, axis=0),
            "the points stand apart, with no line between them": not is_joined,
            "the horizontal axis has the given label": case["label"] in axes["xlabel"],
            "the vertical axis gives the time in min": "min" in axes["ylabel"].lower(),
        }

    @also_right
    def markers_on_new_axes(self, X: Array, y: Array, j: int, label: str) -> object:
        import matplotlib.pyplot as plt

        _, ax = plt.subplots()
        ax.plot(X[:, [j]], y, "rx")
        ax.set(xlabel=label, ylabel="Time (minutes)")
        ax.grid(True)
        return ax

    axes_swapped = map_arguments(0.5, X=lambda y: y[:, None], y=lambda X, j: X[:, j], j=lambda: 0)
    """The time is on the horizontal axis, and the feature on the vertical axis. The horizontal
    values come first in the call."""
    always_first_column = map_arguments(0.5, j=lambda: 0)
    """You always draw column 0. The argument `j` says which column to plot."""
    counted_from_one = map_arguments(0.5, j=lambda j: j - 1)
    """You draw the column to the left of column `j`, which already counts from 0."""
    against_row_number = map_arguments(0.25, X=lambda y: np.arange(len(y))[:, None], j=lambda: 0)
    """The times are drawn against their row numbers. Give matplotlib the feature as well."""
    label_not_used = map_arguments(0.5, label=lambda: "")
    """The horizontal axis does not show the text that was passed in. Tip: Label it with the
    variable `label`, without quotation marks."""
    points_joined = use_formula(
        0.5, lambda X, y, j, label: get_axes(xlabel=label, ylabel="time (min)").plot(X[:, j], y)
    )
    """A line joins the points. `plot` draws one unless its format has only a marker, and `scatter`
    never does."""
    time_not_labelled = set_axes(0.75, ylabel="")
    """The vertical axis does not say `time (min)`. Tip: A label needs its unit, and must be set on
    the axes that you drew on."""
    sizes_differ = use_formula(0.25, lambda X, y: get_axes().scatter(X, y))
    """`scatter` needs one horizontal value for each time. Tip: Give it column `j` alone, rather
    than a row or the whole of X."""
