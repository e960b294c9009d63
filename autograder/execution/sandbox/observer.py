"""Call an answer on the cases of a task and record the results. The host evaluates them."""

import builtins
import copy
import importlib
import inspect
import marshal
import tempfile
from annotationlib import Format
from collections.abc import Callable, Iterable, ValuesView
from contextlib import nullcontext, suppress
from functools import partial
from itertools import compress, islice
from pathlib import Path
from types import FunctionType, GeneratorType
from typing import Any

import numpy as np

from autograder.core.case import File
from autograder.core.values import MAX_ITEMS, serialize_value
from autograder.execution.protocol import Observation, Task, TaskResult
from autograder.execution.sandbox import probes
from autograder.execution.sandbox.endless_loops import is_in_endless_loop
from autograder.execution.sandbox.global_dependencies import find_global_reads, override_globals
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.runtime_patches import disable_interaction
from autograder.execution.sandbox.tracing import Tracer
from autograder.execution.sandbox.variants import run_variants
from autograder.execution.sandbox.watchdog import TimeLimitExceeded, Watchdog

type Function = Callable[..., Any]


def import_modules(names: Iterable[str]) -> None:
    """Import the modules in `names`. Call it before a timeout starts."""
    for name in names:
        importlib.import_module(name)


def run_task(task: Task, answer: Any, namespace: Namespace, watchdog: Watchdog) -> TaskResult:
    """Run `task` on `answer`, which is defined in `namespace`. `watchdog` times each case."""
    unbound_names, failures = namespace.unbound_names, namespace.setup_failures
    if not callable(answer):
        return TaskResult("undefined", unbound_names=unbound_names, setup_failures=failures)
    if not task.cases:
        parameters, global_reads = _list_parameters(answer), find_global_reads(answer, namespace)
        return TaskResult("done", parameters=parameters, global_reads=global_reads)
    tracer = Tracer(task.off_limits, task.count_lines, namespace)
    tracer.check_definition(answer)
    probe = partial(tracer.run, load_probe(task.probe))
    substitutions = {name: _load_reference(name, code) for name, code in task.substitutions.items()}
    if task.variants:

        def observe_variant(variant: Function, case: dict[str, Any]) -> Observation:
            call = partial(observe_case, plain_probe, variant, case, namespace)
            return watchdog.run(call, task.timeout_seconds)

        plain_probe = load_probe(task.probe)
        with disable_interaction(), override_globals(substitutions, answer, namespace):
            return TaskResult("done", run_variants(task, namespace, observe_variant))
    observations, is_endless = [], partial(is_in_endless_loop, namespace)
    with disable_interaction(), np.errstate(**namespace.numpy_error_settings):
        for index, case in enumerate(task.cases):
            call = partial(observe_case, probe, answer, case, namespace, task.argument_order)
            overrides = substitutions | {k: values[index] for k, values in task.overrides.items()}
            try:
                with override_globals(overrides, answer, namespace) if overrides else nullcontext():
                    observation = watchdog.run(call, task.timeout_seconds, is_endless)
            except TimeLimitExceeded as error:
                lines = namespace.format_traceback(error)
                return TaskResult("timeout", detail=lines, setup_failures=failures)
            if tracer.off_limits_name:
                return TaskResult("off-limits", detail=tracer.off_limits_name)
            if tracer.line_count:
                observation = observation._replace(line_count=tracer.line_count)
            observations.append(observation)
    return TaskResult("done", observations, unbound_names=unbound_names, setup_failures=failures)


def load_probe(code: bytes) -> Function:
    """Rebuild `Exercise.observe` from its marshalled `code`, without its module's globals."""
    variables = {"__builtins__": builtins, "__name__": "probe", "np": np, "probes": probes}
    return FunctionType(marshal.loads(code), variables)


def observe_case(
    probe: Function,
    answer: Function,
    case: dict[str, Any],
    namespace: Namespace,
    argument_order: tuple[int, ...] = (),
) -> Observation:
    """Call `probe` with `answer` and a copy of the arguments in `case`."""
    return_type = ""

    def call_answer(*args: Any, **kwargs: Any) -> Any:
        nonlocal return_type
        result = answer(*([args[i] for i in argument_order] if argument_order else args), **kwargs)
        return_type = type(result).__name__
        return result

    directories: list[tempfile.TemporaryDirectory[str]] = []
    arguments = [_copy_argument(value, directories) for value in case.values()]
    try:
        result = probe(answer if isinstance(answer, type) else call_answer, *arguments)
        value = serialize_value(_expand_iterator(result))
    except (Exception, SystemExit) as error:
        return Observation(None, namespace.describe_exception(error), return_type)
    finally:
        for directory in directories:
            directory.cleanup()
    mutated_arguments = compress(case, map(_is_mutated, case.values(), arguments, strict=True))
    return Observation(value, None, return_type, tuple(mutated_arguments))


def _expand_iterator(result: Any) -> Any:
    """Return the items of a lazy `result`, such as the `zip` in `means, counts = zip(*pairs)`."""
    is_generator_expression = isinstance(result, GeneratorType) and result.__name__ == "<genexpr>"
    is_lazy = is_generator_expression or isinstance(result, zip | map | ValuesView)
    return list(islice(result, MAX_ITEMS)) if is_lazy else result


def _copy_argument(value: Any, directories: list[tempfile.TemporaryDirectory[str]]) -> Any:
    """Return a copy of `value`. A `File` becomes a path in a new entry of `directories`."""
    if not isinstance(value, File):
        return value.copy() if type(value) is np.ndarray else copy.deepcopy(value)
    directories.append(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    path = Path(directories[-1].name, value.name)
    path.write_bytes(value.text.encode())
    return str(path)


def _is_mutated(old: Any, new: Any) -> bool:
    if isinstance(old, np.ndarray):
        return bool(old.shape != new.shape or old.tobytes() != new.tobytes())
    if isinstance(old, dict):
        return old.keys() != new.keys() or any(_is_mutated(old[key], new[key]) for key in old)
    return False


def _list_parameters(answer: Function) -> list[str]:
    with suppress(TypeError, ValueError):
        return list(inspect.signature(answer, annotation_format=Format.FORWARDREF).parameters)
    return []


def _load_reference(name: str, code: bytes) -> Any:
    variables: dict[str, Any] = {"__name__": "course"}
    exec(marshal.loads(code), variables)
    return variables[name]
