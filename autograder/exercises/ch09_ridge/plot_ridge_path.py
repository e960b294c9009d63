"""Exercise: plot the ridge coefficients against the penalty."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right
from autograder.core.exercise import Measurements
from autograder.core.mistakes import derive, map_result
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


def _set_x_data(x: Array, **properties: str) -> None:
    for line in get_axes(**properties).lines:
        line.set_xdata(x)


class PlotRidgePath(DrawingExercise):
    id = "plot_ridge_path"
    title = "Draw the ridge path"
    section = "9.4"
    level = 2
    statement = """
        Write `plot_ridge_path(X, y, penalties)`. Fit `ridge` once for each of the `penalties`,
        which are positive and in ascending order. On one set of axes, draw a line for each
        weight, with the penalty along the x axis and the weight along the y axis. `X` holds the
        column of ones; leave the intercept out of the plot. Make the x axis logarithmic, but not
        the y axis, since a weight can be negative. Label both axes. A legend and guide lines are
        optional.
    """
    hints = (
        "Collect the thetas in an array with one row for each penalty. Each column is a line.",
        "`ax.plot(x, matrix)` draws a line for each column of the matrix; slice off "
        'column 0. `ax.set_xscale("log")` changes the axis and leaves the numbers alone.',
    )
    explanation = """
        The rows of `thetas` are fits and its columns are parameters, so one call draws every
        line. A logarithmic axis gives the step from 1 to 10 as much room as that from 100 to
        1,000, and its ticks still show the penalties themselves.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[2, 6, 7], penalties=[0.5, 3, 8])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in (6, 3), (8, 4):
            X = solutions.add_bias(draw_numbers(rng, m, n - 1))
            y = (X @ draw_numbers(rng, n)).round(2)
            yield Case(X=X, y=y, penalties=[0.1, 1, 10, 100, 1000])

    def measure(self, actual: Any, case: Case) -> Measurements:
        (axes,) = actual
        # Horizontal and vertical lines are guides.
        lines = [line for line in axes["lines"] if np.ptp(line, axis=0).min() > 1e-9]
        lines.sort(key=lambda line: line[0, 1])
        return {
            "penalties": lines[0][:, 0],
            "weights": np.array([line[:, 1] for line in lines]),
            "the x axis is logarithmic": axes["xscale"] == "log",
            "the y axis can show negative weights": axes["yscale"] != "log",
            "both axes are labelled": bool(axes["xlabel"].strip() and axes["ylabel"].strip()),
        }

    @also_right
    def line_by_line(self, X: Array, y: Array, penalties: Array) -> None:
        import matplotlib.pyplot as plt

        D = np.diag([0] + [1] * (X.shape[1] - 1))
        for j in reversed(range(1, X.shape[1])):
            path = [np.linalg.solve(X.T @ X + p * D, X.T @ y)[j] for p in penalties]
            plt.semilogx(penalties, path, "o-", label=f"theta {j}")
        plt.axhline(0)
        plt.xlabel("lambda")
        plt.ylabel("theta")

    intercepts = derive(lambda X, y, penalties: [solutions.ridge(X, y, p)[0] for p in penalties])

    intercept_drawn = map_result(
        0.75, lambda penalties, intercepts: get_axes().plot(penalties, intercepts)
    )
    """One of your lines is the intercept. It is not penalised, so leave it out."""
    linear_axis = set_axes(0.75, xscale="linear")
    """The x axis is linear, which squeezes all the small penalties against its left end."""
    logarithmic_weights = set_axes(0.75, yscale="log")
    """The y axis is logarithmic, so it hides every negative weight. Only the penalty needs such an
    axis."""
    unlabelled = set_axes(0.75, xlabel="")
    """An axis has no label. Label both axes."""
    logarithms_plotted = map_result(
        0.5, lambda penalties: _set_x_data(np.log10(penalties), xscale="linear")
    )
    """You plot the logarithms of the penalties. Plot the penalties themselves, and make the axis
    logarithmic, so that a reader can read them off the ticks."""
    penalties_not_plotted = map_result(
        0.5, lambda penalties: _set_x_data(np.arange(len(penalties)))
    )
    """Your x values are 0, 1, 2 and so on, which `plot` supplies when it is given only y values.
    Give it the penalties too."""
