"""The error that a failed self-test of the sandbox raises."""

from autograder.core.errors import InputError
from autograder.core.i18n import _


class SandboxError(InputError):
    """A probe of this `kind` failed. `detail` is a path, a system call or an error message."""

    def __init__(self, kind: str, detail: str) -> None:
        # The remedy precedes the path, since a long reason for review is truncated.
        message = {
            "library": _(
                "The sandbox blocks Python's libraries, so right answers would fail. Reinstall "
                "them in a virtual environment on a Linux file system, not on WSL's /mnt/c or a "
                "Docker Desktop mount, and without symbolic links. Blocked: {detail}"
            ),
            "scratch": _(
                "The sandbox blocks its own temporary directory. Set TMPDIR to a directory on a "
                "Linux file system, not on WSL's /mnt/c or a Docker Desktop mount. "
                "Blocked: {detail}"
            ),
            "unconfined": _(
                "The sandbox does not confine students' code here. Grade on another Linux "
                "machine, or pass `--unconfined` to accept that. Not blocked: {detail}"
            ),
            "startup": _(
                "The sandbox cannot start. Grade on another Linux machine, or pass `--unconfined` "
                "to run students' code with all your rights. Error: {detail}"
            ),
        }[kind]
        super().__init__(message.format(detail=detail))
