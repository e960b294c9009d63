"""Exercise: plot the residuals against the predictions."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import derive, map_arguments, map_result
from autograder.exercises.ch07_measuring.shared import PREDICTION_EXAMPLE, generate_prediction_cases
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array


def _has_zero_line(axes: Any) -> bool:
    return any(np.allclose(np.asarray(line)[:, 1], 0) for line in axes["lines"])


class PlotResiduals(DrawingExercise):
    id = "plot_residuals"
    title = "Draw a residual plot"
    section = "7.6"
    statement = """
        Write `plot_residuals(y_true, y_pred)`, which draws a residual plot with matplotlib. Both
        arguments have shape (m,), and you need not return anything.

        Draw one point for each row, with the prediction on the horizontal axis and the residual
        (target minus prediction) on the vertical axis. Add a horizontal line at 0, and label both
        axes, in any words.
    """
    hints = (
        "It is a scatter plot. A trip that took longer than predicted lies above the line.",
        "`plt.axhline(0)` draws a horizontal line across the whole plot.",
    )
    explanation = """
        The predictions go on the horizontal axis because there is one per example, however many
        features there are. The targets would mislead: each contains its own residual, so even a
        correct model would show a trend.
    """
    example = PREDICTION_EXAMPLE

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        return generate_prediction_cases(rng, 5, 8)

    def measure(self, actual: Any, case: Case) -> Measurements:
        axes = max(
            actual[::-1], key=lambda panel: (len(panel["points"]) > 0, _has_zero_line(panel))
        )
        points = np.reshape(axes["points"], (-1, 2))
        return {
            "the points": points[np.lexsort(points.T[::-1])],
            "there is a level line at 0": _has_zero_line(axes),
            "both axes are labelled": bool(axes["xlabel"] and axes["ylabel"]),
        }

    @also_right
    def with_markers(self, y_true: Array, y_pred: Array) -> object:
        import matplotlib.pyplot as plt

        plt.plot(y_pred[::-1], (y_true - y_pred)[::-1], "x")
        plt.hlines(0, min(y_pred), max(y_pred))
        plt.xlabel("fitted")
        plt.ylabel("left over")
        return plt.gcf()

    @also_right
    def beside_a_histogram(self, y_true: Array, y_pred: Array) -> None:
        import matplotlib.pyplot as plt

        _, (left, right) = plt.subplots(1, 2)
        left.scatter(y_pred, y_true - y_pred)
        left.axhline(0)
        left.set(xlabel="prediction", ylabel="residual")
        right.hist(y_true - y_pred)

    residuals = derive(lambda y_true, y_pred: y_true - y_pred)

    errors_for_residuals = map_arguments(0.5, y_true=lambda y_pred, residuals: y_pred - residuals)
    """The plot is upside down. A residual is the target minus the prediction, so that a slow trip
    lies above the line."""
    targets_across = map_arguments(
        0.5, y_true=lambda y_true, y_pred: 2 * y_true - y_pred, y_pred=lambda y_true: y_true
    )
    """The targets are on the horizontal axis. Each contains its own residual, so even a correct
    model would show a trend: put the predictions there."""
    targets_up = map_arguments(0.25, y_true=lambda y_true, y_pred: y_true + y_pred)
    """The targets are on the vertical axis. It must show the residuals: target minus prediction."""
    signs_dropped = map_arguments(0.5, y_true=lambda y_pred, residuals: y_pred + abs(residuals))
    """You plot the absolute values of the residuals. Keep their signs: a curve appears as runs of
    points above and below the line."""
    axes_swapped = map_arguments(0.5, y_pred=lambda residuals: residuals)
    """The residuals are on the horizontal axis and the predictions on the vertical one. Swap
    them."""

    @mistake(credit=0.5)
    def row_numbers_across(self, y_true: Array, y_pred: Array) -> object:
        """The horizontal axis shows the row indices. Put the predictions there."""
        rows = np.arange(len(y_true))
        return self.answer(rows + y_true - y_pred, rows)

    no_points = map_result(0.5, lambda: get_axes().collections[0].remove())
    """No points are drawn. Without a marker, `plot` only joins them with a line, which suggests an
    order that the rows do not have: use a scatter plot."""
    no_zero_line = map_result(0.75, lambda: get_axes().lines[0].remove())
    """There is no horizontal line at 0 to separate positive from negative residuals. Note that
    `axhline` draws a horizontal line, and `axvline` a vertical one."""
    axes_unlabelled = set_axes(0.75, xlabel="", ylabel="")
    """An axis has no label, so a reader cannot tell what it shows. Label both."""
