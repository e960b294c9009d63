"""Detect where Pyodide may behave unlike native Python, so that such work goes to review."""

import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager
from types import FrameType

from autograder.core.paths import PACKAGE_NAMES
from autograder.core.script import Script
from autograder.execution.protocol import ROUNDING, UNAVAILABLE, Failure
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.singular_matrices import watch_singular_inversions

# Errors that Landlock's Python would not raise, as "type: message" and the traceback.
_PLATFORM_ERROR = re.compile(
    r"Cannot cast .*int64.*int32|bounds for u?int32|too large to convert to C|array is too big"
    r"|can't start new thread|[Ee]mscripten|Pyodide|Function not implemented|Not supported"
    # Python 3.15 added these.
    r"|unpacking cannot be used in .*comprehension|SyntaxError: .*\n.*: lazy (import|from) "
    r"|name '(frozendict|sentinel)' is not defined"
    r"|'math' has no attribute '(fmax|fmin|integer|isnormal|issubnormal|signbit)'"
)
# WebAssembly has no floating-point exceptions, so NumPy neither raises nor warns of one.
_FLOATING_POINT_TRAP = re.compile(r"FloatingPointError|except .*RuntimeWarning|= ?.raise.[,)]")
_LIBRARY_PATH_PREFIXES = ("/lib/", "<frozen")


class DifferenceDetector:
    """Collects in `failures` what may change one answer's results without raising an exception."""

    def __init__(self) -> None:
        self.failures: dict[Failure, None] = {}

    def scan_script(self, script: Script) -> None:
        """Record each statement of `script` that relies on a floating-point exception."""
        for statement in script.all_statements:
            if trap := _FLOATING_POINT_TRAP.search(statement.source):
                line = statement.line + statement.source.count("\n", 0, trap.start())
                message = "NumPy raises no floating-point exception in WebAssembly"
                failure = Failure("NotImplementedError", message, restriction=UNAVAILABLE)
                self._record_failure(failure, statement.location, line)

    def record_missing_module(self, name: str) -> None:
        """Record that the package `name` is missing, unless a library is what imports it."""
        importer = next(f for f in _walk_callers() if "importlib" not in f.f_code.co_filename)
        if _is_submitted(importer) and name not in PACKAGE_NAMES:
            self.failures[describe_missing_module(name)] = None

    def watch_inversions(self) -> AbstractContextManager[None]:
        """Within the block, record each inversion of a singular matrix.

        Rounding decides whether that raises or returns noise. The host's LAPACK, which computed
        the results of the declared mistakes, rounds differently.
        """
        return watch_singular_inversions(self._record_inversion)

    def _record_inversion(self) -> None:
        if caller := next(filter(_is_submitted, _walk_callers()), None):
            message = "Singular matrix, whose inverse depends on the platform's rounding"
            failure = Failure("LinAlgError", message, restriction=ROUNDING)
            self._record_failure(failure, caller.f_code.co_filename, caller.f_lineno)

    def _record_failure(self, failure: Failure, file: str, line: int) -> None:
        lines = Namespace({}).format_lines([(file, line)])
        self.failures[failure._replace(traceback=lines)] = None


def _walk_callers() -> Iterator[FrameType]:
    """Yield the frames on the stack, innermost first, apart from those of this package."""
    frame: FrameType | None = sys._getframe()
    while frame := frame and frame.f_back:
        if not str(frame.f_globals.get("__name__")).startswith("autograder."):
            yield frame


def _is_submitted(frame: FrameType) -> bool:
    return not frame.f_code.co_filename.startswith(_LIBRARY_PATH_PREFIXES)


def describe_missing_module(name: str) -> Failure:
    """Return the failure of importing the module `name`."""
    return Failure("ModuleNotFoundError", f"No module named {name!r}", "", name, UNAVAILABLE)


def mark_platform_error(failure: Failure) -> Failure:
    """Return `failure`, with a restriction if Pyodide may have caused it."""
    text = f"{failure.exception_type}: {failure.message}\n{failure.traceback}"
    if failure.restriction or not _PLATFORM_ERROR.search(text):
        return failure
    # The host takes a `SyntaxError` to be the submission's fault, whatever its restriction.
    exception_type = failure.exception_type.replace("SyntaxError", "NotImplementedError")
    return failure._replace(exception_type=exception_type, restriction=UNAVAILABLE)
