"""Extract from a file of private exercises what students may see, one name at a time.

A whole statement is never copied for the sake of one name: `from a import b, c` or `A, B = 1, 2`
would include part of an answer.
"""

import ast
import copy
import dis
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import CodeType, ModuleType

from autograder.core.exercise import Exercise
from autograder.core.literals import NotLiteralError, format_literal
from autograder.exercises.catalogue import list_declared_exercises
from autograder.parsing.statements import get_bound_name

Definition = ast.FunctionDef | ast.ClassDef
_GLOBAL_LOAD_OPCODES = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS")


class LeakError(Exception):
    """The code needs the name `args[0]`, which is part of an answer."""


class NotPortableError(Exception):
    """The code needs the name `args[0]`, which cannot be defined on a student's machine."""


class PrivateModule:
    """The top-level names of the module that defines `member`, a function or a class."""

    def __init__(self, member: object) -> None:
        self._module = sys.modules[member.__module__]
        self._globals = vars(self._module)
        self._bindings: dict[str, list[ast.stmt]] = defaultdict(list)
        tree = ast.parse(Path(str(self._module.__file__)).read_bytes())
        for name, statement in _find_bindings(tree):
            self._bindings[name].append(statement)

    @cached_property
    def secret_names(self) -> set[str]:
        """The answers, and each helper, constant and imported function that they depend on."""
        exercises = [e for e in list_declared_exercises(self._module) if e.is_private]
        # A mistake or an alternative answer may be a top-level function, as in `also_right(solve)`.
        functions = [a.implementation for e in exercises for a in e.alternative_answers]
        functions += [mistake.implementation for e in exercises for mistake in e.mistakes]
        pending = [name for name, v in self._globals.items() if any(v is f for f in functions)]
        pending += [exercise.id for exercise in exercises]
        names: set[str] = set()
        while pending:
            if (name := pending.pop()) in self._globals and name not in names:
                names.add(name)
                for statement in self._bindings.get(name, []):
                    pending += find_global_reads(ast.unparse(strip_metadata(statement)))
        return {name for name in names if not _is_public(self._globals[name])}

    @cached_property
    def secret_strings(self) -> set[str]:
        """The string literals in the definitions of `secret_names`."""
        statements = [s for name in self.secret_names for s in self._bindings.get(name, [])]
        constants = [n for s in statements for n in ast.walk(s) if isinstance(n, ast.Constant)]
        return {node.value for node in constants if isinstance(node.value, str) and node.value}

    def export_dependencies(self, source: str, exported: dict[str, str], visited: set[str]) -> None:
        """Add to `exported`, by name and in order, the code for each global that `source` reads.

        Names in `visited` are skipped, and new ones are added to it.
        """
        for name in sorted(find_global_reads(source) & self._globals.keys()):
            value = self._globals[name]
            is_declaration = isinstance(value, type) and issubclass(value, Exercise)
            if name in self.secret_names or (is_declaration and value is not Exercise):
                raise LeakError(name)
            if imports := self.get_imports(name, source):
                exported |= {line: line for line in imports}
            elif name not in visited:
                visited.add(name)
                code = self._export_global(name, exported, visited)
                if exported.setdefault(name, code) != code:  # Another file has that name too.
                    raise NotPortableError(name)

    def _export_global(self, name: str, exported: dict[str, str], visited: set[str]) -> str:
        if name.startswith("__"):
            raise NotPortableError(name)
        with suppress(NotLiteralError):
            return f"{name} = {format_literal(self._globals[name])}"
        match self._bindings.get(name):
            case [ast.FunctionDef() | ast.ClassDef() | ast.Assign([ast.Name()]) as statement]:
                source = ast.unparse(strip_metadata(statement))
            case [ast.AnnAssign(value=ast.expr() as value)]:
                source = f"{name} = {ast.unparse(value)}"
            case _:
                raise NotPortableError(name)
        self.export_dependencies(source, exported, visited)
        return source

    def get_imports(self, name: str, source: str) -> list[str]:
        """Return the statements that import `name` alone for `source`, if it is a library's."""
        lines = []
        for statement in [*self._bindings.get(name, []), *self._bindings.get("*", [])]:
            match statement:
                case ast.Import([alias]) if _is_installed(alias.name):
                    is_used = alias.asname or alias.name in source
                    lines.append(ast.unparse(statement) if is_used else f"import {name}")
                case ast.ImportFrom(str(module), [alias], 0) if _is_installed(module):
                    if alias.name != "*":
                        lines.append(ast.unparse(statement))
                    elif name not in self._bindings and hasattr(sys.modules.get(module), name):
                        lines.append(f"from {module} import {name}")
        return list(dict.fromkeys(lines))

    def get_public_definition(self, name: str) -> Definition:
        """Return the answer `name`, with a signature that names none of the file's own code."""
        tree = copy.deepcopy([s for s in self._bindings[name] if isinstance(s, Definition)][-1])
        if isinstance(tree, ast.FunctionDef):
            self._inline_defaults(tree.args, {})
            return tree
        methods, bases = list_methods(tree), []
        for method in methods:
            self._inline_defaults(method.args, dict(vars(self._globals[name])))
        for base in tree.bases:
            source = ast.unparse(base)
            global_names = find_global_reads(source) & self._globals.keys()
            if all(self.get_imports(global_name, source) for global_name in global_names):
                bases.append(base)
            elif any(isinstance(s, ast.ClassDef) for s in self._bindings.get(source, [])):
                parent = self.get_public_definition(source)
                assert isinstance(parent, ast.ClassDef)
                bases += parent.bases
                overridden = {method.name for method in methods}
                methods += [m for m in list_methods(parent) if m.name not in overridden]
        methods = [m for m in methods if m.name.endswith("__") or not m.name.startswith("_")]
        tree.bases, tree.body = bases, [*tree.body[: bool(ast.get_docstring(tree))], *methods]
        return tree

    def _inline_defaults(self, arguments: ast.arguments, class_scope: dict[str, object]) -> None:
        """Replace each default in `arguments` that names a constant by its value, or else None."""

        def inline_default(default: ast.expr) -> ast.expr:
            source = ast.unparse(default)
            names = find_global_reads(source) & (self._globals.keys() | class_scope.keys())
            value = eval(source, self._globals, class_scope) if names else None
            if not names or (names == {"np"} and (isinstance(value, type) or not callable(value))):
                return default
            with suppress(NotLiteralError):
                return ast.parse(format_literal(value), mode="eval").body
            return ast.Constant(None)

        arguments.defaults = list(map(inline_default, arguments.defaults))
        arguments.kw_defaults = [d and inline_default(d) for d in arguments.kw_defaults]


