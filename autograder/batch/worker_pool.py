"""Parallel workers: forks of this process on Linux, and threads elsewhere.

`ProcessPoolExecutor` is unsuitable: if one of its processes is killed, it fails all pending calls.
"""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any

MAX_DEFAULT_WORKERS = 8
"""Each worker takes memory, and so may each submission."""


def get_default_worker_count() -> int:
    """Return the number of cores, at most `MAX_DEFAULT_WORKERS`."""
    return min(os.process_cpu_count() or 1, MAX_DEFAULT_WORKERS)


def start_fork(function: Callable[[], None]) -> multiprocessing.process.BaseProcess:
    """Return a fork of this process that calls `function`."""
    fork = multiprocessing.get_context("fork").Process(target=function)
    # The thread of a closed `ResourceMonitor` may still be asleep. It shares no lock with the fork.
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        fork.start()
    return fork


class WorkerPool[Item, Result]:
    """Calls `function` in parallel. A finished call is (item, result), with None if it was killed.

    A worker starts on first use. A fork inherits `function`, so only items and results are pickled.
    A single worker is a thread unless `always_forks`. Only a fork can be stopped during a call.
    """

    def __init__(
        self, worker_count: int, function: Callable[[Item], Result], always_forks: bool = False
    ) -> None:
        is_forked = (worker_count > 1 or always_forks) and sys.platform == "linux"
        self._idle = [_Worker(function, i, worker_count, is_forked) for i in range(worker_count)]
        self._busy: dict[_Worker, Item] = {}

    def submit_item(self, item: Item) -> list[tuple[Item, Result | None]]:
        """Send `item` to the next idle worker, and return the calls that finished meanwhile."""
        finished = [] if self._idle else self._wait_for_results()
        self._idle[-1].send_item(item)
        self._busy[self._idle.pop()] = item
        return finished

    def drain_results(self) -> Iterator[tuple[Item, Result | None]]:
        """Yield the pending calls as they finish."""
        while self._busy:
            yield from self._wait_for_results()

    def close(self) -> None:
        """Stop the workers: a fork at once, and a thread when its call returns."""
        for worker in (*self._idle, *self._busy):
            worker.close()

    def _wait_for_results(self) -> list[tuple[Item, Result | None]]:
        ready = wait([worker.connection for worker in self._busy])
        finished = [worker for worker in self._busy if worker.connection in ready]
        self._idle += finished
        return [(self._busy.pop(worker), worker.receive_result()) for worker in finished]


class _Worker:
    """A fork or a thread at the other end of `connection`, restarted if it was killed."""

    connection: Connection

    def __init__(
        self, function: Callable[[Any], Any], index: int, worker_count: int, is_forked: bool
    ) -> None:
        self._function, self._index, self._worker_count = function, index, worker_count
        self._is_forked = is_forked
        self._runner: multiprocessing.process.BaseProcess | threading.Thread | None = None

    def send_item(self, item: Any) -> None:
        if not (self._runner and self._runner.is_alive()):
            self.close()
            self._start_runner()
        with suppress(OSError):  # `receive_result` detects that it was killed.
            self.connection.send(item)

    def receive_result(self) -> Any:
        try:
            return self.connection.recv()
        except EOFError, OSError:
            self.close()
            return None

    def close(self) -> None:
        runner, self._runner = self._runner, None
        if runner:
            if not isinstance(runner, threading.Thread):
                runner.kill()
            self.connection.close()
            runner.join()

    def _start_runner(self) -> None:
        self.connection, remote = multiprocessing.Pipe()
        if self._is_forked:
            self._runner = start_fork(lambda: self._run_fork(remote))
            remote.close()
        else:
            self._runner = threading.Thread(target=self._serve_calls, args=[remote])
            self._runner.start()

    def _run_fork(self, connection: Connection) -> None:
        from autograder.execution.prctl import set_parent_death_signal

        set_parent_death_signal()
        self.connection.close()  # If the parent has exited already, `recv` then raises EOFError.
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent handles Ctrl+C.
        gc.freeze()
        # A worker and its sandbox alternate, so they are fastest on one core of their own.
        if len(cores := sorted(os.sched_getaffinity(0))) == self._worker_count:
            os.sched_setaffinity(0, [cores[self._index]])
        self._serve_calls(connection)

    def _serve_calls(self, connection: Connection) -> None:
        with connection, suppress(EOFError, OSError):
            while True:
                connection.send(self._function(connection.recv()))
