"""The client of `sandbox.server`, which imports libraries once and forks for each submission.

This module imports no NumPy, so that the server starts before the host has imported it.
"""

import json
import os
import select
import signal
import site
import socket
import subprocess
import tempfile
import threading
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Self

from autograder.core.limits import Limits
from autograder.execution.host.errors import SandboxError
from autograder.execution.host.launcher import CHILD_ENVIRONMENT, ChildProcess, build_command

# The only environment variables that a submission inherits. They locate and configure libraries.
INHERITED_VARIABLES = (
    "LD_LIBRARY_PATH",
    "OPENBLAS_CORETYPE",
    "OPENBLAS_L2_SIZE",
    "PYTHONHOME",
    "PYTHONPATH",
)
# Libraries that are slow to import, with the modules to preload if a submission imports them.
_SLOW_LIBRARIES = {
    "matplotlib": ["matplotlib.pyplot"],
    "pandas": ["pandas"],
    "scipy": ["scipy.linalg", "scipy.optimize", "scipy.stats"],
    "sklearn": ["sklearn.linear_model", "sklearn.pipeline"],
    "torch": ["torch"],
}
_MAX_WORKERS_PER_THREAD = 4  # Each holds its libraries in memory.

_create_socket_pair = partial(socket.socketpair, type=socket.SOCK_SEQPACKET)
type _WorkerCache = dict[frozenset[str], SandboxWorker]


class ForkServer:
    """The launcher for Linux. Its server starts to import NumPy at once, so create it early.

    Each calling thread, here or in a fork of this process, gets its own `SandboxWorker` for each
    set of slow libraries. The modules that a submission finds imported thus never depend on
    another submission. With `user_id`, which needs root, that user's file permissions take the
    place of Landlock.
    """

    def __init__(self, confined: bool = True, user_id: int | None = None) -> None:
        self.limits, self._confined, self._user_id = Limits(), confined, user_id
        self._preloaded_modules: list[str] = []
        self._workers_by_thread: dict[tuple[int, int], _WorkerCache] = {}
        self._directory = Path(tempfile.mkdtemp(prefix="linreg-"))
        if user_id is not None:
            self._directory.chmod(0o711)  # A worker opens its scratch directory by absolute path.
        self._log_path = self._directory / "errors.txt"
        self._server_processes: list[subprocess.Popen[bytes]] = []
        self._start_server()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._server_processes:
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self._control_socket.close()
        for workers in self._workers_by_thread.values():
            for worker in workers.values():
                worker.control_socket.close()
        _clear_directory(self._directory)
        self._directory.rmdir()

    def configure(self, needs: Collection[str], limits: Limits) -> None:
        """Set `limits` and preload the modules in `needs`, or raise `SandboxError`."""
        self._preloaded_modules, self.limits = sorted(needs), limits
        if self._confined:
            self._run_self_test()
        self._send_request("preload", modules=self._preloaded_modules)

    def launch(self, imports: Collection[str] = ()) -> ChildProcess:
        """Return a child with `imports` preloaded. A dead worker or server is replaced."""
        workers = self._workers_by_thread.setdefault((os.getpid(), threading.get_ident()), {})
        preloaded_packages = {name.partition(".")[0] for name in self._preloaded_modules}
        libraries = frozenset((_SLOW_LIBRARIES.keys() - preloaded_packages).intersection(imports))
        with suppress(KeyError, RuntimeError):
            workers[libraries] = workers.pop(libraries)  # The least recently used comes first.
            return workers[libraries].launch()
        try:
            return self._start_worker(workers, libraries).launch()
        except RuntimeError:
            # The server never writes to this socket, so it is readable only at end of file.
            if not select.select([self._control_socket], [], [], 0)[0]:
                raise
        self._control_socket.close()
        self._start_server()
        self._send_request("preload", modules=self._preloaded_modules)
        return self._start_worker(workers, libraries).launch()

    def _start_server(self) -> None:
        self._control_socket, server_socket = _create_socket_pair()
        settings = json.dumps([self._confined, self._user_id])
        with server_socket, self._log_path.open("ab") as log:
            process = subprocess.Popen(
                [*build_command("autograder.execution.sandbox.server"), settings],
                stdin=server_socket.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=log,
                cwd=self._directory,
                env=_build_environment(self._directory),
                start_new_session=True,
            )
        self._server_processes.append(process)

    def _send_request(self, command: str, *descriptors: int, **arguments: object) -> None:
        request = json.dumps([command, arguments]).encode()
        with suppress(OSError):  # The first request to a worker then reports the server's error.
            socket.send_fds(self._control_socket, [request], descriptors)

    def _run_self_test(self) -> None:
        scratch, modules = tempfile.mkdtemp(dir=self._directory), self._preloaded_modules
        receiver, sender = _create_socket_pair()
        with receiver:
            with sender:
                self._send_request("self_test", sender.fileno(), scratch=scratch, modules=modules)
            reply = receiver.recv(2**16)
        if not reply:
            log = self._log_path.read_text(errors="replace")
            raise SandboxError("startup", log.strip().rpartition("\n")[2])
        if failed_probe := json.loads(reply):
            raise SandboxError(*failed_probe)

    def _start_worker(self, workers: _WorkerCache, libraries: frozenset[str]) -> SandboxWorker:
        if libraries in workers or len(workers) == _MAX_WORKERS_PER_THREAD:
            evicted_key = libraries if libraries in workers else next(iter(workers))
            workers.pop(evicted_key).control_socket.close()
        scratch = tempfile.mkdtemp(dir=self._directory)
        control_socket, worker_socket = _create_socket_pair()
        with worker_socket:
            self._send_request(
                "start_worker",
                worker_socket.fileno(),
                scratch=scratch,
                modules=[module for name in sorted(libraries) for module in _SLOW_LIBRARIES[name]],
                limits=self.limits,
                cores=list(os.sched_getaffinity(0)),
            )
        workers[libraries] = SandboxWorker(control_socket, Path(scratch), self._log_path)
        return workers[libraries]


