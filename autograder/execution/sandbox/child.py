"""The process in which one submission runs. It reads tasks and writes their results."""

import marshal
import os
import pickle
import signal
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from autograder.core.script import Script, Statement
from autograder.execution.protocol import READY_MESSAGE, Task, TaskResult, encode_result
from autograder.execution.sandbox.observer import import_modules
from autograder.execution.sandbox.runner import InProcessRunner
from autograder.execution.sandbox.runtime_patches import ignore_call
from autograder.execution.sandbox.search_process import ProcessRestrictor
from autograder.execution.sandbox.watchdog import Watchdog

_WARM_UP_SOURCES = {
    "np": "import numpy as np",
    "g": "def g(X):\n    return X @ X.T[:, 0] - 1",
    "f": "def f(X, n):\n    return np.sum(g(X) ** 2) / n, np.array([g(X).mean() * 0.5 + n])",
}


def main() -> NoReturn:
    """Serve tasks over the standard streams, as the child of a `SubprocessLauncher`.

    The arguments are "restricted" or "unrestricted", then the modules to preload.
    """
    descriptors = os.dup(0), os.dup(1)
    mode, *modules = sys.argv[1:]
    del sys.argv[1:]  # A submission may parse its arguments.
    if mode == "restricted":  # An interrupt of a kernel also reaches its spare process.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
    isolate_process()
    with suppress(ImportError):
        import_modules(modules)
    serve_tasks(*descriptors, ProcessRestrictor(is_eager=mode == "restricted").prepare_task)


def isolate_process() -> None:
    """Detach the standard streams. Allow imports from the working directory, not `solutions`."""
    null_descriptor = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(null_descriptor, descriptor)
    sys.path.append(str(Path.cwd()))
    sys.meta_path.insert(0, _SolutionsImportBlocker())


class _SolutionsImportBlocker:
    """Rejects `import solutions` as confinement does, so that checking and grading agree."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: Any = None) -> None:
        if name == "solutions" and not Path("solutions.py").exists():
            raise ModuleNotFoundError("No module named 'solutions'", name=name)


def _create_runner(on_unresponsive: Callable[[], None]) -> InProcessRunner:
    return InProcessRunner(Watchdog(on_unresponsive), owns_process=True)


def serve_tasks(
    request_descriptor: int,
    reply_descriptor: int,
    prepare_task: Callable[[Task], None] = ignore_call,
    create_runner: Callable[[Callable[[], None]], InProcessRunner] = _create_runner,
) -> NoReturn:
    """Read files, then tasks, from `request_descriptor`. Write results to `reply_descriptor`.

    `prepare_task` is called with each task before it runs. `create_runner` receives the function
    that reports an unresponsive task.
    """
    requests, replies = os.fdopen(request_descriptor, "rb"), os.fdopen(reply_descriptor, "wb")
    original_pid = os.getpid()

    def send_result(result: TaskResult) -> None:
        if os.getpid() != original_pid:  # An unconfined submission forked, and this is the fork.
            os._exit(0)
        try:
            replies.write(encode_result(result))
            replies.flush()
        except OSError:  # The host has exited, and this may be the watchdog's thread.
            os._exit(1)

    try:
        try:
            _write_files(pickle.load(requests))
            replies.write(READY_MESSAGE)
        except OSError as error:
            replies.write(f"{error}\n".encode(errors="replace"))
        replies.flush()
        runner = create_runner(lambda: send_result(TaskResult("timeout")))
        while True:
            script, task = pickle.load(requests)
            prepare_task(task)
            send_result(runner.run(script, task))
    finally:
        os._exit(1)


def _write_files(files: dict[str, bytes]) -> None:
    for name, data in files.items():
        is_directory = name.endswith("/")
        (Path(name) if is_directory else Path(name).parent).mkdir(parents=True, exist_ok=True)
        if not is_directory:
            Path(name).write_bytes(data)


def warm_up_interpreter() -> None:
    """Run synthetic tasks, so that the interpreter specializes their code path before any fork."""
    statements = [Statement(s, "warm-up", 1, frozenset([n])) for n, s in _WARM_UP_SOURCES.items()]
    probe = marshal.dumps((lambda answer, *args: answer(*args)).__code__)
    task = Task("f", [{"X": np.ones((3, 2)), "n": 2}] * 3, probe, timeout_seconds=60)
    tasks = [task, replace(task, cases=[]), replace(task, overrides={"m": [1, 2, 3]})]
    for _iteration in range(9):
        # No thread may be alive at a fork, so the watchdog is disabled.
        runner = InProcessRunner(Watchdog(disabled=True), owns_process=True)
        for request in [pickle.dumps((Script(statements, {}), task)) for task in tasks]:
            encode_result(runner.run(*pickle.loads(request)))
