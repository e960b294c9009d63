"""Record what an answer returns to its probe, and replay those results without the answer.

The recording shows the return values that a probe hides from the grader. The replay shows whether
anything else, such as a written file or a raised exception, contributed to the observation.
"""

import functools
import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from autograder.core.values import UnsupportedValue, serialize_value

type Function = Callable[..., Any]

_MAX_ITERATOR_ITEMS = 1000
_object_ids = itertools.count()


class _Call(NamedTuple):
    """One call from the probe. `state` holds the attributes of `self` after a method call."""

    arguments: list[Any]
    result: Any
    state: dict[str, Any]


def record_and_replay(
    probe: Function, answer: Function, arguments: Sequence[Any], argument_copies: Sequence[Any]
) -> dict[str, Any]:
    """Run `probe` on `answer`, then on a stub that only returns the same values.

    `raised` is whether an exception from `answer` ended the first run. `outputs` lists
    `[label, arguments, value]` for each return value and each attribute that a method changed.
    `value` is the replay's observation, and `error` its exception type or "".
    """
    recorder = _Recorder(is_class=isinstance(answer, type))
    _, first_error = _run_probe(probe, _intercept_calls(answer, recorder.record_call), arguments)
    value, error = _run_probe(
        probe, _intercept_calls(answer, recorder.replay_call), argument_copies
    )
    return {
        "raised": first_error is not None and first_error is recorder.last_error,
        "outputs": recorder.outputs,
        "value": value,
        "error": "" if error is None else type(error).__name__,
    }


def _run_probe(
    probe: Function, answer: Function, arguments: Sequence[Any]
) -> tuple[Any, Exception | None]:
    try:
        return probe(answer, *arguments), None
    except Exception as error:
        return None, error


def _intercept_calls(answer: Function, handler: Function) -> Function:
    """Route calls of the function `answer`, or of a class's own methods, through `handler`."""

    def wrap_function(function: Function) -> Function:
        @functools.wraps(function)
        def wrapper(*args: Any, **kwargs: Any) -> Any:
            return handler(function, args, kwargs)

        return wrapper

    if not isinstance(answer, type):
        return wrap_function(answer)
    methods = {
        name: wrap_function(member)
        for name, member in inspect.getmembers_static(answer, inspect.isfunction)
        if (name in ("__init__", "__call__") or not name.startswith("_"))
        and (name in vars(answer) or member.__module__ == answer.__module__)
    }
    return type(answer.__name__, (answer,), methods)


class _Recorder:
    """Stores the outermost calls of one probe run, in order."""

    def __init__(self, is_class: bool) -> None:
        self.outputs: list[list[Any]] = []
        self.last_error: Exception | None = None
        self._is_class = is_class
        self._calls: list[_Call] = []
        self._is_nested = False

    def record_call(self, function: Function, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """Call `function`, and store its result. An exception is stored as the result None."""
        if self._is_nested:
            return function(*args, **kwargs)
        arguments = [*args, *kwargs.values()]
        inputs = _serialize_output(arguments, arguments)
        previous_state = self._get_state(args)
        result, self._is_nested = None, True
        try:
            result = function(*args, **kwargs)
            if isinstance(result, Iterator):
                result = _YieldedItems(itertools.islice(result, _MAX_ITERATOR_ITEMS))
            return iter(result) if isinstance(result, _YieldedItems) else result
        except Exception as error:
            result, self.last_error = None, error
            raise
        finally:
            self._is_nested = False
            state = self._get_state(args)
            self._calls.append(_Call(arguments, result, state))
            changed = {k: v for k, v in state.items() if v is not previous_state.get(k)}
            for name, value in {"return": result, **changed}.items():
                label = f"{getattr(function, '__name__', '')} {name}"
                self.outputs.append([label, inputs, _serialize_output(value, arguments)])

    def replay_call(self, function: Function, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        """Return the next stored result, with `args` and `kwargs` for its stored arguments."""
        call = self._calls.pop(0)
        current_by_id = dict(zip(map(id, call.arguments), [*args, *kwargs.values()], strict=False))

        def substitute_arguments(value: Any) -> Any:
            if id(value) not in current_by_id and type(value) in (list, tuple, _YieldedItems):
                return type(value)(map(substitute_arguments, value))
            return current_by_id.get(id(value), value)

        if call.state:
            vars(args[0]).update(call.state)
        result = substitute_arguments(call.result)
        return iter(result) if isinstance(result, _YieldedItems) else result

    def _get_state(self, args: Sequence[Any]) -> dict[str, Any]:
        return dict(getattr(args[0], "__dict__", {})) if self._is_class and args else {}


class _YieldedItems(list[Any]):
    """The items that an iterator yielded."""


def _serialize_output(value: Any, arguments: list[Any]) -> Any:
    """Return `value` as plain data.

    An object that is not data becomes None if it is one of `arguments` or a bare `object()`.
    Any other, such as a fitted model, becomes a unique string, so that it is never a constant.
    """
    if isinstance(value, list | tuple | set | frozenset | bytes):
        return [_serialize_output(item, arguments) for item in value]
    if isinstance(value, dict):
        return {str(name): _serialize_output(item, arguments) for name, item in value.items()}
    if not isinstance(data := serialize_value(value), UnsupportedValue):
        return data
    if type(value) is object or any(value is argument for argument in arguments):
        return None
    return f"{data.type_name} {next(_object_ids)}"
