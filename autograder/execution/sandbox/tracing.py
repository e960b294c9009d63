"""Trace a call, to count its lines and to detect calls of off-limits functions."""

import os
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from autograder.core.paths import ROOT_DIRECTORY
from autograder.execution.sandbox.namespace import Namespace

_SOLUTIONS_PATH_PREFIX = f"{ROOT_DIRECTORY / 'solutions'}{os.sep}"


class Tracer:
    """Sets `line_count`, and `off_limits_name` if code in `namespace` calls one of `off_limits`."""

    def __init__(self, off_limits: tuple[str, ...], count_lines: bool, namespace: Namespace):
        self._off_limits = [name.split(".") for name in off_limits]
        self._count_lines, self._namespace = count_lines, namespace
        self.line_count = 0
        self.off_limits_name = ""

    def check_definition(self, answer: Any) -> None:
        """Detect an `answer` that is an alias, a partial or a subclass of an off-limits name."""
        targets = answer.__mro__ if isinstance(answer, type) else [getattr(answer, "func", answer)]
        self.off_limits_name = self._match_off_limits(list(map(_get_qualified_name, targets)))

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        """Return `function(*args)`, traced only if there is something to count or detect."""
        if not (self._off_limits or self._count_lines or "solutions" in sys.modules):
            return function(*args)
        self.line_count = 0
        previous_trace = sys.gettrace()
        sys.settrace(self._trace_call)
        try:
            return function(*args)
        finally:
            sys.settrace(previous_trace)

    def _trace_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        caller = frame.f_back
        is_solution = frame.f_code.co_filename.startswith(_SOLUTIONS_PATH_PREFIX)
        # The grader imports the same files under another package name.
        if is_solution and frame.f_globals["__name__"].partition(".")[0] == "solutions":
            self.off_limits_name = "solutions"
        elif self._off_limits and caller and self._namespace.owns_globals(caller.f_globals):
            self.off_limits_name = self.off_limits_name or self._match_frame(frame)
        return self._trace_line if self._count_lines else None

    def _trace_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self.line_count += 1
        return self._trace_line

    def _match_frame(self, frame: FrameType) -> str:
        """Match the function of `frame`, the class of its `self`, and any function it decorates."""
        names = [(str(frame.f_globals.get("__name__")), frame.f_code.co_qualname)]
        for variable in (*frame.f_code.co_freevars, "self"):
            value = frame.f_locals.get(variable)
            if callable(target := type(value) if variable == "self" else value):
                names.append(_get_qualified_name(target))
        return self._match_off_limits(names)

    def _match_off_limits(self, names: list[tuple[str, str]]) -> str:
        """Match `names` by module, as "sklearn.metrics", or by package and name."""
        for module, name in names:
            module_parts = module.split(".")
            for parts in self._off_limits:
                matches_name = module_parts[0] == parts[0] and name.split(".")[0] == parts[-1]
                if matches_name or module_parts[: len(parts)] == parts:
                    return ".".join(parts)
        return ""


def _get_qualified_name(target: Any) -> tuple[str, str]:
    return str(getattr(target, "__module__", "")), str(getattr(target, "__name__", ""))
