"""Detect that a private exercise has changed, by its behaviour on its public cases."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.core.checksums import compute_digest
from autograder.core.exercise import Exercise
from autograder.evaluation.reference_key import ReferenceKey


def compute_revision(exercises: Iterable[Exercise]) -> str:
    """Return a digest of the public cases and expected results of the private `exercises`.

    It is "" if there is no private exercise, or if one fails or is not deterministic.
    """
    private = [exercise for exercise in exercises if exercise.is_private]
    try:
        first, second = (
            _format_value([_list_public_results(e) for e in private]) for _attempt in range(2)
        )
    except Exception:  # Grading meets the same error, and reports it for each student.
        return ""
    return compute_digest(first.encode())[:16] if private and first == second else ""


def _list_public_results(exercise: Exercise) -> list[Any]:
    key = ReferenceKey(exercise, seed=0)
    return [exercise.id, key.cases[: key.public_count], key.expected[: key.public_count]]


def _format_value(value: Any) -> str:
    """Return `value` as text, rounded so that it is the same on every machine."""
    if isinstance(value, np.ndarray | np.generic):
        return _format_value(value.tolist())
    if isinstance(value, dict):
        return _format_value(list(value.items()))
    if isinstance(value, list | tuple):
        return f"[{','.join(map(_format_value, value))}]"
    if isinstance(value, float):
        return f"{round(value, 9) + 0.0:.6g}"
    return ascii(value) if isinstance(value, str | int) else type(value).__name__
