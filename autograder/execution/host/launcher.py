"""The interface that starts a submission's process, and its portable implementation.

This module imports no NumPy, so that a child starts before the host has imported it.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Collection
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, Protocol, Self

from autograder.core.limits import Limits
from autograder.core.paths import ROOT_DIRECTORY

CHILD_ENVIRONMENT = {
    "JOBLIB_MULTIPROCESSING": "0",  # scikit-learn's `n_jobs` then starts no process.
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "Agg",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}


def build_command(module: str) -> list[str]:
    """Return the command that runs `module` from this copy of the package, installed or not."""
    # The root is first on the path for the import, in case another version is installed; then last.
    source = (
        f"import sys; sys.path.insert(0, {str(ROOT_DIRECTORY)!r}); import autograder; "
        f"sys.path.append(sys.path.pop(0)); from {module} import main; main()"
    )
    return [sys.executable, "-P", "-c", source]


class ChildProcess(NamedTuple):
    """The process for one submission, with its pipes and its empty scratch directory.

    `requests` and `replies` may be wrappers without a file descriptor.
    """

    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    scratch: Path
    kill: Callable[[], int]
    is_restricted: bool = False
    """Whether the host also limits its memory, as for a search or for WebAssembly."""
    convert_task: Callable[[Any], Any] = lambda task: task
    """Returns a `Task` in the form that this process can read."""
    initial_cpu_seconds: float = 0
    """The CPU time that the process used before this submission."""

    def stop(self) -> int:
        """Kill the process, delete its files, close its pipes, and return its exit code."""
        try:
            return self.kill()
        finally:
            self.replies.close()
            with suppress(OSError):  # Closing flushes to a process that has exited.
                self.requests.close()


class Launcher(Protocol):
    """Starts children, one at a time for each thread."""

    limits: Limits

    def configure(self, needs: Collection[str], limits: Limits) -> None:
        """Before any launch, set the modules that every child `needs`, and its `limits`."""

    def launch(self, imports: Collection[str] = ()) -> ChildProcess:
        """Return a new child for a submission that `imports` these packages."""


class SubprocessLauncher:
    """Starts a new interpreter for each child. It is portable, unconfined and slower.

    A `restricted` child has a memory limit, and writes only in its scratch directory.
    """

    def __init__(self, restricted: bool = False) -> None:
        self.limits, self._restricted = Limits(), restricted
        self._idle_children: list[tuple[ChildProcess, subprocess.Popen[bytes]]] = []

    def __enter__(self) -> Self:
        self.start_spare()  # It imports NumPy while the host does.
        return self

    def __exit__(self, *exception: object) -> None:
        while self._idle_children:
            self._idle_children.pop()[0].stop()

    def start_spare(self, modules: Collection[str] = ()) -> None:
        """Start the child that the next launch returns. It imports `modules` while it waits."""
        self._idle_children.append(_spawn_child(self._restricted, modules))

    def configure(self, needs: Collection[str], limits: Limits) -> None:
        """Set `limits`. Each child imports `needs` itself."""
        self.limits = limits

    def launch(self, imports: Collection[str] = ()) -> ChildProcess:
        """Return a new child. `imports` are not preloaded."""
        with suppress(IndexError):
            child, process = self._idle_children.pop()
            if process.poll() is None:
                return child
            child.stop()
        return _spawn_child(self._restricted)[0]


def _spawn_child(
    restricted: bool, modules: Collection[str] = ()
) -> tuple[ChildProcess, subprocess.Popen[bytes]]:
    mode = "restricted" if restricted else "unrestricted"
    scratch = tempfile.TemporaryDirectory(prefix="linreg-", ignore_cleanup_errors=True)
    process = subprocess.Popen(
        [*build_command("autograder.execution.sandbox.child"), mode, *modules],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        cwd=scratch.name,
        env=os.environ | CHILD_ENVIRONMENT,
    )
    return wrap_process(process, scratch, restricted), process


def wrap_process(
    process: subprocess.Popen[bytes], scratch: tempfile.TemporaryDirectory[str], is_restricted: bool
) -> ChildProcess:
    """Return `process` as a child that `is_restricted` or not. Stopping it deletes `scratch`."""
    assert process.stdin
    assert process.stdout

    def kill_child() -> int:
        process.kill()
        exit_code = process.wait()
        scratch.cleanup()
        return exit_code

    pipes = process.stdin, process.stdout
    return ChildProcess(process.pid, *pipes, Path(scratch.name), kill_child, is_restricted)
