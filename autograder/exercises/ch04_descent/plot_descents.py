"""Exercise: plot the cost against the step for several learning rates."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from autograder import Case, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import derive, map_arguments, use_formula
from autograder.exercises.figures import DrawingExercise, get_axes, set_axes
from autograder.exercises.samples import Array, generate_regressions
from autograder.reference import solutions


def _compute_costs(X: Array, y: Array, theta: Array, alphas: Array, steps: int) -> list[Array]:
    return [solutions.gradient_descent(X, y, theta, alpha, steps)[1] for alpha in alphas]


def _draw_cost_curves(curves: Iterable[Array], first_step: int = 0, yscale: str = "log") -> None:
    axes = get_axes(xlabel="step", ylabel="J", yscale=yscale)
    for index, costs in enumerate(curves):
        axes.plot(first_step + np.arange(len(costs)), costs, label=f"run {index}")
    axes.legend()


class PlotDescents(DrawingExercise):
    id = "plot_descents"
    title = "Compare learning rates"
    section = "4.5"
    statement = """
        Write `plot_descents(X, y, theta, alphas, steps)`. For each learning rate in the 1-D array
        `alphas`, run gradient descent for `steps` steps from the same `theta`, and draw a line of
        $J$ against the step, from 0 to `steps`. Put all the lines on one set of axes.

        Make only the vertical axis logarithmic, label both axes, and add a legend with an entry for
        each rate. The other arguments are those of `gradient_descent`, which you may call.
    """
    hints = (
        "Loop over `alphas`. Keep the costs of each run, and take care not to overwrite `theta`.",
        "Given only vertical values, `plt.plot` numbers them from 0. Its `label=` is used "
        'by `plt.legend()`, and `plt.yscale("log")` changes the axis.',
    )
    explanation = """
        The final theta of each run is discarded, so every rate starts from the same point. On a
        logarithmic axis, a cost that is multiplied by the same factor at each step is a straight
        line, and a run that diverges does not flatten the other curves.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], theta=[1, 2], alphas=[0.01, 0.1], steps=3
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for (X, y, theta), count in zip(generate_regressions(rng), (2, 3), strict=False):
            alphas = (np.array([0.01, 0.04, 0.08])[:count] + rng.uniform(0, 0.01, count)).round(3)
            yield Case(X=X, y=y, theta=theta, alphas=alphas, steps=2 * count + 1)

    def measure(self, actual: Any, case: Case) -> Measurements:
        axes = actual[-1]
        # A line with only two points is a guide, such as one at the lowest cost.
        curves = sorted((line for line in axes["lines"] if len(line) > 2), key=lambda c: c[-1, 1])
        if axes["xscale"] == "log":  # Step 0 cannot be shown.
            curves = [curve[curve[:, 0] > 0] for curve in curves]
        return {
            "the curves, as (step, J)": np.array(curves),
            "the vertical axis is logarithmic": axes["yscale"] == "log",
            "there are axis labels and a legend": bool(
                axes["xlabel"] and axes["ylabel"] and len(set(axes["legend"])) >= len(curves) > 0
            ),
        }

    @also_right
    def all_in_one_call(self, X: Array, y: Array, theta: Array, alphas: Array, steps: int) -> None:
        import matplotlib.pyplot as plt

        thetas, rows = np.tile(theta, (len(alphas), 1)), []
        for _ in range(steps + 1):
            errors = thetas @ X.T - y
            rows.append(np.mean(errors**2, axis=1) / 2)
            thetas = thetas - alphas[:, None] * (errors @ X) / len(y)
        plt.semilogy(range(steps + 1), np.fliplr(rows), "o-")
        plt.legend([str(alpha) for alpha in alphas[::-1]])
        plt.xlabel("iteration")
        plt.ylabel("cost")

    costs = derive(_compute_costs)

    @mistake(credit=0.5)
    def start_carried_over(
        self, X: Array, y: Array, theta: Array, alphas: Array, steps: int
    ) -> None:
        """Each run starts where the previous one ended, so the curves are not comparable. Tip:
        Check whether the result of a run overwrites the starting `theta`."""
        curves = []
        for alpha in alphas:
            theta, costs = solutions.gradient_descent(X, y, theta, alpha, steps)
            curves.append(costs)
        _draw_cost_curves(curves)

    last_rate_only = map_arguments(0.25, alphas=lambda alphas: alphas[-1:])
    """The axes show only the last rate. Tip: Make the figure once, before the loop, draw inside the
    loop, and show it afterwards."""
    counted_from_one = use_formula(0.75, lambda costs: _draw_cost_curves(costs, first_step=1))
    """Your curves begin at step 1. The first cost comes before any step, so it belongs at 0."""
    linear_axis = set_axes(0.75, yscale="linear")
    """The vertical axis is not logarithmic, so one large cost would flatten all the rest. Set its
    scale."""
    steps_logarithmic = set_axes(0.75, xscale="log")
    """The horizontal axis is logarithmic, so step 0 cannot be shown. Leave that axis linear."""
    logarithm_plotted = use_formula(
        0.75, lambda costs: _draw_cost_curves(np.log(costs), yscale="linear")
    )
    """You plot the logarithm of J, so the ticks no longer show costs. Plot J itself, and change the
    scale of the axis."""
    unlabelled = set_axes(0.75, xlabel="")
    """An axis label or a legend entry is missing. Each line needs a `label` of its own, and the
    legend appears only when you ask for it, after the lines are drawn."""
