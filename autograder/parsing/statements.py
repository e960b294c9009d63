"""Split a cell into top-level statements, and find the names that each binds and reads."""

import ast
import re
import symtable
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Literal

from autograder.parsing.magics import expand_magic_calls, transform_syntax

DEFINITION = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
LEARNER_FILENAME = "<learner>"
# What Python's parser raises on code that is invalid, or nested past its limits.
_PARSE_ERRORS = (SyntaxError, ValueError, RecursionError, MemoryError)

# Silence SyntaxWarning for a learner's invalid escape sequences, as in "C:\data".
warnings.filterwarnings("ignore", module=LEARNER_FILENAME)


@dataclass(eq=False)
class ParsedStatement:
    """A top-level statement and its global names. Instances are cached, and must not be changed."""

    source: str
    line: int
    kind: Literal["definition", "import", "invalid", "other"]
    tree: ast.stmt | None
    bound_names: frozenset[str]
    read_names: frozenset[str] = frozenset()
    """Includes the names that its functions read, but not `annotation_names`."""
    annotation_names: frozenset[str] = frozenset()
    assigned_globals: frozenset[str] = frozenset()
    """Names that its functions declare `global` and assign."""


type LocatedStatement = tuple[str, ParsedStatement]
"""The label of a cell or file, and a statement in it."""


@lru_cache(maxsize=512)  # A class's workbooks share most of their cells.
def split_statements(source: str) -> tuple[ParsedStatement, ...]:
    """Return the statements of `source`. One that cannot be parsed does not hide the rest."""
    for rewrite in (expand_magic_calls, _replace_no_break_spaces, transform_syntax):
        source = rewrite(source)
        with suppress(*_PARSE_ERRORS):
            return tuple(_parse_statements(source, 1))
    statements: list[ParsedStatement] = []
    for line, chunk in _split_invalid_source(textwrap.dedent(source)):
        try:
            statements += _parse_statements(chunk, line)
        except _PARSE_ERRORS:
            names = re.findall(r"^[ \t]*(?:def|class)\s+(\w+)", chunk, re.MULTILINE)
            names += re.findall(r"^import\s+(?:[\w.]+\s+as\s+)?(\w+)", chunk)
            statements.append(ParsedStatement(chunk, line, "invalid", None, frozenset(names[:1])))
    return tuple(statements)


def _replace_no_break_spaces(source: str) -> str:
    """If `source` was pasted from a web page, it may contain U+00A0, which Python rejects."""
    return source.replace("\N{NO-BREAK SPACE}", " ")


def _split_invalid_source(source: str) -> Iterator[tuple[int, str]]:
    """Yield the line and text of each unindented statement that parso finds in `source`."""
    import parso

    lines = source.split("\n")
    try:
        starts = {n.start_pos[0] for n in parso.parse(source).children if not n.start_pos[1]}
    except RecursionError:
        starts = {n for n, line in enumerate(lines, 1) if line.startswith(("def ", "import "))}
    starts &= {n for n, line in enumerate(lines, 1) if re.match(r"[^\s#)\]}]", line)}
    for start, end in pairwise(sorted({1, *starts, len(lines) + 1})):
        yield start, "\n".join(lines[start - 1 : end - 1])


def _parse_statements(source: str, first_line: int) -> list[ParsedStatement]:
    lines = source.encode().split(b"\n")  # Column offsets count bytes.
    statements = []
    for tree in ast.parse(source, LEARNER_FILENAME).body:
        start = min(node.lineno for node in [tree, *getattr(tree, "decorator_list", [])])
        line = first_line + start - 1
        if isinstance(tree, ast.Import) and len(tree.names) > 1:  # One may fail without the rest.
            for alias in tree.names:
                statements += _parse_statements(f"import {ast.unparse(alias)}", line)
        else:
            segment = lines[start - 1 : tree.end_lineno]
            segment[-1] = segment[-1][: tree.end_col_offset]
            segment[0] = segment[0][tree.col_offset :]
            statements.append(_analyze_statement(tree, b"\n".join(segment).decode(), line))
    return statements


def get_bound_name(alias: ast.alias) -> str:
    """Return the name that importing `alias` binds: `np` for `numpy as np`, `os` for `os.path`."""
    return alias.asname or alias.name.partition(".")[0]


def _analyze_statement(tree: ast.stmt, source: str, line: int) -> ParsedStatement:
    if isinstance(tree, ast.Import | ast.ImportFrom):
        names = frozenset(map(get_bound_name, tree.names))
        return ParsedStatement(source, line, "import", tree, names)
    # A notebook allows `await` at the top level, and `symtable` does not.
    sync_source = re.sub(r"\b(await|async)\b ?", "", source) if "await" in source else source
    table = symtable.symtable(sync_source, LEARNER_FILENAME, "exec")
    bound = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    read = {s.get_name() for s in table.get_symbols() if s.is_referenced()}
    annotated, assigned = set[str](), set[str]()
    for scope, symbol in _find_global_symbols(table):
        is_annotation = scope.get_type() == symtable.SymbolTableType.ANNOTATION
        (annotated if is_annotation else read).add(symbol.get_name())
        if symbol.is_declared_global() and (symbol.is_assigned() or symbol.is_imported()):
            assigned.add(symbol.get_name())
    for node in () if isinstance(tree, DEFINITION) else ast.walk(tree):
        if isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            read |= bound & {node.target.id}
        elif isinstance(node, ast.NamedExpr):  # In a comprehension, it binds in the outer scope.
            bound.add(node.target.id)
        elif isinstance(node, ast.alias) and node.name == "*":
            bound.add("*")
    kind: Literal["definition", "other"] = "definition" if isinstance(tree, DEFINITION) else "other"
    return ParsedStatement(
        source, line, kind, tree, *map(frozenset, (bound, read, annotated, assigned))
    )


def _find_global_symbols(
    table: symtable.SymbolTable,
) -> Iterator[tuple[symtable.SymbolTable, symtable.Symbol]]:
    """Yield each scope nested in `table` with each of its symbols that may be a global."""
    for scope in table.get_children():
        if isinstance(scope, symtable.Function):  # Looking up each of its locals would be slow.
            yield from ((scope, scope.lookup(name)) for name in scope.get_globals())
        else:  # In a class body, `rate = rate` reads the global.
            symbols = scope.get_symbols()
            yield from ((scope, s) for s in symbols if s.is_global() or s.is_referenced())
        yield from _find_global_symbols(scope)
