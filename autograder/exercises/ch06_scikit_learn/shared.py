"""Helpers for the mistakes of chapter 6, whose answers are classes."""

from functools import partialmethod
from typing import Any

from autograder.core.mistakes import Function, Mistake, map_result


def override_methods(credit: float, **methods: Function) -> Mistake:
    """Declare a mistake that returns the right instance with `methods` overridden.

    Each override takes the instance, then the inherited method as a function, then the arguments.
    """

    def build_instance(result: Any) -> Any:
        base = type(result)
        overrides = {
            name: partialmethod(method, getattr(base, name, None))
            for name, method in methods.items()
        }
        return type(base.__name__, (base,), overrides)(**vars(result))

    return map_result(credit, build_instance)


def set_attributes(instance: Any, **attributes: Any) -> Any:
    """Set `attributes` on `instance`, and return it."""
    vars(instance).update(attributes)
    return instance
