"""Run a chapter's cell, after the earlier cells whose variables it may need."""

import ast
import linecache
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from types import ModuleType
from typing import Any

from autograder.core.i18n import _
from autograder.execution.protocol import Failure
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.runtime_patches import disable_interaction

IS_KERNEL = sys.platform != "emscripten"


def execute_source(source: str, label: str, namespace: Namespace) -> Failure | None:
    """Run `source` in `namespace`, and show the value of a final expression as a notebook does.

    Tracebacks name the cell `label`.
    """
    linecache.cache[label] = (0, None, source.splitlines(keepends=True), label)
    try:
        tree = ast.parse(textwrap.dedent(source), label)
        last = tree.body[-1] if tree.body and not source.rstrip().endswith(";") else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        exec(compile(tree, label, "exec"), namespace.variables)
        if isinstance(last, ast.Expr):
            code = compile(ast.Expression(last.value), label, "eval")
            _show_value(eval(code, namespace.variables))
    except (Exception, SystemExit) as error:
        return namespace.describe_exception(error)
    return None


def _show_value(value: Any) -> None:
    if value is not None and IS_KERNEL:
        from IPython.display import display

        display(value)
    elif value is not None:
        print(repr(value))


@contextmanager
def _hide_output() -> Iterator[None]:
    if IS_KERNEL:
        from IPython.utils.capture import capture_output
    with capture_output() if IS_KERNEL else nullcontext(), disable_interaction():
        yield
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


class CellSession:
    """The variables of one page."""

    def __init__(self) -> None:
        self._module = ModuleType("__main__")
        self._executed_cells: list[list[str]] = []

    def run_cells(self, cells: list[list[str]]) -> Failure | None:
        """Run the last of `cells`, each a label and a source, and return its failure.

        The earlier ones run first, without output, unless they have run. If one of those has
        changed or failed, or a later cell has run, they all run again with new variables.
        """
        *earlier_cells, (label, source) = cells
        executed_cells = self._executed_cells
        if executed_cells and executed_cells[-1][0] == label:
            executed_cells.pop()  # It runs again on its own variables, as in a notebook.
        if not executed_cells or executed_cells != earlier_cells[: len(executed_cells)]:
            self._module, executed_cells = ModuleType("__main__"), []
        sys.modules["__main__"] = self._module  # For pickle, and for a withheld solution.
        namespace, failures = Namespace(vars(self._module)), []
        for earlier_label, earlier_source in earlier_cells[len(executed_cells) :]:
            with _hide_output():
                failures.append(execute_source(earlier_source, earlier_label, namespace))
        if first_failure := next(filter(None, failures), None):
            print(_("An earlier cell failed:"), first_failure.traceback, sep="\n")
            print(f"{first_failure.exception_type}: {first_failure.message}\n")
        failure = execute_source(source, label, namespace)
        last_cell = [label] if failure else [label, source]  # A failed cell matches no later list.
        self._executed_cells = [] if first_failure else [*earlier_cells, last_cell]
        return failure
