"""Exercise: find the largest learning rate at which the cost never rises."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


def _compute_costs(X: Array, y: Array, theta: Array, alphas: Array, steps: int) -> Array:
    """Return the cost history for each of `alphas`, one in each row."""
    return np.array([solutions.gradient_descent(X, y, theta, alpha, steps)[1] for alpha in alphas])


class LargestSafeRate(Exercise):
    id = "largest_safe_rate"
    title = "The largest stable learning rate"
    section = "4.5"
    kind = "experiment"
    level = 2
    statement = """
        Write `largest_safe_rate(X, y, theta, alphas, steps)`. For each learning rate in `alphas`,
        run gradient descent for `steps` steps from the same `theta`. Call a rate safe if no step of
        its run raises the cost, and return the largest safe rate.

        `alphas` is a 1-D array in increasing order. Its first rate is safe, and they may all be.
        The other arguments are those of `gradient_descent`, which you may call. Then try it on the
        deliveries, from zeros, with `np.arange(1, 50) / 1000` and 100 steps.
    """
    hints = (
        "A run can end lower than it began while its cost is already rising. Look at every step.",
        "`np.diff(costs)` holds the change at each step. `np.all` tells you whether a comparison "
        "holds for all of them.",
    )
    explanation = """
        Comparing the last cost with the first is not enough. Just above the limit, the parameters
        still converge along the valley while they diverge across it, so the cost may fall for a
        while before it rises. On the deliveries the answer is 0.035.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], theta=[1, 2], alphas=[0.1, 0.3, 0.5], steps=5
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # As fractions of the stability limit: 0.8 ends lowest, 0.97 is safe, 1.04 falls then rises.
        for m, fractions in (
            (4, [0.8, 0.97, 1.04, 1.5]),
            (5, [0.3, 0.8]),
            (7, [0.3, 0.6, 0.8, 0.97, 1.04, 1.3]),
        ):
            x, std = draw_numbers(rng, m), rng.uniform(2.9, 3.1)
            X = np.column_stack([np.ones(m), std * (x - x.mean()) / x.std()]).round(2)
            optimum = draw_numbers(rng, 2)
            alphas = np.round(np.array(fractions) * 2 / std**2, 3)
            theta = np.add(optimum, [3, 0.3]).round(2)
            yield Case(X=X, y=(X @ optimum).round(2), theta=theta, alphas=alphas, steps=12)

    @also_right
    def in_descending_order(
        self, X: Array, y: Array, theta: Array, alphas: Array, steps: int
    ) -> object:
        for alpha in alphas[::-1]:
            path = [theta]
            for _ in range(steps):
                path.append(path[-1] - alpha * X.T @ (X @ path[-1] - y) / len(y))
            error_norms = [np.linalg.norm(X @ point - y) for point in path]
            if error_norms == sorted(error_norms, reverse=True):
                break
        return alpha

    costs = derive(_compute_costs)
    safe = derive(lambda alphas, costs: alphas[(np.diff(costs) <= 0).all(axis=1)].max())

    rise_missed = use_formula(0.5, lambda alphas, costs: max(alphas[costs[:, -1] < costs[:, 0]]))
    """You accept a rate whose cost falls at first and then rises. Compare each cost with the one
    just before it, all the way through the run."""
    lowest_final_cost = use_formula(0.25, lambda alphas, costs: alphas[costs[:, -1].argmin()])
    """You return the rate that ends with the lowest cost. A larger one is also safe, though it
    oscillates more and converges more slowly."""
    smallest_rate = use_formula(0.25, lambda alphas: alphas[0])
    """You return the smallest rate, although a larger one is safe. Tip: Print each rate with the
    result of your test, to see whether a safe one is rejected or never tried."""
    largest_rate = use_formula(0.25, lambda alphas: alphas[-1])
    """You return the largest rate, although it raises the cost. A run need not reach `inf` to be
    unsafe. Tip: Check the direction of your comparison, and which rate you keep."""
    first_unsafe_rate = use_formula(
        0.5, lambda alphas, safe: min(alphas[alphas > safe], default=safe)
    )
    """You return the first rate that raises the cost. The answer is the one just before it."""
    nothing_when_all_safe = use_formula(
        0.75, lambda alphas, safe: safe if safe < alphas[-1] else None
    )
    """When every rate is safe, you return nothing. Tip: The loop may end without meeting an unsafe
    rate, and the answer is then the last one."""
    position_returned = map_result(0.5, lambda result, alphas: list(alphas).index(result))
    """You return the index of the rate in `alphas`, instead of the rate at that index."""
