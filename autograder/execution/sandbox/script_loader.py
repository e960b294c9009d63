"""Execute a script's statements, and import the learner's helper modules on demand."""

import builtins
import inspect
import linecache
import sys
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import numpy as np

from autograder.core.script import Script, Statement
from autograder.execution.protocol import UNAVAILABLE, UNWRITTEN_FILE, Failure
from autograder.execution.sandbox import restrictions, runtime_patches
from autograder.execution.sandbox.bytecode import COMPILER_FLAGS
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.shell import create_builtins

_MAX_FAILURES = 50


class ScriptLoader(MetaPathFinder, Loader):
    """Builds the namespace of `script`. A failed statement leaves only its own names unbound."""

    def __init__(self, script: Script, main: ModuleType | None = None) -> None:
        self._script, self._main = script, main or ModuleType("__main__")
        self.namespace = Namespace(vars(self._main))
        self._modules = {"__main__": self._main}
        self._linecache_entries = _build_linecache_entries(script.all_statements)
        self._current_statement: Statement | None = None

    @contextmanager
    def activate(self) -> Iterator[None]:
        """Make this script's modules and source lines the current ones, within the block."""
        previous_modules = self._pop_modules()
        sys.modules.update(self._modules)
        sys.meta_path.insert(0, self)
        linecache.cache.update(self._linecache_entries)
        try:
            yield
        finally:
            with suppress(ValueError):
                sys.meta_path.remove(self)
            self._modules = self._pop_modules()
            sys.modules.update(previous_modules)

    def _pop_modules(self) -> dict[str, ModuleType]:
        names = ["__main__", *self._script.helper_modules]
        return {name: sys.modules.pop(name) for name in names if name in sys.modules}

    def contains_text(self, text: str) -> bool:
        """Whether any statement of the script contains `text`."""
        return any(text in statement.source for statement in self._script.all_statements)

    def load(self) -> None:
        """Execute the main module's statements. Call it within `activate`."""
        if self.contains_text("set_trace"):  # Importing the debugger is slow.
            runtime_patches.disable_debugger()
        self._execute_module(self._script.statements, vars(self._main))
        self.namespace.numpy_error_settings = dict(np.geterr())

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        """Return a spec if `name` is one of the script's helper modules."""
        return ModuleSpec(name, self) if name in self._script.helper_modules else None

    def exec_module(self, module: ModuleType) -> None:
        """Execute the statements of the helper `module`."""
        assert module.__spec__
        self.namespace.module_globals.append(vars(module))
        self._execute_module(self._script.helper_modules[module.__spec__.name], vars(module))
        if isinstance(exported := vars(module).get("__all__"), list | tuple):
            vars(module)["__all__"] = [name for name in exported if name in vars(module)]

    def _execute_module(self, statements: Sequence[Statement], variables: dict[str, Any]) -> None:
        if files := [s.location for s in statements if s.location.lower().endswith(".py")]:
            is_main, path = variables is self.namespace.variables, Path(files[0])
            variables["__file__"] = str(Path(path.name if is_main else path).absolute())
        variables.update(create_builtins(variables, self._record_skipped_command) | variables)
        function_names = self._script.function_names
        functions: dict[str, Any] = {}

        def execute_keeping_functions(statement: Statement) -> bool:
            functions.update(
                {n: variables[n] for n in function_names if callable(variables.get(n))}
            )
            preserved = variables.get(statement.preserved_name)
            has_all_names = self._execute_statement(statement, variables)
            if callable(preserved):
                variables[statement.preserved_name] = preserved
            return has_all_names

        # Cells are often saved in another order than the one in which they ran.
        for statement in [s for s in statements if not execute_keeping_functions(s)]:
            if not statement.bound_names <= variables.keys():
                execute_keeping_functions(statement)
        for name in function_names:
            if not callable(variables.get(name)) and name in functions:
                variables[name] = functions[name]
            elif not callable(variables.get(name)) and hasattr(builtins, name):
                variables.pop(name, None)

    def _execute_statement(self, statement: Statement, variables: dict[str, Any]) -> bool:
        """Return False if `statement` read a name that is not defined yet."""
        outer_statement, self._current_statement = self._current_statement, statement
        try:
            code = _compile_statement(statement)
            result = eval(code, variables)
            if code.co_flags & inspect.CO_COROUTINE:
                import asyncio

                asyncio.run(result)
        except (Exception, SystemExit) as error:
            failure = self.namespace.describe_exception(error)
            # A missing `import *` matters only if a name is undefined, which is reported then.
            if restrictions.is_unavailable(error) and "*" not in statement.bound_names:
                failure = failure._replace(restriction=UNAVAILABLE)
            failure = self._record_failure(failure)
            self.namespace.unbound_names.update(dict.fromkeys(statement.bound_names, failure))
            return not isinstance(error, NameError)
        finally:
            self._current_statement = outer_statement
        # An `except` may have hidden a library that the grader lacks.
        has_guarded_import = "except" in statement.source and "import" in statement.source
        if has_guarded_import and not statement.only_writes_files:
            failure = self._describe_unavailable([(statement.location, statement.line)])
            for name in statement.bound_names - variables.keys() - {"*"}:
                self.namespace.unbound_names.setdefault(name, failure)
        return True

    def _record_skipped_command(self) -> None:
        locations = self.namespace.list_submitted_lines(traceback.walk_stack(sys._getframe()))
        self._record_failure(self._describe_unavailable(locations[:1]))

    def _describe_unavailable(self, locations: list[tuple[str, int]]) -> Failure:
        return Failure("", "", self.namespace.format_lines(locations), restriction=UNAVAILABLE)

    def _record_failure(self, failure: Failure) -> Failure:
        """Record `failure`, and return it with the restriction that applies to its statement."""
        statement = self._current_statement
        if failure.restriction and statement and statement.only_writes_files:
            failure = failure._replace(restriction=UNWRITTEN_FILE)
        failures = self.namespace.setup_failures
        kinds = ((other.exception_type, other.restriction) for other in failures)
        is_new_kind = (failure.exception_type, failure.restriction) not in kinds
        if is_new_kind or len(failures) < _MAX_FAILURES:
            failures.append(failure)
        return failure


@lru_cache(maxsize=256)  # Most statements serve several exercises.
def _compile_statement(statement: Statement) -> CodeType:
    source = "\n" * (statement.line - 1) + statement.source
    code: CodeType = compile(source, statement.location, "exec", COMPILER_FLAGS, dont_inherit=True)
    return code


def _build_linecache_entries(statements: list[Statement]) -> dict[str, Any]:
    """Return the entries by which tracebacks show the source of `statements`."""
    files: dict[str, list[str]] = {}
    for statement in statements:
        lines = files.setdefault(statement.location, [])
        lines += ["\n"] * (statement.line - 1 - len(lines))
        lines[statement.line - 1 :] = [line + "\n" for line in statement.source.split("\n")]
    return {file: (0, None, lines, file) for file, lines in files.items()}