class SandboxWorker:
    """A fork of the server, confined to `scratch`, that forks one child at a time."""

    def __init__(self, control_socket: socket.socket, scratch: Path, log_path: Path) -> None:
        self.control_socket, self._scratch, self._log_path = control_socket, scratch, log_path

    def launch(self) -> ChildProcess:
        """Return a new child, or raise RuntimeError if the worker has exited."""
        (request_reader, request_writer), (reply_reader, reply_writer) = os.pipe(), os.pipe()
        requests, replies = os.fdopen(request_writer, "wb"), os.fdopen(reply_reader, "rb")
        try:
            pid = self._call_worker(b"fork", request_reader, reply_writer)
        finally:
            os.close(request_reader)
            os.close(reply_writer)

        def kill_child() -> int:
            with suppress(ProcessLookupError):  # Raised only if the worker has exited too.
                os.kill(pid, signal.SIGKILL)  # `pid` cannot be reused until the worker reaps it.
            exit_code = self._call_worker(b"reap")
            _clear_directory(self._scratch)
            return exit_code

        return ChildProcess(pid, requests, replies, self._scratch, kill_child)

    def _call_worker(self, request: bytes, *descriptors: int) -> int:
        try:
            socket.send_fds(self.control_socket, [request], descriptors)
            return int(self.control_socket.recv(64))
        except OSError, ValueError:
            log = self._log_path.read_text(errors="replace").strip()
            raise RuntimeError(f"the fork server stopped: {log[-250:]}") from None


def _build_environment(home: Path) -> dict[str, str]:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    return {
        **{name: os.environ[name] for name in INHERITED_VARIABLES if name in os.environ},
        **CHILD_ENVIRONMENT,
        **dict.fromkeys(["HOME", "TMPDIR"], str(home)),
        "MPLCONFIGDIR": os.environ.get("MPLCONFIGDIR") or str(cache / "matplotlib"),
        "PYTHONUSERBASE": site.getuserbase(),
    }


def _clear_directory(directory: Path) -> None:
    """Delete the contents of `directory`. `find` handles any depth, unlike `shutil.rmtree`."""
    if any(directory.iterdir()):
        subprocess.run(["chmod", "-R", "u+rwX", directory], check=False)
        subprocess.run(["find", directory, "-mindepth", "1", "-delete"], check=True)