def list_methods(class_tree: ast.ClassDef) -> list[ast.FunctionDef]:
    """Return the functions defined in the body of `class_tree`."""
    return [child for child in class_tree.body if isinstance(child, ast.FunctionDef)]


def find_global_reads(source: str) -> set[str]:
    """Return the names that `source` looks up in its module."""
    names, pending = set(), [compile(source, "<private>", "exec")]
    while pending:
        code = pending.pop()
        names |= {i.argval for i in dis.get_instructions(code) if i.opname in _GLOBAL_LOAD_OPCODES}
        pending += (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return names - {"__name__"}


def strip_metadata[T: ast.AST](tree: T) -> T:
    """Return a copy of `tree` without docstrings and the annotations of signatures."""
    tree = copy.deepcopy(tree)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        if isinstance(node, Definition) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return tree


def _is_installed(module_name: str) -> bool:
    """Return whether students have `module_name`: it is a library, not the instructor's file."""
    package = module_name.partition(".")[0]
    if package in sys.stdlib_module_names or package == "autograder":
        return True
    spec = importlib.util.find_spec(package)
    locations = [spec.origin, *(spec.submodule_search_locations or [])] if spec else []
    parts = {part for location in locations if location for part in Path(location).parts}
    return not parts.isdisjoint(("site-packages", "dist-packages"))


def _is_public(value: object) -> bool:
    """Return whether `value` is a module, which reveals nothing, or is from the autograder."""
    is_from_autograder = str(getattr(value, "__module__", "")).startswith("autograder.")
    return isinstance(value, ModuleType) or (callable(value) and is_from_autograder)


def _find_bindings(parent: ast.AST) -> Iterator[tuple[str, ast.stmt]]:
    """Yield each global in `parent` with a statement that writes it. Imports are split by alias."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.Import | ast.ImportFrom):
            yield from ((get_bound_name(a), copy.replace(node, names=[a])) for a in node.names)
        elif isinstance(node, Definition):
            yield node.name, node
        elif isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            names = (name for target in targets for name in ast.walk(target))
            yield from ((name.id, node) for name in names if isinstance(name, ast.Name))
        elif not isinstance(node, ast.expr):
            yield from _find_bindings(node)
