"""Rules that find one relation between the actual and the expected numbers in every case."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from autograder.core.comparison import Array, conform_shape, is_boolean, is_close, to_float_array
from autograder.core.exercise import Exercise
from autograder.core.formatting import format_shape
from autograder.core.i18n import _
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.hard_coded_counts import diagnose_fixed_divisor

_NOT_FINITE, _ROUNDED = "not-finite", "rounded"
_MIN_DISTINCT_RESULTS = 3
"""With fewer, a relation could hold by chance."""
_ROW_COUNT_FACTORS: dict[str, Callable[[int], float]] = {
    "m": lambda m: m,
    "1/m": lambda m: 1 / m,
    "m²": lambda m: m * m,
    "m/(m - 1)": lambda m: m / max(m - 1, 1e-9),
    "(m - 1)/m": lambda m: max(m - 1, 1e-9) / m,
    "m/(m + 1)": lambda m: m / (m + 1),
}


class _Sample(NamedTuple):
    """One measurement in one case."""

    actual: Any
    expected: Array
    row_count: int


def detect_rounding(attempt: Attempt) -> list[Diagnosis]:
    """Return the numeric patterns of `attempt` if one of them is rounding."""
    diagnoses = match_numeric_patterns(attempt)
    return diagnoses if any(diagnosis.id == _ROUNDED for diagnosis in diagnoses) else []


def match_numeric_patterns(attempt: Attempt) -> list[Diagnosis]:
    """Return a diagnosis for each wrong numeric measurement of `attempt` that has a pattern."""
    key, diagnoses = attempt.key, dict[str, Diagnosis]()
    if any(result.measurements is None for result in attempt.results):
        return []
    for name in attempt.wrong_measurement_names:
        samples = [
            _Sample((result.measurements or {}).get(name), array, _count_rows(case))
            for result, expected, case in zip(
                attempt.results, key.expected, key.task.cases, strict=True
            )
            if not is_boolean(expected.get(name))
            and (array := to_float_array(expected.get(name))) is not None
        ]
        subject = _("Your result for “{name}”") if " " in name else _("Your `{name}`")
        subject = _("Your result") if name == key.exercise.id else subject.format(name=_(name))
        diagnosis = _match_pattern(samples, key.exercise, subject)
        if diagnosis and (diagnosis.id != _NOT_FINITE or all(map(_is_finite_case, key.cases))):
            credit = diagnosis.credit if len(attempt.is_correct_by_measurement) == 1 else None
            diagnoses.setdefault(diagnosis.id, diagnosis._replace(credit=credit))
    return list(diagnoses.values())


def _is_finite_case(case: dict[str, Any]) -> bool:
    return all(np.isfinite(a).all() for a in map(to_float_array, case.values()) if a is not None)


def _count_rows(arguments: dict[str, Any]) -> int:
    return next((len(v) for v in arguments.values() if isinstance(v, np.ndarray) and v.ndim), 1)


def _match_pattern(samples: list[_Sample], exercise: Exercise, subject: str) -> Diagnosis | None:
    """Return the most specific pattern of `samples`. `subject` names the measurement in advice."""
    if not samples or any(to_float_array(sample.actual) is None for sample in samples):
        return None
    if all(
        (actual := conform_shape(np.transpose(s.actual), s.expected, strict=True)) is not None
        and is_close(actual, s.expected, exercise.tolerance)
        for s in samples
    ):
        advice = _("{subject} is transposed: its rows and columns are swapped.")
        return Diagnosis("transposed", advice.format(subject=subject), 0.5)
    conformed = []
    for sample in samples:
        if (actual := conform_shape(sample.actual, sample.expected, exercise.strict_shape)) is None:
            advice = _(
                "{subject} has the wrong shape: {actual} where {expected} is expected. "
                "Tip: Print the shape of each step to find where it changes."
            )
            shapes = {
                "actual": format_shape(sample.actual),
                "expected": format_shape(sample.expected),
            }
            return Diagnosis("wrong-shape", advice.format(subject=subject, **shapes))
        conformed.append(sample._replace(actual=actual))
    if any(np.isfinite(s.expected).all() and not np.isfinite(s.actual).all() for s in conformed):
        advice = _(
            "{subject} contains nan or inf. Tip: Print the intermediate values to find "
            "where the first one appears."
        )
        return Diagnosis(_NOT_FINITE, advice.format(subject=subject))
    return next(_generate_relations(conformed, exercise.tolerance, subject), None)


def _generate_relations(
    samples: list[_Sample], tolerance: float, subject: str
) -> Iterator[Diagnosis]:
    """Yield each relation that holds in all `samples`, the most specific first."""

    def is_explained_by(relation: Callable[[Array, int], Any]) -> bool:
        return all(
            is_close(actual, np.asarray(relation(expected, row_count), dtype=float), tolerance)
            for actual, expected, row_count in samples
        )

    distinct_results = {s.expected.round(6).tobytes() for s in samples if s.expected.any()}
    if len(distinct_results) < _MIN_DISTINCT_RESULTS:
        return
    largest = max(samples, key=lambda sample: np.abs(sample.expected).max(initial=0))
    index = np.abs(largest.expected).argmax()
    factor = float(largest.actual.flat[index] / largest.expected.flat[index])
    offset = float(largest.actual.flat[index] - largest.expected.flat[index])
    if is_explained_by(lambda expected, m: -expected):
        advice = _(
            "{subject} has the wrong sign throughout. Tip: A common cause is a "
            "subtraction in the wrong order."
        )
        yield Diagnosis("wrong-sign", advice.format(subject=subject), 0.5)
    if abs(factor) > 1e-6 and is_explained_by(lambda expected, m: factor * expected):
        advice = _("{subject} is exactly {factor} times the expected one in every case.").format(
            subject=subject, factor=_format_fraction(factor)
        )
        yield Diagnosis("constant-factor", advice, 0.5)
    if is_explained_by(lambda expected, m: expected + offset):
        advice = _("{subject} differs from the expected one by {offset} in every case.").format(
            subject=subject, offset=f"{offset:+.4g}"
        )
        yield Diagnosis("constant-offset", advice, 0.5)
    if abs(factor) > 1e-9:
        divisor = largest.row_count / factor
        is_whole = divisor >= 3 and abs(divisor - round(divisor)) < 1e-4 * divisor
        if is_whole and is_explained_by(lambda expected, m: expected * m / divisor):
            yield diagnose_fixed_divisor(subject, round(divisor))
        for formula, scale in _ROW_COUNT_FACTORS.items():
            constant = factor / scale(max(largest.row_count, 1))
            if is_explained_by(partial(_scale_by_row_count, constant, scale)):
                yield _diagnose_row_count_factor(subject, _format_fraction(constant), formula)
    if is_explained_by(lambda expected, m: np.flip(expected, -1) if expected.ndim else expected):
        advice = _("{subject} has the right values in reverse order.")
        yield Diagnosis("reversed", advice.format(subject=subject), 0.5)
    is_rounded = any(is_explained_by(partial(_round_values, n)) for n in (None, *range(6)))
    # `return 0` equals any small result rounded, so the rounded results must vary.
    if is_rounded and len(np.unique(np.concatenate([s.actual.ravel() for s in samples]))) > 1:
        advice = _(
            "{subject} is rounded or truncated. Tip: Common causes are `round`, `//`, and "
            "storing a value in an array of integers."
        )
        yield Diagnosis(_ROUNDED, advice.format(subject=subject), 0.5)


def _scale_by_row_count(
    constant: float, scale: Callable[[int], float], values: Array, m: int
) -> Array:
    return values * constant * scale(max(m, 1))


def _round_values(decimals: int | None, values: Array, m: int) -> Array:
    return np.trunc(values) if decimals is None else values.round(decimals)


def _diagnose_row_count_factor(subject: str, constant: str, formula: str) -> Diagnosis:
    advice = _(
        "{subject} is exactly {factor} times the expected one in every case, where m is "
        "the number of rows. Tip: Check each sum, mean and division by m."
    ).format(subject=subject, factor=formula if constant == "1" else f"{constant} × {formula}")
    return Diagnosis("row-count-factor", advice, 0.5)


def _format_fraction(value: float) -> str:
    fraction = Fraction(value).limit_denominator(12)
    return str(fraction) if abs(fraction - value) < 1e-5 * abs(value) else f"{value:.4g}"
