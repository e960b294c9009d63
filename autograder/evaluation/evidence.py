"""The evidence in a verdict's message. It quotes numbers from public cases only."""

from contextlib import suppress

import numpy as np

from autograder.core.comparison import is_boolean, to_float_array
from autograder.core.formatting import format_arguments, format_contrast, format_shape, format_value
from autograder.core.i18n import _
from autograder.diagnosis.attempt import Attempt
from autograder.diagnosis.exceptions import find_root_cause
from autograder.evaluation.svg_plot import render_comparison
from autograder.execution.protocol import Failure, TaskResult

_MAX_DIFFERENCES = 4


def indent_lines(text: str) -> list[str]:
    """Return the lines of `text` with the indentation that marks them as quoted."""
    return [f"  {line}" for line in text.splitlines()]


def describe_unknown_cause() -> str:
    """Return the line for a wrong result that has neither a diagnosis nor a location."""
    return _("The cause is not one that we recognise. This is the smallest failing case.")


def describe_exception(failure: Failure, task_result: TaskResult | None = None) -> list[str]:
    """Return the traceback of `failure`, then that of its root cause in `task_result`."""
    lines = indent_lines(failure.traceback)
    if not lines and task_result and task_result.observations:
        lines = [_("Calling your answer, or using what it returned, gave:")]
    if failure.exception_type:
        lines.append(f"  {failure.exception_type}: {failure.message}".rstrip(": "))
    if task_result and (cause := find_root_cause(failure, task_result.unbound_names)):
        text = _("`{name}` is not defined, because this earlier statement fails:")
        lines += [text.format(name=failure.missing_name), *describe_exception(cause)]
    return lines


def describe_first_wrong_case(attempt: Attempt) -> list[str]:
    """Return the arguments and both results of the first case that `attempt` gets wrong."""
    index = (attempt.raised_indices or attempt.wrong_indices)[0]
    failure = attempt.results[index].failure
    if index >= attempt.key.public_count:
        if failure:
            return describe_exception(failure._replace(message=""), attempt.task_result)
        return [_("It passes the public cases, and fails on new cases of the same kind.")]
    inputs = format_arguments(attempt.key.cases[index])
    lines = [_("With {inputs}:").format(inputs=inputs)] if inputs else []
    if failure:
        return lines + describe_exception(failure, attempt.task_result)
    differences = [f"  {line}" for line in _describe_differences(attempt, index)[:_MAX_DIFFERENCES]]
    return lines + differences if differences else []


def _describe_differences(attempt: Attempt, index: int) -> list[str]:
    key, result = attempt.key, attempt.results[index]
    if result.measurements is None:
        if key.exercise.has_custom_probe:  # The value is the probe's, and not the answer's.
            return []
        return [_("we got {actual}.").format(actual=format_value(result.observation.value))]
    if _is_unpacked_array(attempt, index):
        text = _("you return the one array {actual}, and `{names}` is expected.")
        value, names = result.observation.value, ", ".join(key.exercise.returns)
        return [text.format(actual=format_value(value), names=names)]
    lines = []
    for name, expected in key.expected[index].items():
        actual = result.measurements.get(name)
        if name not in result.measurements or key.is_equal(actual, expected):
            continue
        if name == key.exercise.id:
            text = _("you return {actual}, and {expected} is expected.")
        elif is_boolean(expected) and expected:
            text = _("not yet true: {name}.")
        else:
            text = _("{name}: you have {actual}, and {expected} is expected.")
        actual_text, expected_text = format_contrast(actual, expected)
        lines.append(text.format(name=_(name), actual=actual_text, expected=expected_text))
    return lines


def _is_unpacked_array(attempt: Attempt, index: int) -> bool:
    """Whether the entries of one vector were taken for several results, which should be arrays."""
    value, expected = attempt.results[index].observation.value, attempt.key.expected[index]
    is_vector = isinstance(value, np.ndarray) and value.ndim == 1
    return is_vector and any(np.ndim(expected.get(name, 0)) for name in attempt.exercise.returns)


def plot_first_difference(attempt: Attempt) -> str:
    """Return an SVG of the first public case where the curve of `attempt` is wrong, or ""."""
    key = attempt.key
    for index in attempt.wrong_indices:
        if index < key.public_count and (measurements := attempt.results[index].measurements):
            with suppress(Exception):  # Wrong measurements may have any form.
                expected = key.exercise.picture(key.expected[index], key.cases[index])
                actual = key.exercise.picture(measurements, key.cases[index])
                if (
                    expected
                    and actual
                    and not key.is_equal(np.ravel(actual.y), np.ravel(expected.y))
                ):
                    return render_comparison(actual, expected)
    return ""


def describe_unusual_type(attempt: Attempt) -> list[str]:
    """Return a note if the right values of `attempt` are in a list, a column or an `np.matrix`."""
    result = attempt.results[0]
    for position, (name, expected) in enumerate(attempt.key.expected[0].items()):
        actual, expected_array = (result.measurements or {})[name], to_float_array(expected)
        if expected_array is None or is_boolean(expected):
            continue
        if result.observation.return_type == "matrix":
            return [_("Note: you return an `np.matrix`. A plain array is safer, as `*` differs.")]
        if (shape := np.asarray(to_float_array(actual)).shape) != expected_array.shape:
            note = _(
                "Note: you return shape {actual} where {expected} is expected. The values "
                "are right, but an extra dimension can cause unintended broadcasting "
                "later."
            )
            return [note.format(actual=shape, expected=format_shape(expected_array))]
        if position == 0 and isinstance(actual, list) and isinstance(expected, np.ndarray):
            return [_("Note: you return a list. Later arithmetic needs a NumPy array.")]
    return []
