"""Compare an actual result with the expected one: shape before value, and never by broadcasting."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
_FLOAT = np.dtype(float)


def to_float_array(value: Any) -> Array | None:
    """Return `value` as an array of floats, or None if it is not numbers in a regular shape."""
    if isinstance(value, list):  # A history of costs may mix numbers and 1 by 1 arrays.
        value = [v.item() if isinstance(v, np.ndarray) and v.shape == (1, 1) else v for v in value]
    try:
        array = np.asarray(value)
    except ValueError:
        return None
    return array.astype(float, copy=False) if array.dtype.kind in "biuf" else None


def conform_shape(actual: Any, expected: Array, strict: bool = False) -> Array | None:
    """Return `actual` in the shape of `expected`, or None if its shape is not equivalent.

    Unless `strict`, a column or a row counts as a vector, and a one-element array as a number.
    """
    array = to_float_array(actual)
    if array is None or array.shape == expected.shape:
        return array
    is_equivalent = not strict and expected.ndim <= 1 and array.squeeze().ndim <= 1
    return array.reshape(expected.shape) if is_equivalent and array.size == expected.size else None


def is_close(actual: Array, expected: Array, tolerance: float) -> bool:
    """Whether `actual` is within the relative `tolerance` of `expected`, of the same shape."""
    if actual.tobytes() == expected.tobytes():
        return True
    magnitudes = np.abs(expected)
    if not math.isfinite(max_magnitude := float(magnitudes.max(initial=0))):
        is_finite = np.isfinite(expected)
        return np.array_equal(
            actual[~is_finite], expected[~is_finite], equal_nan=True
        ) and is_close(actual[is_finite], expected[is_finite], tolerance)
    is_within = abs(actual - expected) <= _compute_max_error(magnitudes, max_magnitude, tolerance)
    return bool(np.count_nonzero(is_within) == magnitudes.size)  # Faster than `all`.


def _compute_max_error(magnitudes: Any, max_magnitude: float, tolerance: float) -> Any:
    # The largest entry contributes, so that a value near 0 need not be exact.
    return tolerance * (magnitudes + (max_magnitude / 100 + 1e-4))


def values_match(actual: Any, expected: Any, tolerance: float, strict: bool = False) -> bool:
    """Whether the serialized `actual` equals `expected` within `tolerance`, in `strict` shape."""
    if type(actual) is type(expected) is float and math.isfinite(expected):  # Faster than arrays.
        return bool(
            abs(actual - expected) <= _compute_max_error(abs(expected), abs(expected), tolerance)
        )
    if type(actual) is type(expected) is np.ndarray and _have_same_layout(actual, expected):
        return is_close(actual, expected, tolerance)
    if isinstance(expected, dict):
        return (
            isinstance(actual, dict)
            and actual.keys() == expected.keys()
            and all(
                values_match(actual[name], expected[name], tolerance, strict) for name in expected
            )
        )
    if (expected_array := to_float_array(expected)) is not None:
        array = conform_shape(actual, expected_array, strict)
        return array is not None and is_close(array, expected_array, tolerance)
    if isinstance(expected, list | tuple):
        return (
            isinstance(actual, list | tuple)
            and len(actual) == len(expected)
            and all(
                values_match(a, b, tolerance, strict) for a, b in zip(actual, expected, strict=True)
            )
        )
    return type(actual) is type(expected) and bool(actual == expected)


def _have_same_layout(actual: Array, expected: Array) -> bool:
    return actual.shape == expected.shape and actual.dtype == expected.dtype == _FLOAT


def is_boolean(value: Any) -> bool:
    """Whether `value` is a Python or NumPy boolean."""
    return isinstance(value, bool | np.bool_)


def compute_l1_norm(value: Any) -> float:
    """Return the sum of the absolute values of all numbers in `value`."""
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "biuf":
        return float(np.abs(np.asarray(value, dtype=float)).sum())
    if isinstance(value, int | float):
        return abs(value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(compute_l1_norm, value)) if isinstance(value, list | tuple) else 0
