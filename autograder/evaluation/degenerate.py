"""Detect answers that compute nothing: every output is a constant or one of the arguments."""

import marshal
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from autograder.core.case import File
from autograder.core.comparison import to_float_array, values_match
from autograder.core.exercise import Answer
from autograder.core.values import UnsupportedValue, serialize_value
from autograder.diagnosis.answer_key import AnswerKey, CaseResult
from autograder.diagnosis.attempt import Attempt
from autograder.execution.protocol import PROBE_ARGUMENT, Failure, Observation

_TOLERANCE = 2e-7
"""Admits an argument that was converted to 32-bit floats."""


class _Sample(NamedTuple):
    """One output, and the arguments of the call that produced it."""

    value: Any
    arguments: list[Any]


def is_degenerate(attempt: Attempt) -> bool:
    """Whether `attempt` shows no evidence of work, and so earns no partial credit."""
    key = attempt.key
    if _is_trivial_reference(key):
        return False
    if key.exercise.kind == "draw" or _observes_return_value(attempt):
        return not attempt.raised_indices and _is_trivial(_get_samples(key, attempt.results))
    return _is_trivial_recording(attempt)


def _is_trivial_reference(key: AnswerKey) -> bool:
    """Whether the cases of `key` cannot tell a right answer from a constant or an argument."""
    if key.exercise.has_custom_probe:
        return len(key.cases) < 2
    return _is_trivial(_get_samples(key, [key.get_result((), i) for i in range(len(key.cases))]))


def _observes_return_value(attempt: Attempt) -> bool:
    """Whether the observations of `attempt` hold its whole return values, so no rerun is needed."""
    return (
        not attempt.exercise.has_custom_probe
        and not any(isinstance(value, File) for value in attempt.key.cases[0].values())
        and not any(
            isinstance(result.observation.value, UnsupportedValue) for result in attempt.results
        )
    )


def _get_samples(key: AnswerKey, results: Sequence[CaseResult]) -> list[_Sample]:
    return [
        _Sample(result.observation.value, list(case.values()))
        for result, case in zip(results, key.task.cases, strict=True)
    ]


def _observe_with_recording(answer: Answer, /, probe_code: bytes, *arguments: Any) -> Any:
    """Replace `Exercise.observe`, whose code is `probe_code`. `arguments` holds the case twice."""
    import marshal
    from types import FunctionType

    from autograder.execution.sandbox.replay import record_and_replay

    probe, count = FunctionType(marshal.loads(probe_code), globals()), len(arguments) // 2
    return record_and_replay(probe, answer, arguments[:count], arguments[count:])


def _is_trivial_recording(attempt: Attempt) -> bool:
    """Whether the return values of `attempt` are trivial, and explain all that was observed."""
    key, task = attempt.key, attempt.task
    cases = [
        {PROBE_ARGUMENT: task.probe, **case, **{f"{name} copy": case[name] for name in case}}
        for case in task.cases
    ]
    probe = marshal.dumps(_observe_with_recording.__code__)
    rerun = attempt.rerun_task(probe=probe, cases=cases, timeout_seconds=3 * task.timeout_seconds)
    if rerun.status != "done":
        return False
    samples: dict[str, list[_Sample]] = defaultdict(list)
    try:
        for index, actual in enumerate(attempt.results):
            recording = rerun.observations[index].value
            if recording["raised"]:
                return False
            failure = Failure(recording["error"], "") if recording["error"] else None
            replayed = key.measure_observation(Observation(recording["value"], failure), index)
            if not key.is_same_result(actual, replayed, compare_messages=False):
                return False
            for label, arguments, value in recording["outputs"]:
                samples[label].append(_Sample(value, list(arguments)))
    except KeyError, TypeError, ValueError:  # The recording failed, which proves nothing.
        return False
    return all(map(_is_trivial, samples.values()))


def _is_trivial(samples: list[_Sample]) -> bool:
    """Whether `samples` are one constant, one argument, or containers of only those."""
    samples = [sample for sample in samples if not _is_empty(sample.value)]
    values = [sample.value for sample in samples]
    if all(values_match(value, values[0], _TOLERANCE) for value in values) or _is_argument(samples):
        return True
    if all(isinstance(value, dict) for value in values):
        return _is_trivial([_Sample(list(value.values()), args) for value, args in samples])
    if not all(isinstance(value, list | np.ndarray) for value in values):
        return False
    # A repeated item, as in `np.zeros(n)` or `[theta] * steps`, may have any count.
    if all(values_match(item, value[0], _TOLERANCE) for value in values for item in value):
        return _is_trivial([_Sample(value[0], args) for value, args in samples])
    return len(set(map(len, values))) == 1 and all(
        _is_trivial([_Sample(value[index], args) for value, args in samples])
        for index in range(len(values[0]))
    )


def _is_empty(value: Any) -> bool:
    return isinstance(value, list | dict | np.ndarray) and not len(value)


def _is_argument(samples: list[_Sample]) -> bool:
    """Whether all `samples` are one argument in any shape, or the size of one of its axes."""
    return any(
        all(_equals_flattened(value, select(args[index])) for value, args in samples)
        for index in range(min(len(sample.arguments) for sample in samples))
        for select in (serialize_value, lambda a: _get_shape(a)[:1], lambda a: _get_shape(a)[-1:])
    )


def _get_shape(value: Any) -> tuple[int, ...]:
    return value.shape if isinstance(value, np.ndarray) else ()


def _equals_flattened(value: Any, argument: Any) -> bool:
    actual, expected = to_float_array(value), to_float_array(argument)
    if actual is None or expected is None:
        return values_match(value, argument, _TOLERANCE)
    return values_match(actual.ravel(), expected.ravel(), _TOLERANCE)
