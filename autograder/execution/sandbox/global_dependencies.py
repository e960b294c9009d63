"""Find the globals and count literals that an answer depends on, and override them."""

import builtins
from collections.abc import Iterator
from contextlib import contextmanager
from types import FunctionType, ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from autograder.core.values import classify_value
from autograder.execution.sandbox.bytecode import list_global_reads, may_hold_count
from autograder.execution.sandbox.count_literals import FunctionSource, get_variable_name
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.runtime_patches import patch_attributes

_UNSET = object()
# Parsed once for each function: loading another slice may replace its lines in `linecache`.
_source_cache: WeakKeyDictionary[FunctionType, FunctionSource] = WeakKeyDictionary()


def find_global_reads(answer: Any, namespace: Namespace) -> dict[str, str]:
    """Return the kind of each global in `namespace` and each count literal that `answer` reads."""
    kinds: dict[str, str] = {}
    for function in _find_reachable_functions(answer, namespace):
        for name in list_global_reads(function.__code__):
            if name in function.__globals__:
                kinds[name] = classify_value(function.__globals__[name])
            elif not hasattr(builtins, name):
                kinds[name] = "undefined"
        if may_hold_count(function.__code__):  # Parsing its source is slow.
            kinds |= {str(count): "typed-in" for count in _get_source(function).counts}
    return kinds


@contextmanager
def override_globals(values: dict[str, Any], answer: Any, namespace: Namespace) -> Iterator[None]:
    """Set `values` in `namespace` within the block. A key such as "97" is a literal of `answer`."""
    counts = {int(name): value for name, value in values.items() if name.isdigit()}
    overrides = {get_variable_name(int(k)) if k.isdigit() else k: v for k, v in values.items()}
    functions = _find_reachable_functions(answer, namespace) if counts else []
    originals = []
    for variables in namespace.module_globals:
        originals += [(variables, name, variables.get(name, _UNSET)) for name in overrides]
        variables.update(overrides)
    try:
        patches = [(f, "__code__", _get_source(f).recompile(counts)) for f in functions]
        with patch_attributes(*patches):
            yield
    finally:
        for variables, name, value in originals:
            variables[name] = value
            if value is _UNSET:
                del variables[name]


def _find_reachable_functions(answer: Any, namespace: Namespace) -> list[FunctionType]:
    """Return the functions of `namespace` that `answer` is, contains or can call."""
    functions: list[FunctionType] = []
    visited_ids: set[int] = set()
    pending = [answer]
    while pending:
        item = pending.pop()
        if id(item) in visited_ids:
            continue
        visited_ids.add(id(item))
        if isinstance(item, type):
            members = vars(item).items()
            pending += [v for k, v in members if callable(v) and not k.startswith("__annotate")]
        elif isinstance(item, ModuleType):
            if namespace.owns_globals(vars(item)):
                pending += vars(item).values()
        elif wrapped := callable(item) and getattr(item, "__wrapped__", None):
            pending.append(wrapped)
        if isinstance(item, FunctionType) and namespace.owns_globals(item.__globals__):
            functions.append(item)
            pending += map(item.__globals__.get, list_global_reads(item.__code__))
    return functions


def _get_source(function: FunctionType) -> FunctionSource:
    if function not in _source_cache:
        _source_cache[function] = FunctionSource(function.__code__, function.__globals__)
    return _source_cache[function]
