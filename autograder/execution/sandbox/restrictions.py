"""Recognize an exception that the grader's environment caused, rather than the submission."""

import errno
import re

from autograder.core.paths import PACKAGE_DIRECTORIES, PACKAGE_NAMES
from autograder.execution.protocol import SANDBOX, UNAVAILABLE

_MAX_CHAIN_LENGTH = 20
# The dynamic loader and SQLite report a denial only as text.
_DENIAL = re.compile(
    r"(?i)permission denied|operation not permitted|failed to map segment|disk I/O error"
)
_PACKAGE_PATHS = tuple(map(str, PACKAGE_DIRECTORIES))
_NETWORK_ERRORS = ("gaierror", "URLError")
# IPython's history of inputs and outputs.
_HISTORY_NAME = re.compile(r"_{1,3}|_i{1,3}|_i?\d+|_[io]h|In|Out")


def find_restriction(error: BaseException) -> str:
    """Return `SANDBOX` if `error`, or an exception in its chain, is a denial by the sandbox.

    Return `UNAVAILABLE` if a library lacks an optional part, as `tqdm.notebook` lacks its widgets.
    """
    cause: BaseException | None = error
    for _depth in range(_MAX_CHAIN_LENGTH):
        if cause is None or str(getattr(cause, "filename", "")).startswith(_PACKAGE_PATHS):
            break  # Reading the course's answers is against the rules, and not a restriction.
        is_network_error = type(cause).__name__ in _NETWORK_ERRORS
        if isinstance(cause, PermissionError) or is_network_error or _DENIAL.search(str(cause)):
            return SANDBOX
        cause = cause.__cause__ or cause.__context__
    return UNAVAILABLE if type(error) is ImportError and error.name is None else ""


def is_unavailable(error: BaseException) -> bool:
    """Whether a top-level statement that raised `error` may succeed on the learner's machine."""
    match error:
        case ModuleNotFoundError(name=name):
            return (name or "").partition(".")[0] not in PACKAGE_NAMES
        case NameError(name=name):
            return bool(_HISTORY_NAME.fullmatch(name or ""))
        case AttributeError():  # A pickle names a class that is outside the slice.
            return "module '__main__'" in str(error)
        case OSError(errno=code):
            return code in (errno.EFBIG, errno.ENOSPC, errno.ENOMEM, errno.EMFILE)
    return isinstance(error, EOFError | MemoryError) or isinstance(error.__context__, ImportError)
