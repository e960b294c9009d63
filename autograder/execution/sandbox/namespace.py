"""The global variables of a submission, built by its script or taken from a live notebook."""

import linecache
import traceback
from collections.abc import Callable, Iterable
from types import FrameType
from typing import Any

from autograder.execution.protocol import Failure
from autograder.execution.sandbox.restrictions import find_restriction


class Namespace:
    """The `variables` of the main module, and the globals of the helper modules."""

    def __init__(
        self,
        variables: dict[str, Any],
        resolve_location: Callable[[str, int], tuple[str, int]] = lambda *location: location,
    ) -> None:
        self.variables = variables
        self.module_globals = [variables]
        self.unbound_names: dict[str, Failure] = {}
        self.setup_failures: list[Failure] = []
        self.numpy_error_settings: dict[str, Any] = {}  # `np.geterr()` after the script.
        self._resolve_location = resolve_location  # To the label and line that a learner sees.

    def owns_globals(self, variables: dict[str, Any]) -> bool:
        """Whether `variables` are the globals of a submitted module."""
        return any(variables is module_globals for module_globals in self.module_globals)

    def list_submitted_lines(
        self, frames: Iterable[tuple[FrameType, int]]
    ) -> list[tuple[str, int]]:
        """Return the file name and line number of each of `frames` that runs submitted code."""
        return [
            (f.f_code.co_filename, line) for f, line in frames if self.owns_globals(f.f_globals)
        ]

    def format_traceback(self, error: BaseException) -> str:
        """Return the last submitted lines in the traceback of `error`."""
        locations = self.list_submitted_lines(traceback.walk_tb(error.__traceback__))
        if isinstance(error, SyntaxError) and not locations:
            locations = [(error.filename or "", error.lineno or 0)]
        return self.format_lines(locations)

    def format_lines(self, locations: list[tuple[str, int]]) -> str:
        """Return the last three `locations`, each a file name and line number, with the source."""
        return "\n".join(
            "{}, line {}: ".format(*self._resolve_location(file, line or 0))
            + linecache.getline(file, line or 0).strip()[:200]
            for file, line in list(dict.fromkeys(locations))[-3:]
        )

    def describe_exception(self, error: BaseException) -> Failure:
        """Return `error` as data, without the grader's frames."""
        message = (isinstance(error, SyntaxError) and error.msg) or str(error)
        name = error.name if isinstance(error, NameError | ImportError) else ""
        type_name, lines = type(error).__name__, self.format_traceback(error)
        return Failure(type_name, message[:600], lines, name or "", find_restriction(error))
