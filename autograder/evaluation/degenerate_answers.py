"""Generate answers that compute nothing, which `linreg verify` expects to earn nothing."""

import copy
import dis
import functools
import inspect
import itertools
import random
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from autograder.core.case import File
from autograder.core.exercise import Answer
from autograder.evaluation.reference_key import ReferenceKey

_MAX_TUPLES = 40
"""How many tuples of constants and arguments to sample for one exercise."""
_CONSTANTS: tuple[Any, ...] = (0, 1, [], None, True, False, {}, (), "")

type _Expression = Callable[[Sequence[Any]], Any]
"""A function from an answer's arguments to one result."""


def generate_degenerate_answers(key: ReferenceKey) -> dict[str, Answer]:
    """Return degenerate answers to the exercise of `key`, each under a description."""
    if isinstance(key.exercise.answer, type):
        return dict(_generate_classes(key.exercise.answer))
    return {f"`return {text}`": _build_function(body) for text, body in _generate_expressions(key)}


def _build_function(expression: _Expression) -> Answer:
    return lambda *args, **kwargs: expression([*args, *kwargs.values()])


def _generate_expressions(key: ReferenceKey) -> Iterator[tuple[str, _Expression]]:
    reference = key.exercise.answer
    atoms: dict[str, _Expression] = {repr(c): _build_constant(c) for c in _CONSTANTS}
    names = list(inspect.signature(reference).parameters)
    atoms |= {name: _build_argument(index, lambda value: value) for index, name in enumerate(names)}
    yield from atoms.items()
    for index, name in enumerate(names):
        yield f"copy({name})", _build_argument(index, copy.deepcopy)
        yield f"[{name}]", _build_argument(index, lambda value: [value])
        yield f"zeros_like({name})", _build_argument(index, functools.partial(_fill_values, 0))
    # Calling the reference for its shapes must not draw or write anything.
    has_files = any(isinstance(value, File) for value in key.cases[0].values())
    if key.exercise.kind != "draw" and not has_files:
        yield "zeros_like(expected)", functools.partial(_fill_result, 0, reference)
        yield "ones_like(expected)", functools.partial(_fill_result, 1, reference)
    if arity := _get_arity(key):
        choices = ["0", "1", "[]", *names]
        rng = random.Random(0)
        count = len(choices) ** arity
        for number in rng.sample(range(count), min(count, _MAX_TUPLES)):
            texts = [choices[number // len(choices) ** i % len(choices)] for i in range(arity)]
            yield ", ".join(texts), _build_tuple([atoms[text] for text in texts])


def _build_constant(value: Any) -> _Expression:
    return lambda args: copy.copy(value)


def _build_argument(index: int, convert: Callable[[Any], Any]) -> _Expression:
    return lambda args: convert(args[index])


def _build_tuple(items: list[_Expression]) -> _Expression:
    return lambda args: tuple(item(args) for item in items)


def _fill_result(number: int, reference: Answer, args: Sequence[Any]) -> Any:
    try:
        return _fill_values(number, reference(*copy.deepcopy(args)))
    except Exception:  # Rejecting invalid arguments is work, and may earn credit.
        return None


def _fill_values(number: int, value: Any) -> Any:
    """Return the containers and shapes of `value`, with `number` in every position."""
    if type(value) in (list, tuple):
        return type(value)(_fill_values(number, item) for item in value)
    if isinstance(value, np.ndarray):
        return np.full(value.shape, float(number))
    return value.new_full(value.shape, number) if hasattr(value, "new_full") else number


def _get_arity(key: ReferenceKey) -> int:
    """Return the length of the tuple that the reference of `key` returns, or else 0."""
    results = []

    def call_reference(*args: Any, **kwargs: Any) -> Any:
        results.append(key.exercise.answer(*args, **kwargs))
        return results[-1]

    key.run_implementation(call_reference, key.task.cases[0])
    return max((len(result) for result in results if isinstance(result, tuple)), default=0)


def _generate_classes(reference: type) -> Iterator[tuple[str, Answer]]:
    results: dict[str, _Expression] = {
        "None": lambda args: None,
        "0": lambda args: 0,
        "self": lambda args: args[0],
        "their argument": lambda args: args[1],
        "self or their argument": lambda args: args[0 if args[-1] else 1],
    }
    for (text, result), value in itertools.product(results.items(), (None, 0, 1)):
        description = f"a class whose methods return {text} and set attributes to {value}"
        yield description, _build_class(reference, result, value)


def _build_class(reference: type, result: _Expression, value: int | None) -> type:
    """Return a class with the methods of `reference`. A `value` of None sets no attribute."""

    def build_method(original: Answer) -> Answer:
        is_mutator = bool(_get_stored_attributes(original))

        @functools.wraps(original)
        def call_method(self: Any, *args: Any, **kwargs: Any) -> Any:
            if original.__name__ == "__init__":
                return vars(self).update(kwargs)
            if value is not None:
                vars(self).update(dict.fromkeys(_get_stored_attributes(original), value))
            return result([self, args[0] if args else None, is_mutator])

        return call_method

    methods = {k: build_method(v) for k, v in vars(reference).items() if inspect.isfunction(v)}
    return type(reference.__name__, reference.__bases__, methods)


def _get_stored_attributes(method: Answer) -> list[str]:
    return [step.argval for step in dis.get_instructions(method) if step.opname == "STORE_ATTR"]
