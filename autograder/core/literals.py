"""Format data as Python source, for a module that imports what a checks file does."""

from typing import Any

import numpy as np

from autograder.core.case import Case
from autograder.core.values import UnsupportedValue

_SCALAR_TYPES = (type(None), bool, int, float, complex, str, bytes, range, slice)
# The public named tuples, each with the number of its leading fields that a checks file records.
_FIELD_COUNTS = {"Failure": 2, "File": 2, "Observation": 3}


class NotLiteralError(TypeError):
    """A value of the type named `args[0]` has no literal."""


def format_literal(value: Any) -> str:
    """Return an expression that evaluates to `value`, or raise `NotLiteralError`.

    Fields are passed by position, so that their names are not part of the file format.
    """
    value_type, type_name = type(value), type(value).__name__
    if value_type in _SCALAR_TYPES:
        return repr(value)
    if isinstance(value, np.ndarray):
        items = format_literal(value.tolist())
        return f"np.array({items}, {value.dtype.str!r}).reshape({value.shape})"
    if isinstance(value, np.generic):
        return format_literal(value.item())
    if value_type in (dict, Case):
        items = ", ".join(f"{format_literal(k)}: {format_literal(v)}" for k, v in value.items())
        return f"Case(**{{{items}}})" if value_type is Case else f"{{{items}}}"
    if value_type in (list, tuple):
        items = "".join(f"{format_literal(item)}, " for item in value)
        return f"[{items}]" if value_type is list else f"({items})"
    if value_type in (set, frozenset):
        return f"{type_name}([{', '.join(sorted(map(format_literal, value)))}])"
    if value_type is UnsupportedValue:
        return f"UnsupportedValue({value.type_name!r})"
    if type_name in _FIELD_COUNTS and value_type.__module__.startswith("autograder."):
        return f"{type_name}({', '.join(map(format_literal, value[: _FIELD_COUNTS[type_name]]))})"
    raise NotLiteralError(type_name)
