"""Exercise: run gradient descent until the gradient norm is below a tolerance."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.samples import Array, generate_regressions
from autograder.reference import solutions


def _stop_after(credit: float, steps: Function) -> Mistake:
    """Declare a mistake that takes `steps` correct steps."""

    def descend(X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        return solutions.descend_until_flat(X, y, theta, alpha, 0, steps)

    return use_formula(credit, descend, steps=steps)


def _count_steps(
    X: Array, y: Array, theta: Array, alpha: float, tolerance: float, max_steps: int
) -> int:
    return int(solutions.descend_until_flat(X, y, theta, alpha, tolerance, max_steps + 30)[1])


class DescendUntilFlat(Exercise):
    id = "descend_until_flat"
    title = "A stopping criterion"
    section = "4.6"
    level = 3
    points = 3
    statement = """
        Write `descend_until_flat(X, y, theta, alpha, tolerance, max_steps)`. Before each step,
        compute the norm of the gradient, `np.linalg.norm`, and stop if it is below `tolerance`.
        Stop in any case once you have taken `max_steps` steps.

        Return the pair `theta, steps`: the final parameters, shape (n,), and the number of updates
        made, which is 0 if the starting point already meets the tolerance. The first four arguments
        are those of `gradient_descent`. You may call `gradient`. Leave the caller's `theta`
        unchanged.
    """
    hints = (
        "Each iteration has three parts, in this order: compute the gradient, test it, update.",
        "There are two ways out of the loop. Trace both by hand with `max_steps = 1`, and check "
        "that the count equals the number of updates.",
    )
    explanation = """
        At the start of an iteration, the loop's counter equals the number of updates made so far,
        so it is the right count to return. One gradient serves both the test and the step. The
        limit on steps is needed because a run that diverges never meets the tolerance.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], theta=[1, 2], alpha=0.1, tolerance=1, max_steps=10
    )
    returns = ("theta", "steps")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # (steps to converge, max_steps): early, beyond the limit, at the start, and late.
        schedules = ((3, 30), (9, 5), (0, 10), (12, 30), (7, 20))
        for (X, y, theta), (converged_at, max_steps) in zip(
            generate_regressions(rng), schedules, strict=True
        ):
            alpha = round(rng.uniform(0.03, 0.05), 3)
            if (
                converged_at == 7
            ):  # With a large alpha, `step_tested` differs from `return theta, 0`.
                X, alpha = np.column_stack([X[:, 0], X[:, 1:] / 5]).round(2), round(alpha + 0.5, 3)
            thetas = [
                solutions.gradient_descent(X, y, theta, alpha, k)[0]
                for k in (converged_at - 1, converged_at)
            ]
            before, after = (np.linalg.norm(solutions.gradient(X, y, point)) for point in thetas)
            tolerance = float(f"{(before + after) / 2 if converged_at else 2 * after:.5g}")
            yield Case(X=X, y=y, theta=theta, alpha=alpha, tolerance=tolerance, max_steps=max_steps)

    @also_right
    def with_while(
        self, X: Array, y: Array, theta: Array, alpha: float, tolerance: float, max_steps: int
    ) -> object:
        theta, step_count = theta.copy(), 0
        while step_count < max_steps and sum(((X @ theta - y) @ X / len(y)) ** 2) >= tolerance**2:
            theta -= alpha * (X @ theta - y) @ X / len(y)
            step_count += 1
        return list(theta), step_count

    steps_needed = derive(_count_steps)
    gradient = derive(lambda X, y, theta: solutions.gradient(X, y, theta))
    is_flat = derive(lambda gradient, tolerance: np.linalg.norm(gradient) < tolerance)

    @mistake(credit=0.5)
    def tested_after_stepping(
        self, X: Array, y: Array, theta: Array, alpha: float, tolerance: float, max_steps: int
    ) -> object:
        """You take one more step after the norm of the gradient is below the tolerance. Test it
        before you update theta."""
        _, steps = self.answer(X, y, theta, alpha, tolerance, max_steps)
        return self.answer(X, y, theta, alpha, 0, min(steps + 1, max_steps))

    @mistake(credit=0.5)
    def start_not_tested(
        self, X: Array, y: Array, theta: Array, alpha: float, tolerance: float, max_steps: int
    ) -> object:
        """You always take at least one step. The starting point may already meet the tolerance, so
        the first test comes before the first update."""
        theta = theta - alpha * solutions.gradient(X, y, theta)
        theta, steps = self.answer(X, y, theta, alpha, tolerance, max_steps - 1)
        return theta, steps + 1

    test_counted_as_step = map_result(
        0.75, steps=lambda steps, max_steps: min(steps + 1, max_steps)
    )
    """When the tolerance is met, your count is one too high. Tip: The iteration that only tests and
    stops makes no update, so it does not count."""
    count_short_at_limit = map_result(
        0.75, steps=lambda steps, max_steps: min(steps, max_steps - 1)
    )
    """When the steps run out, your count is one too low. Tip: For example, after a full
    `range(max_steps)`, the loop's variable is only `max_steps - 1`."""
    limit_overrun = map_arguments(0.5, max_steps=lambda max_steps: max_steps + 1)
    """You take one step more than `max_steps` allows. Tip: Look at the comparison or the range that
    ends the loop."""
    no_limit = map_arguments(0.5, max_steps=lambda max_steps: max_steps + 30)
    """You continue past `max_steps` until the tolerance is met. Either condition alone must end the
    loop."""
    both_conditions_needed = _stop_after(
        0.25, lambda steps_needed, max_steps: max(steps_needed, max_steps)
    )
    """You stop only when the tolerance is met and the steps are used up too. Either condition alone
    must end the loop. Tip: Look at your `and` or `or`."""
    never_stops_early = map_arguments(0.25, tolerance=lambda: 0)
    """You always take all `max_steps` steps. Tip: Check that the test uses `tolerance` and the
    latest gradient, and that it leaves the loop."""
    only_start_tested = _stop_after(0.25, lambda is_flat, max_steps: 0 if is_flat else max_steps)
    """You test only the gradient at the start, and otherwise take all `max_steps` steps. The test
    needs the latest gradient in every iteration."""
    comparison_reversed = _stop_after(0.25, lambda is_flat, max_steps: max_steps if is_flat else 0)
    """You stop while the norm is above the tolerance, and continue while it is below. Reverse the
    comparison with `tolerance`."""
    step_tested = map_arguments(0.5, tolerance=lambda alpha, tolerance: tolerance / alpha)
    """You test the norm of the step, which is `alpha` times the gradient, and so stop too soon.
    Test the gradient itself."""
    root_left_out = map_arguments(0.5, tolerance=lambda tolerance: tolerance**0.5)
    """You test the sum of the squared partial derivatives. The norm is the square root of that."""
