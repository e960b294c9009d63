"""Rebuild a program from a live function, so that another process can run and edit it.

Definitions keep their cell and line. Other globals are imported or copied, so no cell is rerun.
"""

import ast
import inspect
import io
import linecache
import pickle
import re
import sys
import textwrap
from collections import ChainMap
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from autograder.parsing.cells import Cell
from autograder.parsing.data_files import select_course_data
from autograder.parsing.program import Program
from autograder.parsing.statements import split_statements

_MAX_PICKLE_BYTES = 16 * 2**20


def resolve_location(filename: str, line: int) -> tuple[str, int]:
    """Return a code object's `filename` and `line` as an editor shows them: ("Cell In[3]", 2)."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if not (shell and (label := shell.compile.format_code_name(filename))):
        return Path(filename).name, line
    # IPython removes a cell's leading blank lines before it compiles the cell.
    index = int(re.sub(r"\D", "", label[1]) or 0)
    raw_source = "".join(shell.history_manager.input_hist_raw[index : index + 1])
    return " ".join(label), line + raw_source.removesuffix(raw_source.lstrip()).count("\n")


def list_functions(value: Any) -> list[FunctionType]:
    """Return the function `value`, or the methods of the class `value`, without decorators."""
    members = vars(value).values() if isinstance(value, type) else [value]
    return [f for f in map(inspect.unwrap, filter(callable, members)) if inspect.isfunction(f)]


def recover_program(name: str, answer: Any, variables: dict[str, Any]) -> Program:
    """Return a program that binds `name` to a copy of `answer`, whose globals are `variables`."""
    builder = _ProgramBuilder(variables)
    builder.add_binding(name, answer)
    cells = [Cell("<globals>", "\n".join(builder.preamble))]
    cells += [Cell(label, "\n".join(lines)) for label, lines in builder.cell_lines.items()]
    cells.append(Cell("<aliases>", "\n".join(builder.aliases)))
    return Program(cells, select_course_data(cells) | _read_local_modules() | builder.files)


class _ProgramBuilder:
    """Collects the statements that bind names to their values in `variables`."""

    def __init__(self, variables: dict[str, Any]) -> None:
        self._variables, self._visited_names = variables, set[str]()
        self.preamble, self.aliases = ["import pickle as _pickle"], list[str]()
        self.cell_lines: dict[str, list[str]] = {}
        self.files: dict[str, bytes] = {}

    def add_binding(self, name: str, value: Any, source: str = "") -> None:
        """Bind `name`, which `source` reads, to `value`. What cannot be copied stays unbound."""
        if inspect.ismodule(value):
            self._add_module(name, value.__name__, source)
        elif name not in self._visited_names:
            self._visited_names.add(name)
            with suppress(Exception):  # Pickling calls the methods of arbitrary objects.
                if not self._add_definition(name, value):
                    self.preamble.append(self._build_assignment(name, value))

    def _add_module(self, name: str, module_name: str, source: str) -> None:
        statements = [f"import {module_name} as {name}"]
        if name == module_name:  # As after `import matplotlib.pyplot`.
            statements += [
                f"import {m}"
                for m in list(sys.modules)
                if f"{m}." in source and m.startswith(f"{name}.")
            ]
        self.preamble += [statement for statement in statements if statement not in self.preamble]

    def _add_definition(self, name: str, value: Any) -> bool:
        """Add the source of `value` and what it reads, if the learner's namespace defined it."""
        functions = [f for f in list_functions(value) if f.__globals__ is self._variables]
        if not functions:
            return False
        code = functions[0].__code__
        start = (value.__firstlineno__ if isinstance(value, type) else code.co_firstlineno) - 1  # type: ignore[attr-defined]
        block = inspect.getblock(linecache.getlines(code.co_filename, self._variables)[start:])
        statement = split_statements(textwrap.dedent("".join(block)))[0]
        match statement.tree:
            case (
                ast.FunctionDef(name=defined_name)
                | ast.ClassDef(name=defined_name)
                | ast.Assign(targets=[ast.Name(id=defined_name)], value=ast.Lambda())
            ):
                if defined_name != name:
                    self.aliases.append(f"{name} = {defined_name}")
            case _:
                return False
        scope = ChainMap(*map(_get_closure_values, functions), self._variables)
        for read_name in sorted(statement.read_names & scope.keys() - {defined_name}):
            self.add_binding(read_name, scope[read_name], statement.source)
        source_lines = statement.source.split("\n")
        label, index = resolve_location(code.co_filename, start)
        lines = self.cell_lines.setdefault(label, [])
        lines += [""] * (index - len(lines))
        lines[index : index + len(source_lines)] = source_lines
        return True

    def _build_assignment(self, name: str, value: Any) -> str:
        module_name, attribute = getattr(value, "__module__", ""), getattr(value, "__name__", "")
        if (
            module_name != "__main__"
            and getattr(sys.modules.get(module_name), attribute, ...) is value
        ):
            return f"from {module_name} import {attribute} as {name}"
        buffer = _BoundedBuffer()
        pickle.dump(value, buffer)
        self.files[f"{name}.pickle"] = buffer.getvalue()
        return f"{name} = _pickle.load(open('{name}.pickle', 'rb'))"


class _BoundedBuffer(io.BytesIO):
    def write(self, data: Any) -> int:
        if self.tell() + memoryview(data).nbytes > _MAX_PICKLE_BYTES:
            raise OverflowError(f"the pickle exceeds {_MAX_PICKLE_BYTES} bytes")
        return super().write(pickle.PickleBuffer(data).raw())


def _get_closure_values(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells if name != "__class__"}


def _read_local_modules() -> dict[str, bytes]:
    """Return the imported modules that are in the working directory or beside the script."""
    paths = [path for entry in (".", sys.path[0]) for path in Path(entry).resolve().glob("*.py")]
    return {
        path.name: path.read_bytes()
        for path in paths
        if getattr(sys.modules.get(path.stem), "__file__", None) == str(path)
    }
