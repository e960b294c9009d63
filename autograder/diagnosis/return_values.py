"""Rules about the form of a return value, whatever its numbers mean."""

import itertools
import math

from autograder.core.comparison import to_float_array
from autograder.core.i18n import _
from autograder.core.values import UnsupportedValue
from autograder.diagnosis.attempt import Attempt, Diagnosis

_MAX_PERMUTATIONS = 24


def detect_missing_result(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that returns None or, in a plotting exercise, draws nothing."""
    if attempt.exercise.kind == "draw":
        is_missing = _is_constant(attempt) and not attempt.results[0].observation.value
        advice = _("Your function draws nothing.")
    else:
        is_missing = all(
            attempt.results[index].observation.return_type == "NoneType"
            and attempt.key.get_result((), index).observation.return_type != "NoneType"
            for index in attempt.wrong_indices
        )
        advice = _(
            "Your function returns None. Tip: It needs a `return` on every path, and "
            "printing a value does not return it."
        )
    return [Diagnosis("returns-nothing", advice, 0)] if is_missing else []


def detect_constant_result(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that returns the same value in every case, except nan or inf."""
    value = attempt.results[0].observation.value
    is_nonfinite = isinstance(value, float) and not math.isfinite(value)
    if is_nonfinite or isinstance(value, UnsupportedValue) or not _is_constant(attempt):
        return []
    advice = _(
        "You return the same result for every input. Tip: It must be computed from the arguments."
    )
    if (array := to_float_array(value)) is not None and not array.any():
        advice = _(
            "Your result is zero for every input. Tip: Common causes are `//`, which "
            "turns a small fraction into 0, and a result that is initialised but never "
            "updated."
        )
    return [Diagnosis("constant-result", advice, 0)]


def _is_constant(attempt: Attempt) -> bool:
    """Whether `attempt` has one value in all cases, although the reference's value varies."""
    key = attempt.key
    actual = [result.observation.value for result in attempt.results]
    expected = [key.get_result((), index).observation.value for index in range(len(actual))]
    return (
        not attempt.raised_indices
        and not all(key.is_equal(value, expected[0]) for value in expected)
        and all(key.is_equal(value, actual[0]) for value in actual)
    )


def detect_swapped_results(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that returns the right results in another order."""
    key, names = attempt.key, attempt.exercise.returns
    values = [result.observation.value for result in attempt.results]
    if not names or not all(isinstance(v, list) and len(v) == len(names) for v in values):
        return []
    for order in itertools.islice(itertools.permutations(range(len(names))), 1, _MAX_PERMUTATIONS):
        if all(
            key.is_equal(dict(zip(names, (value[i] for i in order), strict=True)), expected)
            for value, expected in zip(values, key.expected, strict=True)
        ):
            advice = _("The values are right but in another order. Return `{names}`.")
            return [Diagnosis("results-swapped", advice.format(names=", ".join(names)), 0.75)]
    return []


def detect_wrong_form(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` with a value that is not data, or that `measure` rejects."""
    names, values = attempt.exercise.returns, [r.observation.value for r in attempt.results]
    is_data = not any(isinstance(value, UnsupportedValue) for value in values)
    is_measured = all(result.measurements is not None for result in attempt.results)
    if attempt.raised_indices or (is_data and is_measured):
        return []
    advice = _("Your result does not have the type or shape that the statement asks for.")
    if attempt.exercise.kind == "draw":
        advice = _(
            "The plot does not have the lines and points that the statement asks for, on one "
            "pair of axes."
        )
    elif names and not all(isinstance(v, list) and len(v) == len(names) for v in values):
        advice = _("The exercise asks for {count} results: `{names}`.")
        advice = advice.format(count=len(names), names=", ".join(names))
    return [Diagnosis("wrong-form", advice, 0)]


def detect_nondeterminism(attempt: Attempt) -> list[Diagnosis]:
    """Diagnose an `attempt` that gives two results for one input."""
    may_be_random = attempt.exercise.needs or attempt.exercise.has_custom_probe
    if may_be_random or attempt.raised_indices:
        return []
    rerun = attempt.rerun_task(cases=[attempt.key.cases[attempt.wrong_indices[0]].arguments] * 2)
    values = [observation.value for observation in rerun.observations]
    if len(values) < 2 or attempt.key.is_equal(*values):
        return []
    advice = _(
        "Two calls with the same arguments give different results. Tip: Common causes are "
        "unseeded random numbers, `np.empty`, and state kept in a global variable or a "
        "default argument."
    )
    return [Diagnosis("not-repeatable", advice)]
