"""Rules about how a result depends on the arguments."""

import itertools
from typing import Any

import numpy as np

from autograder.core.comparison import to_float_array, values_match
from autograder.core.formatting import format_names
from autograder.core.i18n import _
from autograder.diagnosis.attempt import Attempt, Diagnosis


def detect_off_by_one(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that is right for an integer argument plus or minus 1."""
    key = attempt.key

    def matches_shifted_reference(index: int, name: str, shift: int) -> bool:
        count, actual = key.cases[index].get(name), attempt.results[index]
        if type(count) is not int or actual.measurements is None:
            return False
        shifted = key.get_perturbed_result(index, name, count + shift)
        return key.is_equal(actual.measurements, shifted.measurements) and (
            not attempt.fails_only_properties
            or key.is_equal(actual.observation.value, shifted.observation.value)
        )

    for name, shift in itertools.product(attempt.exercise.example.arguments, (-1, 1)):
        indices = range(len(key.cases))
        if "seed" not in name and all(matches_shifted_reference(i, name, shift) for i in indices):
            advice = _(
                "Your result is the right one for `{name} {shift}`: a count or an index "
                "is off by one."
            ).format(name=name, shift="+ 1" if shift > 0 else "- 1")
            return [Diagnosis("one-step-off", advice, 0.5)]
    return []


def detect_ignored_arguments(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose the arguments that change the reference's result, and not that of `attempt`."""
    key = attempt.key
    index = min(2, key.public_count - 1)
    case, actual = key.task.cases[index], attempt.results[index].observation.value
    if attempt.raised_indices or _is_discrete_result(actual, case):
        return []
    expected = key.get_result((), index).observation.value
    perturbed = {
        name: value
        for name in case
        if (value := _perturb_argument(case[name])) is not None
        and not (result := key.get_perturbed_result(index, name, value)).failure
        and not key.is_equal(result.observation.value, expected)
    }
    if not perturbed:
        return []
    rerun = attempt.rerun_task(cases=[case | {name: value} for name, value in perturbed.items()])
    names = format_names(
        name
        for name, observation in zip(perturbed, rerun.observations, strict=False)
        if not observation.failure and values_match(observation.value, actual, tolerance=0)
    )
    advice = _("When we change {names}, the expected result changes, but yours stays the same.")
    return [Diagnosis("argument-ignored", advice.format(names=names))] if names else []


def _is_discrete_result(result: Any, case: dict[str, Any]) -> bool:
    """Whether `result` holds a flag, a count or an entry of `case`, which need not change."""
    if (values := to_float_array(result)) is None:
        return isinstance(result, list) and any(_is_discrete_result(part, case) for part in result)
    inputs = [array.ravel() for array in map(to_float_array, case.values()) if array is not None]
    return set(values.flat) <= set(np.concatenate([values.round().ravel(), *inputs]))


def _perturb_argument(value: Any) -> Any:
    if type(value) is int:
        return value + 1
    if isinstance(value, float):
        return value / 2
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return value * 0.7 + np.linspace(0.1, 0.9, value.size).reshape(value.shape)
    return None
