"""Convert a return value to plain data: numbers, arrays and text, with no methods of its own."""

import numbers
from collections import deque
from dataclasses import dataclass
from typing import Any

import numpy as np

MAX_ITEMS = 200_000
MAX_DEPTH = 12


@dataclass(frozen=True)
class UnsupportedValue:
    """An object that is not data. Only the name of its type is kept."""

    type_name: str


class ResultTooLargeError(Exception):
    """The result exceeds `MAX_ITEMS` or `MAX_DEPTH`."""


def serialize_value(value: Any) -> Any:
    """Return `value` as None, numbers, text, float arrays, lists, dicts or `UnsupportedValue`."""
    if type(value) is np.ndarray and value.dtype == float and 1 < value.size < MAX_ITEMS:
        return value.copy()  # Fast path: nearly every result is such an array or a float.
    return value if type(value) is float else _Serializer().serialize(value, 0)


class _Serializer:
    def __init__(self) -> None:
        self._item_count = 0

    def _add_items(self, count: int, depth: int) -> None:
        self._item_count += count
        if self._item_count > MAX_ITEMS or depth > MAX_DEPTH:
            raise ResultTooLargeError(f"over {MAX_ITEMS:,} numbers or {MAX_DEPTH} levels deep")

    def serialize(self, value: Any, depth: int) -> Any:
        self._add_items(1 + len(value) // 10 if isinstance(value, str) else 1, depth)
        if type(value) is np.ndarray:
            return self._serialize_array(value, depth)
        if value is None or type(value) in (bool, float, str, UnsupportedValue):
            return value
        if isinstance(value, np.floating):
            return float(value)
        if isinstance(value, np.ndarray | np.generic) or hasattr(type(value), "to_numpy"):
            return self._serialize_array(np.asarray(value), depth)
        if isinstance(value, int) and abs(value) < 2**63:
            return int(value)
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            return float(value)  # type: ignore[arg-type]
        if isinstance(value, list | tuple | range | deque):
            return [self.serialize(item, depth + 1) for item in value]
        if isinstance(value, dict):
            return {str(key): self.serialize(item, depth + 1) for key, item in value.items()}
        if hasattr(type(value), "detach"):
            return self._serialize_array(value.detach().cpu().numpy(), depth)
        return UnsupportedValue(type(value).__name__)

    def _serialize_array(self, array: Any, depth: int) -> Any:
        self._add_items(array.size, depth)
        if array.dtype.kind == "c" and not array.imag.any():
            array = array.real
        if array.ndim and array.dtype.kind in "biuf":
            return array.astype(float)
        return self.serialize(array.tolist(), depth + 1)


def classify_value(value: Any) -> str:
    """Return the kind of `value`: "int", "float", "array1", "array2" and so on, or "other"."""
    if isinstance(value, int | np.integer):
        return "int"
    if isinstance(value, float):
        return "float"
    return f"array{value.ndim}" if isinstance(value, np.ndarray) else "other"
