"""Stands in for each withheld solution. The students' package has it as `solutions.withheld`."""

import sys
from collections.abc import Callable
from functools import wraps
from typing import Any


class WithheldError(RuntimeError):
    """A withheld solution was called, and the learner has not defined a replacement."""


def withhold(stub: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that calls the learner's own definition of the name of `stub`."""

    @wraps(stub, updated=())
    def call_replacement(*args: Any, **kwargs: Any) -> Any:
        replacement = getattr(sys.modules.get("__main__"), stub.__name__, None)
        if callable(replacement) and getattr(replacement, "__module__", "") != stub.__module__:
            return replacement(*args, **kwargs)
        from autograder.core.i18n import _

        message = _(
            "Your instructor has withheld the solution of `{name}`. Define your own `{name}`, "
            "after any import of it, and it is used instead."
        )
        raise WithheldError(message.format(name=stub.__name__))

    return call_replacement
