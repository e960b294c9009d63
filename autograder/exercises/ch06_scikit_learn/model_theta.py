"""Exercise: read theta from a fitted model's `intercept_` and `coef_`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.exercise import Answer
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class ModelTheta(Exercise):
    id = "model_theta"
    title = "Read theta from a fitted model"
    section = "6.2"
    statement = """
        Write `model_theta(model)`, which returns a fitted model's parameters as our theta: a 1-D
        array of shape (n + 1,), with the intercept first.

        Read only `model.intercept_` and `model.coef_`. Their shapes vary. The intercept is a number
        or an array of shape (1,), and the coefficients have shape (n,) or (1, n). The check passes
        a mock object with just those two attributes, so you need only NumPy.
    """
    hints = (
        "Flatten both parts before you join them, whatever their shapes.",
        "`np.ravel` turns a number, a (1,) array or a (1, n) array into a 1-D array.",
    )
    explanation = """
        `np.ravel` gives every form one dimension, even a plain number, and `concatenate` joins
        the two end to end. `np.append(model.intercept_, model.coef_)` does both jobs at once.
    """
    example = Case(intercept_=8.0, coef_=[3, 0.5])
    strict_shape = True

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        yield Case(intercept_=float(draw_numbers(rng, 1)[0]), coef_=draw_numbers(rng, 1))
        yield Case(intercept_=float(draw_numbers(rng, 1)[0]), coef_=draw_numbers(rng, 3))
        yield Case(intercept_=draw_numbers(rng, 1), coef_=draw_numbers(rng, 2))
        yield Case(intercept_=draw_numbers(rng, 1), coef_=draw_numbers(rng, 1, 4))

    @staticmethod
    def observe(answer: Answer, /, intercept_: Any, coef_: Array) -> Any:
        from types import SimpleNamespace

        # Indexing with () makes a plain float the NumPy scalar that a real model holds.
        return answer(SimpleNamespace(intercept_=np.asarray(intercept_)[()], coef_=coef_))

    @also_right
    def with_append(self, model: Any) -> object:
        return np.append(model.intercept_, model.coef_)

    @also_right
    def as_a_list(self, model: Any) -> object:
        return [model.intercept_.item(), *model.coef_.flatten()]

    intercept = derive(lambda model: model.intercept_)
    coef = derive(lambda model: model.coef_)

    intercept_last = map_result(0.5, lambda result: np.roll(result, -1))
    """The intercept comes last. Our column of ones comes first, so its parameter must too."""
    intercept_left_out = map_result(0.25, lambda result: result[1:])
    """You return the coefficients alone. scikit-learn keeps the intercept apart from them, in
    `intercept_`."""
    added_not_joined = use_formula(0.25, lambda intercept, coef: intercept + coef)
    """The intercept is added to every coefficient. On arrays, `+` does arithmetic; it does not join
    them as it joins lists."""
    first_coefficient_only = map_result(0.25, lambda result: result[:2])
    """You return only the first coefficient after the intercept. There is one for each feature, and
    theta needs them all."""
    intercept_not_flattened = use_formula(
        0.5, lambda intercept, coef: np.concatenate([[intercept], coef])
    )
    """The code fails when the intercept has shape (1,). Tip: For example, wrapping it in a list
    then gives two dimensions. Flatten each part before joining them."""
    unpacked_unflattened = use_formula(0.5, lambda intercept, coef: np.array([intercept, *coef]))
    """Numbers and arrays are mixed when the intercept has shape (1,) or the coefficients have shape
    (1, n). Flatten each part before joining them."""
    paired_not_joined = use_formula(0.25, lambda intercept, coef: np.array([intercept, coef]))
    """An array is built from items of different lengths, such as the intercept and the whole of
    `coef_`. They need to be joined end to end."""
    coefficients_not_flattened = use_formula(
        0.5, lambda intercept, coef: np.hstack([intercept, coef])
    )
    """Joining fails when `coef_` has shape (1, n), as it does after a fit to a column of targets.
    Flatten each part before joining them."""
    coefficients_indexed = use_formula(0.5, lambda intercept, coef: np.append(intercept, coef[0]))
    """The result is as if `coef_[0]` were used. That is every coefficient when the shape is (1, n),
    but only the first when it is (n,). Flatten `coef_` instead."""
