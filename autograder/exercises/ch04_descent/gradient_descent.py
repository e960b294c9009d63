"""Exercise: run batch gradient descent and record the cost at each step."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, Picture, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Mistake, derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, generate_regressions
from autograder.reference import solutions

type UpdateRule = Callable[[Array, Array, Array, float], Array]
"""A function from X, y, theta and alpha to the next theta."""


def _descend(
    X: Array, y: Array, theta: Array, alpha: float, steps: int, rule: UpdateRule
) -> tuple[Array, Array]:
    """Apply `rule` `steps` times, and return the last theta and every cost."""
    costs = [solutions.cost(X, y, theta)]
    for _ in range(steps):
        theta = rule(X, y, theta, alpha)
        costs.append(solutions.cost(X, y, theta))
    return theta, np.array(costs)


def _compute_path(X: Array, y: Array, theta: Array, alpha: float, steps: int) -> Array:
    """Return every theta of a correct descent, one in each row."""
    path = [theta]
    for _ in range(steps):
        path.append(path[-1] - alpha * solutions.gradient(X, y, path[-1]))
    return np.array(path)


def _update_in_turn(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    theta = theta.copy()
    for j in range(len(theta)):
        theta[j] -= alpha * solutions.gradient(X, y, theta)[j]
    return theta


def _update_by_row(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    for row, target in zip(X, y, strict=True):
        theta = theta - alpha * (row @ theta - target) * row / len(y)
    return theta


def _update_and_truncate(X: Array, y: Array, theta: Array, alpha: float) -> Array:
    return np.asarray(np.trunc(theta - alpha * solutions.gradient(X, y, theta)))


def _use_rule(credit: float, rule: UpdateRule) -> Mistake:
    """Declare a descent that follows `rule`."""
    return use_formula(credit, _descend, rule=lambda: rule)


def _use_update(credit: float, update: Callable[[Array, Array], Array]) -> Mistake:
    """Declare a descent whose next theta is `update(theta, alpha * gradient)`."""
    return _use_rule(credit, lambda X, y, t, alpha: update(t, alpha * solutions.gradient(X, y, t)))


def _use_gradient(credit: float, gradient: Callable[[Array, Array], Any]) -> Mistake:
    """Declare a descent that takes `gradient(X, errors)` for the gradient."""
    return _use_rule(credit, lambda X, y, theta, alpha: theta - alpha * gradient(X, X @ theta - y))


def _map_costs(credit: float, transform: Callable[[Array], Array]) -> Mistake:
    """Declare a correct descent that returns `transform(costs)`. It wraps no other mistake."""
    return use_formula(credit, lambda run: (run[0], transform(run[1])))


def _stop_early(credit: float, should_stop: Callable[[float, float], bool]) -> Mistake:
    """Declare a descent that ends after one step if `should_stop(cost before, cost after)`."""
    return use_formula(credit, lambda run, one_step: one_step if should_stop(*one_step[1]) else run)


class GradientDescent(Exercise):
    id = "gradient_descent"
    title = "Implement gradient descent"
    section = "4.4"
    level = 2
    points = 4
    statement = r"""
        Write `gradient_descent(X, y, theta, alpha, steps)`. Starting from `theta`, apply

        $$\theta \leftarrow \theta - \alpha \, \nabla J(\theta)$$

        exactly `steps` times, and return the pair `theta, costs`. The first is the final
        parameters, shape (n,). The second is a list or array of `steps + 1` values of $J$: one
        before any step, then one after each step.

        `X` has shape (m, n) and already includes the column of ones. You may call `cost` and
        `gradient`. Take every step, even if the cost rises or stops changing. Leave the caller's
        `theta` unchanged.
    """
    hints = (
        "Before the loop, start a list that holds the cost of the starting `theta`.",
        "Each iteration does two things in this order: update `theta`, then record its new cost.",
        "`theta -= ...` changes the caller's array, while `theta = theta - ...` makes a new one.",
    )
    explanation = """
        The whole gradient is computed before `theta` changes, so all the parameters are updated
        simultaneously. `theta = theta - ...` builds a new array, which leaves the caller's
        unchanged. One cost before the loop and one in each iteration make `steps + 1`, so
        `costs[k]` is the cost after k steps and the last one belongs to the returned `theta`.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], theta=[1, 2], alpha=0.1, steps=3)
    returns = ("theta", "costs")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Rates below 2 / 37 are stable whatever `generate_regressions` draws.
        for (X, y, theta), steps in zip(generate_regressions(rng), (2, 6, 3, 20, 9), strict=True):
            # The shortest run, on one feature, needs a larger alpha to expose `updated_in_turn`.
            alpha = rng.uniform(0.02, 0.05) * (3.5 if steps == 2 else 1)
            yield Case(X=X, y=y, theta=theta, alpha=round(alpha, 3), steps=steps)
        # Two runs that expose an early stop: one starts at the minimum, and the other diverges.
        X = np.column_stack([np.ones(4), [-2, -1, 1, 2]])
        optimum = rng.choice(np.arange(1, 12), 2, replace=False) / 4
        y = X @ optimum + [1, -1, -1, 1]
        yield Case(X=X, y=y, theta=optimum, alpha=0.125, steps=4)
        yield Case(X=X, y=y, theta=np.add(optimum, [0.25, 2]), alpha=0.8125, steps=3)

    def picture(self, measurements: Measurements, case: Case) -> Picture:
        costs = np.ravel(measurements["costs"])
        return Picture(np.arange(len(costs)), costs, "step", "J")

    @also_right
    def errors_once_then_each_parameter(
        self, X: Array, y: Array, theta: Array, alpha: float, steps: int
    ) -> object:
        theta, costs = theta.copy(), []
        for step in range(steps + 1):
            errors = X @ theta - y
            costs.append(np.mean(errors**2) / 2)
            if step < steps:
                for j in range(len(theta)):
                    theta[j] -= alpha * np.mean(errors * X[:, j])
        return list(theta), costs

    @also_right
    def with_columns(self, X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        path, target = [theta[:, None]], y[:, None]
        while len(path) <= steps:
            path.append(path[-1] + alpha / len(y) * X.T @ (target - X @ path[-1]))
        return path[-1], [(X @ t - target).T @ (X @ t - target) / (2 * len(y)) for t in path]

    run = derive(
        lambda X, y, theta, alpha, steps: solutions.gradient_descent(X, y, theta, alpha, steps)
    )
    one_step = derive(lambda X, y, theta, alpha: solutions.gradient_descent(X, y, theta, alpha, 1))
    path = derive(_compute_path)

    updated_in_turn = _use_rule(0.5, _update_in_turn)
    """The parameters are updated in turn, so each one sees the new values of those before it.
    Compute the whole gradient before you change any parameter. Tip: A common cause is `temp =
    theta`, which makes an alias, not a copy."""

    @mistake(credit=0.5)
    def in_turn_after_first_step(
        self, X: Array, y: Array, theta: Array, alpha: float, steps: int
    ) -> object:
        """The first step is right, but after it the parameters are updated in turn. Tip: For
        example, `theta = temp` makes an alias, so the next iteration writes into the theta that it
        is still reading. Make a new array in each iteration."""
        theta, costs = solutions.gradient_descent(X, y, theta, alpha, 1)
        theta, later_costs = _descend(X, y, theta, alpha, steps - 1, _update_in_turn)
        return theta, np.r_[costs[0], later_costs]

    @mistake(credit=0.25)
    def stale_gradient(self, X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        """Every step uses the gradient at the starting point. The predictions, errors and gradient
        must be computed again inside the loop, from the latest theta."""
        path = [theta - k * alpha * solutions.gradient(X, y, theta) for k in range(steps + 1)]
        return path[-1], np.array([solutions.cost(X, y, point) for point in path])

    gradient_summed = _use_update(0.25, lambda theta, step: theta - np.sum(step))
    """All the parameters change by the same amount, because the partial derivatives are added into
    one number. Tip: `np.sum` and `np.mean` without an `axis` reduce the whole array: the gradient
    should have shape (n,)."""
    gradient_averaged = _use_update(0.25, lambda theta, step: theta - np.mean(step))
    """All the parameters change by the same amount, because the partial derivatives are averaged
    into one number. Tip: `np.mean` without an `axis` reduces the whole array: the gradient should
    have shape (n,)."""
    total_not_reset = _use_update(0.25, lambda theta, step: theta - np.cumsum(step))
    """Each parameter's partial derivative includes all the partial derivatives before it. The
    running total must start again from zero for each parameter."""
    errors_squared = _use_gradient(0.25, lambda X, errors: X.T @ errors**2 / len(X))
    """The errors in your step are still squared, as in the cost. Differentiating removes the
    square, and the sign of each error is what says which way to move."""
    theta_divided_too = _use_rule(
        0.25, lambda X, y, theta, alpha: theta / len(y) - alpha * solutions.gradient(X, y, theta)
    )
    """Theta itself is divided by m at every step. Only the gradient is an average. Tip: Look at the
    parentheses in your update."""
    intercept_never_moves = _use_update(0.5, lambda theta, step: theta - np.r_[0, step[1:]])
    """The intercept never changes. It follows the same update as the other parameters. Tip: Check
    where your loop or slice starts."""
    stored_as_integers = use_formula(
        0.25, _descend, theta=lambda theta: np.trunc(theta), rule=lambda: _update_and_truncate
    )
    """Theta loses its fractional part, as it does when it is stored in an array of integers. Keep
    it in an array of floats."""
    feature_left_out = _use_gradient(0.25, lambda _, errors: np.mean(errors))
    """All the parameters are updated with the intercept's partial derivative. For parameter j, each
    error must first be multiplied by its row's entry in column j."""

    @mistake(credit=0.25)
    def broadcast(self, X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        """Theta grows into a matrix with a column for each example. A column of shape (m, 1) minus
        a 1-D array of shape (m,) makes an m by m matrix: print the shape of your errors."""
        costs, theta = [solutions.cost(X, y, theta)], theta[:, None]
        for _ in range(steps):
            theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
            costs.append(np.sum((X @ theta - y) ** 2) / (2 * len(y)))
        return theta, np.array(costs)

    cost_used_as_gradient = _use_gradient(0.25, lambda _, errors: np.mean(errors**2) / 2)
    """You subtract a multiple of the cost itself. The update subtracts a multiple of its
    gradient."""

    @mistake(credit=0.25)
    def gradient_accumulates(
        self, X: Array, y: Array, theta: Array, alpha: float, steps: int
    ) -> object:
        """Each step's gradient is added to those of the earlier steps. The totals must start again
        from zero in every iteration."""
        costs, total = [solutions.cost(X, y, theta)], np.zeros(len(theta))
        for _ in range(steps):
            total += solutions.gradient(X, y, theta)
            theta = theta - alpha * total
            costs.append(solutions.cost(X, y, theta))
        return theta, np.array(costs)

    updated_after_each_row = _use_rule(0.25, _update_by_row)
    """Theta is updated after every row, so later rows see parameters that have already changed. One
    step adds up the partial derivatives from all the rows, and only then updates theta."""
    replaced_by_step = _use_update(0.25, lambda _, step: -step)
    """Theta is replaced by the step, and its old value is lost. The step must be subtracted from
    the current theta. Tip: Look for `=-`, or an update with no theta on its right."""
    two_parameters_only = _use_update(0.5, lambda theta, step: np.r_[(theta - step)[:2], theta[2:]])
    """Only the first two parameters are updated. That is enough for one feature, but X may have any
    number of columns, and each has a parameter to update."""
    never_moves = _use_update(0.25, lambda theta, _: theta)
    """Theta never changes. Tip: Check that the result of the update is assigned back to it, and
    that the step is not zero, as `1 // m` is."""
    same_step_repeated = use_formula(
        0.25, lambda one_step, steps: (one_step[0], np.repeat(one_step[1], [1, steps]))
    )
    """Theta changes only in the first step. Tip: Often the update is outside the loop, or each
    iteration starts from the original theta instead of the previous result."""
    stops_when_cost_settles = _map_costs(0.75, lambda costs: costs if np.ptp(costs) else costs[:2])
    """You leave the loop once a step changes almost nothing. Take all the steps, so that there are
    always `steps + 1` costs."""
    stops_when_flat = _map_costs(0.75, lambda costs: costs if np.ptp(costs) else costs[:1])
    """You take no step when the start is already at the minimum. Take all the steps, so that there
    are always `steps + 1` costs."""
    stops_when_cost_rises = _stop_early(0.75, lambda before, after: after > before)
    """You leave the loop when the cost rises. Take all the steps: a rising history is how the
    caller learns that the rate is too large."""
    stops_unless_cost_falls = _stop_early(0.75, lambda before, after: after >= before)
    """You leave the loop as soon as a step fails to lower the cost. Take all the steps, so that
    there are always `steps + 1` costs."""
    history_not_returned = use_formula(0.25, lambda run: run[0])
    """You return the final theta alone. Record the costs too, and return the pair
    `theta, costs`."""
    starting_cost_repeated = _map_costs(0.5, lambda costs: np.full(len(costs), costs[0]))
    """Theta is right, but every cost is that of the starting point. Compute each cost from the
    array that the loop updates."""
    costs_squared_after_summing = use_formula(
        0.5, lambda X, y, path: (path[-1], np.sum(path @ X.T - y, axis=1) ** 2 / (2 * len(y)))
    )
    """In the recorded costs, the errors are added up and the total is squared. Each error is
    squared first. Tip: Look at where the parenthesis of the sum closes."""

    @mistake(credit=0.5)
    def costs_broadcast(self, X: Array, y: Array, theta: Array, alpha: float, steps: int) -> object:
        """In the recorded costs, every prediction is compared with every target. A column of shape
        (m, 1) minus a 1-D array of shape (m,) makes an m by m matrix: print the shape of your
        errors."""
        path = _compute_path(X, y, theta, alpha, steps)
        error_matrices = (path @ X.T)[..., None] - y
        return path[-1], np.sum(error_matrices**2, axis=(1, 2)) / (2 * len(y))

    thetas_recorded = use_formula(0.5, lambda path: (path[-1], path))
    """Your history holds the parameters at each step. It should hold their cost, one number a
    step."""
    history_restarted = _map_costs(0.5, lambda costs: costs[-2:])
    """The history holds only the last two costs. Tip: Start the list once, before the loop, and
    only add to it inside."""
    one_step_short = map_arguments(0.5, steps=lambda steps: steps - 1)
    """You take one step too few. Tip: Count the iterations of your loop: for example, `range(1,
    steps)` and `range(steps - 1)` both make only `steps - 1` of them."""
    one_step_too_many = map_arguments(0.5, steps=lambda steps: steps + 1)
    """You take one step too many. There are `steps + 1` costs but only `steps` updates, because the
    first cost comes before any of them."""
    uphill = map_arguments(0.25, alpha=lambda alpha: -alpha)
    """Theta moves in the direction of the gradient, so the cost rises. The gradient uses prediction
    minus target, and the update subtracts it."""
    not_averaged = map_arguments(0.5, alpha=lambda y, alpha: alpha * len(y))
    """The gradient is not divided by m, so each step is m times too long. Tip: Look at the factor
    in front of the sum."""
    averaged_twice = map_arguments(0.5, alpha=lambda y, alpha: alpha / len(y))
    """The step is divided by m twice. Tip: `gradient` and `np.mean` already divide by m, so the
    update should not do so again."""
    divided_by_columns = map_arguments(0.5, alpha=lambda X, alpha: alpha * len(X) / X.shape[1])
    """The gradient is divided by the number of columns, n. It is an average over the m rows. Tip:
    Check which entry of `X.shape`, or the length of which array, you took."""
    divided_by_size = map_arguments(0.5, alpha=lambda theta, alpha: alpha / len(theta))
    """The gradient is divided by m times n, which is `X.size`, the number of entries in the matrix.
    It is an average over the m rows alone."""
    extra_two = map_arguments(0.5, alpha=lambda alpha: alpha * 2)
    """The step has a factor of 2 too many, as if it followed the mean squared error. Our cost has a
    1/2, which cancels the 2 that comes from differentiating the square."""
    half_kept = map_arguments(0.5, alpha=lambda alpha: alpha / 2)
    """Each step is halved. The 1/2 belongs to the cost only: in the gradient, the 2 that comes from
    differentiating the square cancels it."""
    rate_left_out = map_arguments(0.25, alpha=lambda: 1.0)
    """You subtract the whole gradient, as if the learning rate were 1. Each step should be `alpha`
    times the gradient."""
    starts_from_zero = map_arguments(0.5, theta=lambda theta: np.zeros(len(theta)))
    """You start from zeros, whatever theta is passed in. Tip: Look for a line that overwrites the
    starting point."""
    start_returned = use_formula(
        0.5, lambda answer, X, y, theta, alpha, steps: (theta, answer(X, y, theta, alpha, steps)[1])
    )
    """The theta that you return is the starting one. Tip: Check the name in your `return`: it
    should be the one that the loop updates."""
    return_inside_loop = map_arguments(0.25, steps=lambda: 1)
    """Theta is updated only once, however many steps were asked for. Tip: Check that `return` is
    not indented inside the loop, and that each iteration updates the result of the previous
    iteration."""
    first_cost_missing = map_result(0.75, costs=lambda costs: costs[1:])
    """The history lacks the cost of the starting theta. Record that once, before any step."""
    last_cost_missing = map_result(0.75, costs=lambda costs: costs[:-1])
    """The history lacks the cost of the theta that you return. Tip: If you record before each
    update, the last update has no cost after it."""
    costs_lag = map_result(0.75, costs=lambda costs: np.r_[costs[:1], costs[:-1]])
    """The first cost appears twice and the last is missing, so the history lags one step behind.
    Tip: Inside the loop, compute the cost after the update, from fresh errors."""
    first_cost_zero = map_result(0.75, costs=lambda costs: np.r_[0, costs[1:]])
    """The history begins with 0, which would mean a perfect fit. Its first entry should be the cost
    of the starting theta."""
    last_cost_zero = map_result(0.75, costs=lambda costs: np.r_[costs[:-1], 0])
    """The history ends with 0: its last entry is never filled. The cost after k steps belongs at
    index k, up to and including `steps`."""
    costs_one_place_early = map_result(0.75, costs=lambda costs: np.r_[costs[1:], 0])
    """Each cost is stored one index too early, so the starting cost is lost and the last entry
    stays 0. The cost after k steps belongs at index k."""
    recorded_after_loop = map_result(0.5, costs=lambda costs: costs[[0, -1]])
    """The history holds only the first cost and the last. Tip: Check that the line which records a
    cost is indented inside the loop."""
    final_cost_only = map_result(0.5, costs=lambda costs: costs[-1:])
    """You return only the final cost. The history holds every cost: start it before the loop, and
    add to it in each iteration."""
    costs_missing_half = map_result(0.5, costs=lambda costs: 2 * costs)
    """The recorded costs are twice the expected ones. Record J, the sum of the squared errors
    divided by 2m."""
    costs_not_averaged = map_result(0.5, costs=lambda costs, y: len(y) * costs)
    """The recorded costs are not divided by m. Record J, the sum of the squared errors divided by
    2m."""
    costs_multiplied_by_m = map_result(0.5, costs=lambda costs, y: len(y) ** 2 * costs)
    """The recorded costs are multiplied by m where they should be divided by m. Tip: For example,
    Python reads `1 / 2 * m` from left to right, as half of m: look at the parentheses around the
    denominator."""

    @mistake(credit=0.5)
    def fails_beyond_two_parameters(
        self, X: Array, y: Array, theta: Array, alpha: float, steps: int
    ) -> object:
        """Your code raises an exception unless theta has exactly two entries. X may have any number
        of columns, and each has a parameter to update."""
        first, second = theta
        return self.answer(X, y, np.array([first, second]), alpha, steps)

    first_two_columns_only = map_arguments(0.5, X=lambda X: X[:, :2], theta=lambda theta: theta[:2])
    """You fit the first two columns of X, and return two parameters however many there are. That is
    enough for one feature, but every column has a parameter to update."""
