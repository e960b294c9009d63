"""Exercise: draw a contour plot of the cost."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


def _compute_cost_grid(X: Array, y: Array, intercepts: Array, slopes: Array) -> Array:
    """Return J on the grid, with a row for each of `slopes`."""
    grid = np.stack(np.meshgrid(intercepts, slopes), axis=-1)
    return np.reshape(solutions.many_costs(X, y, grid.reshape(-1, 2)), grid.shape[:2])


def _evaluate_surface(case: Case, points: Array) -> Array:
    """Return the height at `points`, as a quadratic form: an edition may withhold `many_costs`."""
    data = np.column_stack([case["X"], case["y"]])
    vectors = np.insert(points, 2, -1, axis=1)
    return np.asarray(np.einsum("ki,mi,mj,kj->k", vectors, data, data, vectors) / data.shape[0] / 2)


def _draw_contours(credit: float, arguments: Function, method: str = "contour") -> Mistake:
    """Declare a mistake that passes the tuple `arguments` to `method` of labeled axes."""

    def draw(arguments: tuple[Any, ...]) -> None:
        *grid, levels = arguments
        getattr(get_axes(xlabel="intercept", ylabel="slope"), method)(*grid, levels=levels)

    return use_formula(credit, draw, arguments=arguments)


class PlotContours(DrawingExercise):
    id = "plot_contours"
    title = "Plot the contours of the cost"
    section = "3.5"
    level = 2
    statement = """
        Write `plot_contours(X, y, intercepts, slopes, levels)`. Compute $J$ for every pair of an
        intercept and a slope, and draw its contour lines (`contour`, not the filled `contourf`) at
        the values in `levels`. Put the intercept on the horizontal axis and the slope on the
        vertical axis, and label both axes.

        `X` has shape (m, 2) with its column of ones, and `y` has shape (m,). The last three
        arguments are 1-D arrays in increasing order. You may call `cost` or `many_costs`.
    """
    hints = (
        "`plt.contour(x, y, Z, levels=...)` takes two 1-D arrays and a matrix.",
        "The matrix is laid out like the plot: a row for each slope, a column for each intercept.",
    )
    explanation = """
        Matplotlib reads `costs[row][column]` with rows along the vertical axis and columns along
        the horizontal axis, so the outer loop runs over the slopes. On a square grid the other
        order raises no error, and draws plausible but wrong contours. To check a plot, pick a point
        on a contour and compute its cost.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 3]],
        y=[1, 2, 3],
        intercepts=np.linspace(-6, 6, 25),
        slopes=np.linspace(-1, 3, 25),
        levels=[1, 2],
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # On a square grid, a transposed cost matrix is drawn. On the other, it raises.
        for m, slope_count in ((4, 25), (6, 21)):
            x = (np.linspace(0, 2, m) + rng.uniform(0, 0.2, m)).round(2)
            intercept, slope = rng.integers(6, 10), rng.integers(1, 4)
            yield Case(
                X=np.column_stack([np.ones(m), x]),
                y=(intercept + slope * x + draw_numbers(rng, m) / 10).round(2),
                intercepts=intercept + np.linspace(-5, 7, 25),
                slopes=slope + np.linspace(-3, 2, slope_count),
                levels=(np.array([1.5, 4]) + rng.uniform(0, 0.5, 2)).round(2),
            )

    def measure(self, actual: Any, case: Case) -> Measurements:
        axes = next(axes for axes in actual if axes["contours"])
        # Filled contours may lie behind the lines, so the last contour at each level counts.
        points_by_level = {
            float(c["level"]): c["points"] for c in axes["contours"] if len(c["points"])
        }
        costs = []
        for level in case["levels"]:
            level_cost = 0.0
            if level in points_by_level:
                level_cost = float(np.median(_evaluate_surface(case, points_by_level[level])))
            # Contours are straight between grid points, and so only close to their level.
            costs.append(level if abs(level_cost / level - 1) < 0.1 else level_cost)
        levels = {float(contour["level"]) for contour in axes["contours"]}
        return {
            "the levels are those asked for": levels >= set(case["levels"]),
            "J along each contour": np.array(costs),
            "both axes are labelled": bool(axes["xlabel"] and axes["ylabel"]),
        }

    @also_right
    def with_meshgrid_and_labels(
        self, X: Array, y: Array, intercepts: Array, slopes: Array, levels: Array
    ) -> None:
        import matplotlib.pyplot as plt

        intercept_grid, slope_grid = np.meshgrid(intercepts, slopes, indexing="ij")
        errors = intercept_grid[..., None] + slope_grid[..., None] * X[:, 1] - y
        plt.clabel(plt.contour(intercept_grid, slope_grid, np.mean(errors**2, axis=2) / 2, levels))
        plt.xlabel("theta 0")
        plt.ylabel("theta 1")

    J = derive(_compute_cost_grid)
    grid = derive(lambda intercepts, slopes: (intercepts, slopes))

    table_transposed = _draw_contours(0.5, lambda grid, J, levels: (*grid, J.T, levels))
    """Your matrix has a row for each intercept. `contour` expects a row for each value on the
    vertical axis, which is the slope: swap the loops or transpose the matrix."""
    axes_swapped = _draw_contours(0.5, lambda grid, J, levels: (*grid[::-1], J.T, levels))
    """Your plot has the slope on the horizontal axis and the intercept on the vertical axis. Swap
    them."""
    parameters_swapped = _draw_contours(
        0.5, lambda X, y, grid, levels: (*grid, _compute_cost_grid(X[:, ::-1], y, *grid), levels)
    )
    """Your contours show the costs of lines with the intercept and slope swapped. The intercept
    comes first in each theta."""
    no_coordinates = _draw_contours(0.5, lambda J, levels: (J, levels))
    """Your axes count the columns and rows of the matrix. Give `contour` the intercepts and the
    slopes too, before the costs."""
    missing_half = _draw_contours(0.5, lambda grid, J, levels: (*grid, 2 * J, levels))
    """Your contours are those of 2J, so each ellipse is too small. The cost has a 1/2."""
    filled = _draw_contours(0.5, lambda grid, J, levels: (*grid, J, levels), "contourf")
    """You fill the bands between the levels. Draw the lines themselves, with `contour`."""
    levels_ignored = _draw_contours(0.5, lambda grid, J: (*grid, J, None))
    """The contours are not at the values in `levels`. Tip: Check that `contour` receives those
    values."""
    unlabelled = set_axes(0.75, xlabel="")
    """An axis has no label, so a reader cannot tell the intercept from the slope."""
