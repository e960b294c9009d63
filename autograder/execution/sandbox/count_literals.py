"""Find the count literals in a function's source, and recompile it without them.

Bytecode does not hold them as they were written: the compiler folds `2 * 97` into 194. It is used
only for a function without source, such as one from `exec` or from a `%%time` cell.
"""

import ast
import inspect
import linecache
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from types import CodeType
from typing import Any

from autograder.execution.sandbox import bytecode
from autograder.execution.sandbox.bytecode import COMPILER_FLAGS, is_count, walk_code


def get_variable_name(count: int) -> str:
    """Return the global variable that recompiled code reads in place of `count`."""
    return f"__count_{count}__"


class FunctionSource:
    """The source of the function with this `code`, as `linecache` holds it now.

    `definition` is its syntax tree, if it has source. `counts` lists the whole numbers in its body.
    """

    def __init__(self, code: CodeType, module_globals: dict[str, Any]) -> None:
        self._code = code
        self._source, self.counts = "", list[int]()
        self.definition: _Definition | None = None
        self._code_cache: dict[frozenset[int], CodeType] = {}
        lines = linecache.getlines(code.co_filename, module_globals)
        for source in _get_enclosing_sources(lines, code.co_firstlineno):
            if node := _find_definition(_parse_source(source), code):
                self._source, self.definition = source, node
                self.counts = list(dict.fromkeys(_find_counts(node)))
                break
        else:
            self.counts = list(dict.fromkeys(bytecode.find_counts(code)))

    def recompile(self, replacements: dict[int, Any]) -> CodeType:
        """Return code in which each count has its value in `replacements`.

        The caller sets each global `get_variable_name(count)` to that value, so that one
        compilation serves every case.
        """
        counts = frozenset(replacements)
        if counts.isdisjoint(self.counts):
            return self._code
        if not self._source:
            return bytecode.replace_counts(self._code, replacements)
        if counts not in self._code_cache:
            self._code_cache[counts] = self._compile_without_counts(counts)
        return self._code_cache[counts]

    def _compile_without_counts(self, counts: frozenset[int]) -> CodeType:
        # Compiling the enclosing statement preserves closures and the mangling of private names.
        code, tree = self._code, _parse_source(self._source)
        node = _find_definition(tree, code)
        assert node
        _CountReplacer(counts).visit(node)
        try:
            with warnings.catch_warnings(action="ignore"):
                module = compile(tree, code.co_filename, "exec", COMPILER_FLAGS, dont_inherit=True)
        except SyntaxError:
            return code
        variables = set(map(get_variable_name, counts))
        for candidate in walk_code(module):
            if _get_identity(candidate) == _get_identity(code) and any(
                variables.intersection(nested.co_names) for nested in walk_code(candidate)
            ):
                return candidate
        return code


def _get_identity(code: CodeType) -> tuple[object, ...]:
    return code.co_name, code.co_firstlineno, code.co_argcount, code.co_freevars


def _get_enclosing_sources(lines: list[str], line_number: int) -> Iterator[str]:
    """Yield the top-level block around `line_number`, at its own line, then the whole file."""
    if not 0 < line_number <= len(lines):
        return
    start = line_number - 1
    while start and lines[start].startswith((" ", "\t", "\n", "#")):
        start -= 1
    with suppress(tokenize.TokenError, SyntaxError):
        yield "\n" * start + "".join(inspect.getblock(lines[start:]))
    yield "".join(lines)


def _parse_source(source: str) -> ast.Module:
    """Return the syntax tree of `source`, which is empty if there is a syntax error."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except SyntaxError, ValueError:
        return ast.Module([], [])


type _Definition = ast.FunctionDef | ast.Lambda


def _find_definition(tree: ast.Module, code: CodeType) -> _Definition | None:
    """Return the node that `code` was compiled from."""
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_node = node.decorator_list[0] if node.decorator_list else node
            if first_node.lineno == code.co_firstlineno:
                return node
        elif isinstance(node, ast.Lambda) and node.lineno == code.co_firstlineno:
            body = node.body  # Several lambdas may share a line.
            span = body.lineno, body.end_lineno, body.col_offset, body.end_col_offset
            if code.co_name == "<lambda>" and span in code.co_positions():
                return node
    return None


def _find_counts(definition: _Definition) -> list[int]:
    """Return the counts in the body of `definition`, in source order."""
    body = definition.body if isinstance(definition.body, list) else [definition.body]
    nodes = [n for part in body for n in ast.walk(part) if isinstance(n, ast.Constant)]
    nodes.sort(key=lambda node: (node.lineno, node.col_offset))
    return [int(node.value) for node in nodes if is_count(node.value)]


class _CountReplacer(ast.NodeTransformer):
    def __init__(self, counts: frozenset[int]) -> None:
        self._counts = counts

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if is_count(node.value) and node.value in self._counts:
            return ast.copy_location(ast.Name(get_variable_name(int(node.value)), ast.Load()), node)
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.pattern:
        return node  # A name in a pattern would capture the subject.
