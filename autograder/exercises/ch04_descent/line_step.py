"""Exercise: debug one gradient step on an intercept and a slope."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, mistake
from autograder.exercises.samples import Array, draw_numbers


class LineStep(Exercise):
    id = "line_step"
    title = "Debug a gradient step"
    section = "4.7"
    kind = "debug"
    level = 2
    statement = """
        `line_step(x, y, intercept, slope, alpha)` should take one step of gradient descent on $J$
        for the line `intercept + slope * x`, and return the new `intercept, slope`. `x` and `y`
        have shape (m,), and the rest are scalars.

        It runs without an error, but it has two bugs. Fix both.
    """
    starter = """
        errors = intercept * x + slope - y
        intercept = intercept - alpha * np.mean(errors)
        errors = intercept * x + slope - y
        slope = slope - alpha * np.mean(errors * x)
        return intercept, slope
    """
    hints = (
        "Start from a line that fits perfectly, such as intercept 1 and slope 2 for x = "
        "[1, 2] and y = [3, 5]. Nothing should change. Does it?",
        "Both derivatives must be taken at the same point. Which intercept does the second one "
        "see?",
    )
    explanation = """
        The slope multiplies x and the intercept is added. The errors are then computed once, before
        either parameter changes, so both updates describe the same point. It does no harm that
        `intercept` is reassigned first, because `errors` already holds all that the second update
        needs.
    """
    example = Case(x=[1, 2, 3], y=[1, 2, 3], intercept=1, slope=2, alpha=0.1)
    returns = ("intercept", "slope")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (3, 5, 8):
            yield Case(
                x=np.abs(draw_numbers(rng, m)),
                y=draw_numbers(rng, m),
                intercept=round(rng.uniform(3, 5), 2),
                slope=round(rng.uniform(1, 2), 2),
                alpha=round(rng.uniform(0.05, 0.2), 2),
            )
        # Here the line lies below the targets, so the errors are negative.
        yield Case(
            x=draw_numbers(rng, 4),
            y=draw_numbers(rng, 4) + 6,
            intercept=-2.5,
            slope=-0.5,
            alpha=0.1,
        )

    @also_right
    def with_matrices(
        self, x: Array, y: Array, intercept: float, slope: float, alpha: float
    ) -> object:
        X, theta = np.column_stack([np.ones(len(x)), x]), np.array([intercept, slope])
        return theta - alpha * X.T @ (X @ theta - y) / len(y)

    @mistake(credit=0)
    def updated_in_turn(
        self, x: Array, y: Array, intercept: float, slope: float, alpha: float
    ) -> object:
        """The slope's update uses the new intercept. Both updates must use the errors of the line
        as it was before the step."""
        intercept, _ = self.answer(x, y, intercept, slope, alpha)
        return intercept, self.answer(x, y, intercept, slope, alpha)[1]

    @mistake(credit=0)
    def roles_swapped(
        self, x: Array, y: Array, intercept: float, slope: float, alpha: float
    ) -> object:
        """The predictions multiply x by the intercept and add the slope. Tip: Look at which
        parameter belongs with x."""
        errors = intercept * x + slope - y
        return intercept - alpha * np.mean(errors), slope - alpha * np.mean(errors * x)

    @mistake(credit=0)
    def second_errors_untouched(
        self, x: Array, y: Array, intercept: float, slope: float, alpha: float
    ) -> object:
        """The intercept is correct. The slope's update still uses errors in which the two
        parameters have swapped roles, and which use the new intercept."""
        intercept = intercept - alpha * np.mean(intercept + slope * x - y)
        return intercept, slope - alpha * np.mean((intercept * x + slope - y) * x)

    not_averaged = map_arguments(0, alpha=lambda y, alpha: alpha * len(y))
    """The step is m times too long. J is an average, so its derivatives are means, not sums."""
    uphill = map_arguments(0, alpha=lambda alpha: -alpha)
    """The step increases the cost. An error is prediction minus target, and the update
    subtracts."""
