"""Select the launcher for this system, and check that it can confine submissions."""

import sys
from collections.abc import Collection
from contextlib import ExitStack
from typing import Literal, Self

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.core.limits import Limits
from autograder.execution.host.fork_server import ForkServer
from autograder.execution.host.launcher import ChildProcess, Launcher, SubprocessLauncher

type Sandbox = Literal["landlock", "wasm", "none"]


class GradingLauncher:
    """The launcher of `linreg grade`, for the `requested` sandbox.

    "auto" is Landlock, or WebAssembly if Landlock is missing or fails its self-test. So `sandbox`
    is final only after `configure`.
    """

    def __init__(self, requested: Sandbox | Literal["auto"]) -> None:
        self.limits, self._requested = Limits(), requested
        self.sandbox: Sandbox = "landlock" if requested == "auto" else requested
        self._exit_stack = ExitStack()
        self._launcher: Launcher | None = None

    def __enter__(self) -> Self:
        # Off Linux, the launcher that this would start confines nothing.
        if self.sandbox == "none" or (self.sandbox == "landlock" and sys.platform == "linux"):
            self._launcher = start_launcher(confined=self.sandbox != "none")
            self._exit_stack.enter_context(self._launcher)
        return self

    def __exit__(self, *exception: object) -> None:
        self._exit_stack.close()

    def configure(self, needs: Collection[str], limits: Limits) -> None:
        """Set the modules that every child `needs` and its `limits`, or raise `InputError`."""
        try:
            self._configure_sandbox(needs, limits)
        except InputError as error:
            if self._requested != "auto":
                raise
            text = _(
                "Landlock is unavailable, so grading uses `--sandbox wasm`, whose only library is "
                "NumPy. Cause: {reason}"
            )
            print(text.format(reason=find_confinement_error() or error), file=sys.stderr)
            self._exit_stack.close()
            self.sandbox = "wasm"
            self._configure_sandbox(needs, limits)

    def launch(self, imports: Collection[str] = ()) -> ChildProcess:
        """Return a new child for a submission that `imports` these packages."""
        assert self._launcher
        return self._launcher.launch(imports)

    def _configure_sandbox(self, needs: Collection[str], limits: Limits) -> None:
        if self.sandbox == "wasm":
            from autograder.execution.host.wasm_launcher import WasmLauncher

            self._launcher = self._exit_stack.enter_context(WasmLauncher())
        elif self.sandbox == "landlock" and (reason := find_confinement_error()):
            message = _(
                "Landlock cannot confine students' code here ({reason}). Pass `--sandbox wasm`; or "
                "grade on a recent Linux, such as WSL 2 or a virtual machine."
            )
            raise InputError(message.format(reason=reason.rstrip(".。")))
        assert self._launcher
        self._launcher.configure(needs, limits)
        self.limits = self._launcher.limits


def start_launcher(confined: bool) -> ForkServer | SubprocessLauncher:
    """Return a launcher for a `with` block. `confined` applies only on Linux."""
    return ForkServer(confined) if sys.platform == "linux" else SubprocessLauncher()


def find_confinement_error() -> str:
    """Return why submissions cannot be confined on this machine, or "" if they can."""
    if sys.platform != "linux":
        return _("confinement needs Linux")
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError:
        return _("this kernel has no Landlock, which came with Linux 5.13")
    try:
        import pyseccomp  # noqa: F401
    except RuntimeError, OSError:
        return _("the library libseccomp is not installed")
    return ""
