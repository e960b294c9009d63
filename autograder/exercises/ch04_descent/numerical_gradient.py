"""Exercise: estimate a gradient by central differences."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.exercise import Answer
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array


class NumericalGradient(Exercise):
    id = "numerical_gradient"
    title = "The numerical gradient"
    section = "4.3"
    level = 2
    statement = """
        Write `numerical_gradient(f, theta, epsilon)`, which estimates the gradient of any function
        by central differences. `f` takes an array of shape (n,) and returns one number, as
        `lambda t: np.sum(t**3)`, the sum of cubes, does. `theta` is an array of floats, shape (n,).

        Return an array of shape (n,). For entry j, change `theta[j]` alone, first up by `epsilon`
        and then down by `epsilon` from its original value. Subtract the second value of `f` from
        the first, and divide by the distance between the two points. Leave `theta` unchanged.

        For example, the sum of cubes at `theta = [1, 2]` with `epsilon = 0.5` gives
        `[3.25, 12.25]`.
    """
    hints = (
        "Loop over j. Each iteration calls `f` twice, on two arrays that differ from "
        "`theta` in one entry only.",
        "Make an `offset` of zeros with `epsilon` at index j. The two points are `theta + "
        "offset` and `theta - offset`: how far apart are they?",
    )
    explanation = """
        Each row of `epsilon * np.eye(n)` has one non-zero entry, so adding it changes a single
        parameter. `theta + offset` is a new array, so nothing has to be restored afterwards. The
        function does not use the formula for the gradient, so it is an independent check.
    """
    example = Case(f="sum of cubes", theta=[1, 2], epsilon=0.5)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Eighths add exactly, so perturbing theta in place and restoring it leaves it unchanged.
        for f, n, epsilon in (
            ("sum of cubes", 2, 0.5),
            ("cube of the sum", 3, 0.25),
            ("cube of the sum", 5, 0.125),
        ):
            yield Case(f=f, theta=rng.choice(np.arange(4, 24), n, False) / 8, epsilon=epsilon)
        # A cube never falls, so only this case has a negative partial derivative.
        theta = rng.choice(np.arange(4, 24), 3, False) * [1, -1, -1] / 8
        yield Case(f="sum of squares", theta=theta, epsilon=0.25)

    @staticmethod
    def observe(answer: Answer, /, *args: Any, **kwargs: Any) -> Any:
        name, theta, epsilon = args
        if name == "sum of cubes":
            return answer(lambda t: np.sum(np.power(t, 3)), theta, epsilon)
        if name == "sum of squares":
            return answer(lambda t: np.sum(np.power(t, 2)), theta, epsilon)
        return answer(lambda t: np.sum(t) ** 3, theta, epsilon)

    @also_right
    def in_place_then_restored(self, f: Answer, theta: Array, epsilon: float) -> object:
        derivatives = []
        for j in range(len(theta)):
            theta[j] += epsilon
            above = f(theta)
            theta[j] -= 2 * epsilon
            derivatives.append((above - f(theta)) / epsilon / 2)
            theta[j] += epsilon
        return derivatives

    offsets = derive(lambda theta, epsilon: epsilon * np.eye(len(theta)))
    differences = derive(
        lambda f, theta, offsets: np.array([f(theta + d) - f(theta) for d in offsets])
    )
    derivative = derive(
        lambda f, theta, epsilon: (f(theta + epsilon) - f(theta - epsilon)) / (2 * epsilon)
    )

    one_sided = use_formula(0.5, lambda differences, epsilon: differences / epsilon)
    """You compare the upper point with theta itself. Tip: The lower point should lie `epsilon`
    below theta: if you modify theta in place, one subtraction only restores it."""
    lower_point_not_moved = use_formula(
        0.5, lambda differences, epsilon: differences / (2 * epsilon)
    )
    """You divide by twice `epsilon`, but your lower point is theta itself. Tip: If you modify theta
    in place, one subtraction only restores it."""
    all_nudged_together = use_formula(0.25, lambda derivative: derivative)
    """You change every parameter at once, which gives a single directional derivative. Change one
    parameter at a time, and keep the others fixed."""
    same_nudge_for_all = use_formula(
        0.25, lambda derivative, theta: np.full(len(theta), derivative)
    )
    """Every entry is the same, because all the parameters change together. Tip: For example, `theta
    + epsilon` adds to every entry. Change entry j alone."""
    same_point_twice = use_formula(0, lambda theta: np.zeros(len(theta)))
    """Every partial derivative is zero. Tip: This happens if the results are never stored, or if
    your two points are one array: neither `up = theta` nor a slice of theta makes a copy."""

    @mistake(credit=0.5)
    def nudges_pile_up(self, f: Answer, theta: Array, epsilon: float) -> object:
        """The change to each parameter is still applied when the later derivatives are estimated.
        Start from the original theta for each one."""
        offsets = epsilon * np.tri(len(theta))
        return np.array([f(theta + d) - f(theta - d) for d in offsets]) / (2 * epsilon)

    @mistake(credit=0.5)
    def not_put_back(self, f: Answer, theta: Array, epsilon: float) -> object:
        """Each parameter is left at its lower point while the later derivatives are estimated.
        Restore it, or start from a fresh copy of theta."""
        point, derivatives = theta, []
        for offset in epsilon * np.eye(len(theta)):
            derivatives.append((f(point + offset) - f(point - offset)) / (2 * epsilon))
            point = point - offset
        return np.array(derivatives)

    half_the_distance = map_result(0.5, lambda result: 2 * result)
    """Every partial derivative is doubled. One point is `epsilon` above theta and the other is
    `epsilon` below: look again at the distance between them."""
    multiplied_by_epsilon = map_result(0.5, lambda result, epsilon: epsilon**2 * result)
    """You multiply by `epsilon` where you should divide. Tip: For example, Python reads `/ 2 *
    epsilon` from left to right: the denominator needs parentheses."""
