"""The child of a `WasmLauncher`, inside Pyodide. Deno confines it; this module does not."""

import errno
import marshal
import os
import signal
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import cache, partial
from types import FrameType
from typing import Any, NoReturn

import numpy as np

from autograder.core.script import Script
from autograder.execution import protocol
from autograder.execution.protocol import Observation, Task, TaskResult
from autograder.execution.sandbox import child, side_effects, watchdog
from autograder.execution.sandbox.observer import import_modules
from autograder.execution.sandbox.runner import InProcessRunner
from autograder.execution.sandbox.wasm_differences import (
    DifferenceDetector,
    describe_missing_module,
    mark_platform_error,
)

_SLOWDOWN_FACTOR = 3  # WebAssembly is slower than native code.
_POLL_EVENT = "linreg.poll"
_PRELOADED_MODULES = (
    *("numpy.linalg", "numpy.ma", "numpy.polynomial", "numpy.random", "numpy.typing"),
    *("csv", "statistics"),
)
_get_cpu_time = partial(time.clock_gettime, 2)  # WASI's clock for the process's CPU time.


def preload() -> None:
    """Import and warm up what the snapshot holds."""
    import_modules(_PRELOADED_MODULES)
    # The other names of the default integer, which wasm_runtime.py has widened. `np.long` must
    # keep 32 bits, since `np.random` accesses such arrays through pointers to C's `long`.
    vars(np).update(int_=np.int64)
    np.sctypeDict.update(int=np.int64, int_=np.int64)
    child.warm_up_interpreter()


def main() -> NoReturn:
    """Serve one submission's tasks over the device that wasm_main.mjs provides."""
    descriptors = os.open("/dev/host", os.O_RDONLY), os.open("/dev/host", os.O_WRONLY)
    tempfile.tempdir = os.environ["HOME"]
    os.chdir(tempfile.tempdir)
    child.isolate_process()
    child.serve_tasks(*descriptors, create_runner=_WasmRunner)


class _SignalWatchdog(watchdog.Watchdog):
    """Polls on the signals that wasm_main.mjs raises, since Pyodide has no threads."""

    def __init__(self, on_unresponsive: Callable[[], None]) -> None:
        super().__init__(on_unresponsive)
        self._cpu_time, self._is_deducting = 0.0, False

    def run[T](
        self,
        call: Callable[[], T],
        seconds: float,
        is_endless: Callable[[FrameType | None], bool] | None = None,
    ) -> T:
        self._cpu_time = _get_cpu_time()
        return super().run(call, seconds, is_endless)

    def deduct_elapsed_time(self) -> None:
        # On a busy machine the next signal can arrive in here, and so on until the stack is full.
        if self._target_thread_id is not None and not self._is_deducting:
            try:
                self._is_deducting = True
                start_time, self._cpu_time = self._cpu_time, _get_cpu_time()
                seconds = (self._cpu_time - start_time) / _SLOWDOWN_FACTOR
                self._deduct_time(self._target_thread_id, seconds)
            finally:
                self._is_deducting = False

    def _interrupt_thread(self, thread_id: int) -> None:
        raise watchdog.TimeLimitExceeded


class _WasmRunner(InProcessRunner):
    """Reports each failure that Pyodide may have caused as a restriction, which means review."""

    def __init__(self, on_unresponsive: Callable[[], None]) -> None:
        def report_and_exit() -> None:
            on_unresponsive()
            os._exit(1)  # The call would not yield to a reset either.

        self._signal_watchdog = _SignalWatchdog(report_and_exit)
        super().__init__(self._signal_watchdog, owns_process=True)
        self._detectors: defaultdict[str, DifferenceDetector] = defaultdict(DifferenceDetector)
        self._task_name = ""
        sys.meta_path.append(self)
        # An audit hook is not traced. A handler in Python would add to an answer's line count.
        sys.addaudithook(self._handle_event)
        signal.signal(signal.SIGALRM, partial(sys.audit, _POLL_EVENT))

    def _handle_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == _POLL_EVENT:
            self._signal_watchdog.deduct_elapsed_time()
        elif event in side_effects.DENIED_EVENTS:  # Deno's denial would end the process.
            raise PermissionError(errno.EPERM, f"{event} is not permitted")

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> None:
        """Record that no other finder has the package `name`, even if the error is caught."""
        if path is None:
            self._detectors[self._task_name].record_missing_module(name)

    def run(self, script: Script, task: Task) -> TaskResult:
        self._task_name, detector = task.name, self._detectors[task.name]
        detector.scan_script(script)
        try:
            with nullcontext() if task.variants else detector.watch_inversions():
                result = super().run(script, _compile_task(task))
        except ModuleNotFoundError as error:  # In `task.needs`, or in a substitution.
            failure = describe_missing_module(error.name or "")
            observations = [Observation(failure=failure)] * task.observation_count
            return TaskResult("done", observations, setup_failures=[failure])
        return replace(
            result,
            observations=[
                item._replace(failure=mark_platform_error(item.failure)) if item.failure else item
                for item in result.observations
            ],
            unbound_names={k: mark_platform_error(v) for k, v in result.unbound_names.items()},
            setup_failures=[*map(mark_platform_error, result.setup_failures), *detector.failures],
        )


def _compile_task(task: Task) -> Task:
    """Return `task` with marshalled code for the source that the host sent."""
    substitutions: dict[str, bytes] = {
        name: protocol.ReferenceCode(source.decode()) for name, source in task.substitutions.items()
    }
    return replace(task.convert_probes(_compile_probe), substitutions=substitutions)


@cache
def _compile_probe(source: bytes) -> bytes:
    functions: dict[str, Any] = {}
    exec(source, {}, functions)
    return marshal.dumps(functions.popitem()[1].__code__)
