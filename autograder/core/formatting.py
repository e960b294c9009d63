"""Format values and cases as short text, for feedback."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from autograder.core.case import Case, File
from autograder.core.comparison import to_float_array
from autograder.core.i18n import _
from autograder.core.values import UnsupportedValue

_MAX_ARRAY_SIZE = 30
_MAX_ITEM_COUNT = 12


def format_names(names: Iterable[str]) -> str:
    """Return `names` in backticks, separated by commas."""
    return ", ".join(f"`{name}`" for name in names)


def format_shape(value: Any) -> str:
    """Return the shape of `value`, such as "(3, 1)", or "one number"."""
    return str(np.shape(value)) if np.ndim(value) else _("one number")


def format_value(value: Any, digits: int = 4) -> str:
    """Return `value` on one line, with about `digits` significant digits."""
    if isinstance(value, UnsupportedValue):
        return _("an object of type {kind}").format(kind=value.type_name[:40])
    if isinstance(value, File):
        return _("a file that holds {text}").format(text=format_value(value.text))
    if isinstance(value, float | np.floating):
        return f"{value + 0.0:.{digits}g}"
    if isinstance(value, dict):
        items = [f"{name!r:.40}: {format_value(item, digits)}" for name, item in value.items()]
        return f"{{{_join_items(items)}}}"
    if isinstance(value, np.ndarray | list | tuple):
        array = to_float_array(value)
        if array is not None and array.size > _MAX_ARRAY_SIZE:
            return _("an array of shape {shape}").format(shape=array.shape)
        if isinstance(value, np.ndarray) and not value.ndim:
            return format_value(value.item(), digits)
        items = [format_value(item, digits) for item in value[: _MAX_ITEM_COUNT + 1]]
        return f"[{_join_items(items)}]"
    text = repr(value.item() if isinstance(value, np.generic) else value)
    return text if len(text) <= 160 else text[:160] + "..."


def _join_items(items: list[str]) -> str:
    return ", ".join(items[:_MAX_ITEM_COUNT] + ["..."] * (len(items) > _MAX_ITEM_COUNT))[:600]


def format_contrast(actual: Any, expected: Any) -> tuple[str, str]:
    """Return `actual` and `expected` with enough digits to differ, or the entries that differ."""
    for digits in (4, 6, 8):
        texts = format_value(actual, digits), format_value(expected, digits)
        if texts[0] != texts[1]:
            return texts
    left, right = to_float_array(actual), to_float_array(expected)
    if left is None or right is None or left.shape != right.shape or not left.ndim:
        return texts
    index = np.unravel_index(np.argmax(~np.isclose(left, right)), left.shape)
    template, position = _("{value} at position {index}"), list(map(int, index))
    return (
        template.format(value=format_value(left[index], 6), index=position),
        template.format(value=format_value(right[index], 6), index=position),
    )


def format_arguments(case: Case) -> str:
    """Return the arguments of `case`, as in "X = [[1, 2]], y = [3]"."""
    return ", ".join(f"{name} = {format_value(value)}" for name, value in case.arguments.items())
