"""Run edited versions of an answer, for the search that locates a fault."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np

from autograder.core.values import ResultTooLargeError, serialize_value
from autograder.execution.protocol import TRACE_FUNCTION, Failure, Observation, Task, Variant
from autograder.execution.sandbox.bytecode import COMPILER_FLAGS
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.runtime_patches import patch_attributes, seed_random_generators
from autograder.execution.sandbox.side_effects import restrict_side_effects
from autograder.execution.sandbox.watchdog import TimeLimitExceeded

_VARIANT_FILENAME = "<variant>"
_MONITORING_TOOL_ID = 4
_MAX_VALUES_PER_EXPRESSION = 4
_MAX_VALUE_SIZE = 500
_MAX_RECORDS = 350


class ValueRecorder:
    """Collects `records`: the first few values of each expression of an instrumented variant."""

    def __init__(self) -> None:
        self.records: list[Any] = []
        self._counts: Counter[tuple[int, int]] = Counter()

    def record_value(self, definition_index: int, node_index: int, value: Any) -> Any:
        """Record `value` for the expression with these indices, and return it."""
        self._counts[definition_index, node_index] += 1
        count = self._counts[definition_index, node_index]
        if count == 1 or (count <= _MAX_VALUES_PER_EXPRESSION and len(self.records) < _MAX_RECORDS):
            data = None
            with suppress(ResultTooLargeError, TypeError, RuntimeError):
                data = serialize_value(value)
            data = None if getattr(data, "size", 0) > _MAX_VALUE_SIZE else data
            self.records.append([definition_index, node_index, type(value).__name__, data])
        return value


class _JumpCounter:
    """Stops submitted code after `limit` jumps. Unlike a timeout, this is reproducible."""

    def __init__(self, limit: int, namespace: Namespace) -> None:
        self.count, self._limit, self._namespace = 0, limit, namespace

    @contextmanager
    def activate(self) -> Iterator[None]:
        monitoring = sys.monitoring
        monitoring.use_tool_id(_MONITORING_TOOL_ID, "linreg")
        monitoring.register_callback(_MONITORING_TOOL_ID, monitoring.events.JUMP, self._count_jump)
        monitoring.set_events(_MONITORING_TOOL_ID, monitoring.events.JUMP)
        try:
            yield
        finally:
            monitoring.free_tool_id(_MONITORING_TOOL_ID)

    def _count_jump(self, code: CodeType, source_offset: int, target_offset: int) -> object:
        if not self._namespace.owns_globals(sys._getframe(1).f_globals):
            return sys.monitoring.DISABLE
        self.count += 1
        if self.count > self._limit:
            raise TimeLimitExceeded
        return None


def run_variants(
    task: Task, namespace: Namespace, observe: Callable[[Any, dict[str, Any]], Observation]
) -> list[Observation]:
    """Return `observe(answer, case)` for each variant and case of `task`, run in `namespace`.

    The `line_count` of an observation is its number of jumps. For an instrumented variant, its
    `value` is the records of a `ValueRecorder`.
    """
    observations, counter = [], _JumpCounter(task.max_jump_count, namespace)
    fallbacks: dict[str, Any] = {"__name__": "course"}
    exec(task.fallback_source, fallbacks)
    lstsq = np.linalg, "lstsq", partial(_solve_if_finite, np.linalg.lstsq)
    directory = Path.cwd()  # `chdir` restores it, in case an edit changes it.
    with (
        counter.activate(),
        chdir(directory),
        restrict_side_effects(directory),
        patch_attributes(lstsq),
    ):
        for variant in task.variants:
            for case in task.cases:
                recorder, counter.count = ValueRecorder(), 0
                seed_random_generators()
                try:
                    with _apply_variant(
                        variant, namespace, fallbacks | {TRACE_FUNCTION: recorder.record_value}
                    ):
                        observation = observe(namespace.variables.get(task.name), case)
                except (Exception, TimeLimitExceeded) as error:
                    observation = Observation(failure=Failure(type(error).__name__, ""))
                    if isinstance(error, TimeLimitExceeded):  # The watchdog may have been first.
                        counter.count = task.max_jump_count + 1
                value = recorder.records or observation.value
                observations.append(observation._replace(value=value, line_count=counter.count))
    return observations


def _solve_if_finite(solve: Callable[..., Any], a: Any, b: Any, *args: Any, **kwargs: Any) -> Any:
    """LAPACK may never return if `a` or `b` holds inf or nan, and cannot be interrupted."""
    return solve(np.asarray_chkfinite(a), np.asarray_chkfinite(b), *args, **kwargs)


@contextmanager
def _apply_variant(
    variant: Variant, namespace: Namespace, fallbacks: dict[str, Any]
) -> Iterator[None]:
    """Execute the definitions of `variant`, add `fallbacks` for unbound names, and undo both."""
    modules = {variables["__name__"]: variables for variables in namespace.module_globals}
    snapshots = [(variables, variables.copy()) for variables in namespace.module_globals]
    try:
        for variables, snapshot in snapshots:
            variables.update(fallbacks | snapshot)
        for module_name, source in variant:
            exec(_compile_source(source), modules[module_name])
        _rebind_aliases(snapshots)
        yield
    finally:
        for variables, snapshot in snapshots:
            variables.clear()
            variables.update(snapshot)


def _rebind_aliases(snapshots: list[tuple[dict[str, Any], dict[str, Any]]]) -> None:
    """Make `cost = attempt` and `from helpers import f` follow what changed since `snapshots`."""
    replacements = {
        id(old): variables[name]
        for variables, snapshot in snapshots
        for name, old in snapshot.items()
        if variables[name] is not old and callable(old)
    }
    for variables, snapshot in snapshots:
        variables |= {
            name: replacements[id(old)]
            for name, old in snapshot.items()
            if id(old) in replacements and variables[name] is old
        }


@lru_cache(maxsize=8)  # A variant runs on several cases in a row.
def _compile_source(source: str) -> CodeType:
    code: CodeType = compile(source, _VARIANT_FILENAME, "exec", COMPILER_FLAGS, dont_inherit=True)
    return code
