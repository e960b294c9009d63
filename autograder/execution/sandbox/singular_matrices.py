"""Detect the inversion of a singular matrix, where rounding decides between an error and noise."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial
from types import SimpleNamespace
from typing import Any

import numpy as np

from autograder.execution.sandbox.runtime_patches import patch_attributes

_MAX_CONDITION_NUMBER = 1e14


def watch_singular_inversions(callback: Callable[[], None]) -> AbstractContextManager[None]:
    """Within the block, call `callback` before `inv` or `solve` runs on a singular matrix."""

    def check_and_invert(invert: Callable[..., Any], matrix: Any, *args: Any, **kwargs: Any) -> Any:
        if _is_singular(matrix):
            callback()
        return invert(matrix, *args, **kwargs)

    # Patched beneath the public functions, which an answer may have imported by name.
    linalg: Any = sys.modules["numpy.linalg._linalg"]
    functions = vars(linalg._umath_linalg).copy()
    for name in ("inv", "solve", "solve1"):
        functions[name] = partial(check_and_invert, functions[name])
    return patch_attributes((linalg, "_umath_linalg", SimpleNamespace(**functions)))


def reject_singular_inversions() -> AbstractContextManager[None]:
    """Within the block, `inv` and `solve` raise for a singular matrix, on every platform."""

    def raise_error() -> None:
        raise np.linalg.LinAlgError("Singular matrix")

    return watch_singular_inversions(raise_error)


def _is_singular(matrix: Any) -> bool:
    """Whether `matrix` is singular within rounding, once its rows and columns are scaled."""
    if matrix.dtype.kind not in "iuf" or not matrix.size:
        return False
    with np.errstate(all="ignore"):
        for axis in (-1, -2):
            matrix = matrix / abs(matrix).max(axis, keepdims=True).astype(float)
    # A row or column of zeros, which is now nan, is singular on every platform.
    return bool(np.isfinite(matrix).all() and np.linalg.cond(matrix).max() > _MAX_CONDITION_NUMBER)
