"""The fork server and its workers. Neither reads a submission, so no child inherits one."""

import ctypes
import gc
import json
import os
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from autograder.core.limits import Limits
from autograder.execution.prctl import set_parent_death_signal
from autograder.execution.sandbox import child, confinement, self_test
from autograder.execution.sandbox.observer import import_modules
from autograder.execution.sandbox.runtime_patches import ignore_call

# A worker has one thread and holds no lock, so the hooks of `os.fork` would only double the cost.
_fork_without_hooks = ctypes.PyDLL(None).fork


def main() -> None:
    """Serve the requests of `ForkServer` on standard input, until the host closes it."""
    confined, user_id = json.loads(sys.argv.pop())
    if user_id is not None:
        os.umask(0o077)
    control_socket = socket.socket(fileno=os.dup(0))
    gc.disable()  # Importing creates little garbage.
    sandbox_modules = ["py_landlock", "autograder.execution.sandbox.syscalls"] if confined else []
    preload_modules(["numpy.random", "numpy.linalg", *sandbox_modules])
    while (request := socket.recv_fds(control_socket, 2**16, 1))[0]:
        (command, arguments), descriptors = json.loads(request[0]), request[1]
        match command:
            case "preload":
                preload_modules(**arguments)
                child.warm_up_interpreter()
            case "self_test":
                _run_self_test(descriptors[0], user_id, **arguments)
            case "start_worker":
                # The kernel reaps workers. Not set earlier: an import may wait for a subprocess.
                signal.signal(signal.SIGCHLD, signal.SIG_IGN)
                if os.fork() == 0:
                    with _exit_after_block():
                        control_socket.close()
                        _initialize_worker(**arguments)
                        _serve_forks(socket.socket(fileno=descriptors[0]), confined, user_id)
        for descriptor in descriptors:
            os.close(descriptor)
    os._exit(0)


@contextmanager
def _exit_after_block() -> Iterator[None]:
    """End a forked process after the block, so that it never returns to the server's loop."""
    try:
        yield
    except Exception:
        traceback.print_exc()
    finally:
        os._exit(0)


def preload_modules(modules: list[str]) -> None:
    """Import `modules`, and trigger the initialization that they defer until first use."""
    import_modules(modules)
    packages = {name.partition(".")[0] for name in modules}
    if "torch" in packages:
        import torch

        weight = torch.zeros(1, requires_grad=True)
        weight.sum().backward()
        torch.optim.SGD([weight], lr=1).step()
    if "sklearn.linear_model" in modules:
        from sklearn.linear_model import LinearRegression

        LinearRegression().fit([[0], [1]], [0, 1]).predict([[2]])
    if "matplotlib" in packages:
        import matplotlib.pyplot as plt

        plt.scatter([0], [0])
        plt.contour([[0, 1], [1, 2]])
        plt.gcf().canvas.draw()
        plt.close()


def _run_self_test(descriptor: int, user_id: int | None, scratch: str, modules: list[str]) -> None:
    """Test `scratch` and `modules` in a fork. Write the failed probe, or null, to `descriptor`."""
    if (pid := os.fork()) == 0:
        with _exit_after_block():
            failed_probe = self_test.find_failed_probe(Path(scratch), modules, user_id)
            os.write(descriptor, json.dumps(failed_probe).encode())
    with suppress(ChildProcessError):  # Once a worker has started, the kernel reaps each fork.
        os.waitpid(pid, 0)


def _initialize_worker(
    scratch: str, modules: list[str], limits: list[int], cores: list[int]
) -> None:
    set_parent_death_signal()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    os.sched_setaffinity(0, cores)
    with suppress(ImportError):  # The submission then gets the same error, in its feedback.
        preload_modules(modules)
    os.chdir(scratch)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = scratch
    confinement.apply_resource_limits(Limits(*limits))


def _serve_forks(control_socket: socket.socket, confined: bool, user_id: int | None) -> None:
    """Alternately fork and reap a child, `confined` or not, as `control_socket` requests."""
    confine_child = confinement.confine_worker(Path.cwd(), user_id) if confined else ignore_call
    child.isolate_process()
    gc.freeze()  # Otherwise each child's collector would copy every page of the libraries.
    gc.enable()
    while descriptors := socket.recv_fds(control_socket, 16, 2)[1]:
        if (pid := _fork_without_hooks()) == 0:
            try:
                control_socket.close()
                set_parent_death_signal()
                confine_child()
                child.serve_tasks(descriptors[0], descriptors[1])
            finally:
                os._exit(1)
        if pid < 0:
            break
        for descriptor in descriptors:
            os.close(descriptor)
        control_socket.send(b"%d" % pid)
        if not control_socket.recv(16):
            break
        control_socket.send(b"%d" % os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]))
