"""Give each code cell of a chapter an editor, and find the cells that need only NumPy."""

import ast
import json
import sys
from collections.abc import Iterable, Iterator
from functools import cache

from docutils import nodes
from sphinx.application import Sphinx

from autograder.core.i18n import _
from autograder.parsing.statements import ParsedStatement, split_statements
from autograder.reference import SOLUTIONS_DIRECTORY
from book.edition.settings import load_edition
from book.edition.student_package import find_withheld_callees
from book.extensions.markup import build_element

_MUTATING_METHODS = {"add", "append", "extend", "insert", "pop", "setdefault", "sort", "update"}


@cache
def _is_available(module: str) -> bool:
    """Return whether the page's Python can import `module`."""
    package, _dot, name = module.partition(".")
    if package != "solutions":
        return package == "numpy" or package in sys.stdlib_module_names
    path = SOLUTIONS_DIRECTORY / f"{name}.py"
    return path.exists() and all(map(_is_available, _list_imports(ast.parse(path.read_bytes()))))


def _list_imports(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield f"solutions.{node.module}" if node.level else str(node.module)


def _list_mutated_names(statement: ParsedStatement) -> Iterator[str]:
    """Yield the variables that `statement` changes in place, and the generators that it uses."""
    for node in ast.walk(statement.tree) if statement.tree else ():
        match node:
            case ast.Subscript(ast.Name(name), ctx=ast.Store()):
                yield name
            case ast.Attribute(ast.Name(name), method) if method in _MUTATING_METHODS:
                yield name
            case ast.Call(ast.Attribute(attr="to_csv"), [ast.Name(name), *_arguments]):
                yield name  # The path of a file that is now not written.
            case ast.Name(name) if name.endswith("rng"):
                yield name


def extract_numpy_sources(sources: Iterable[str]) -> Iterator[str]:
    """Yield each of a page's `sources` without the statements that need another library.

    A statement needs one if it imports it, or reads a variable that such a statement has set.
    A source that needs none is yielded unchanged.
    """
    missing_names: set[str] = set()
    for source in sources:
        statements, kept_sources = split_statements(source), []
        for statement in statements:
            has_imports = statement.tree and all(map(_is_available, _list_imports(statement.tree)))
            if has_imports and not statement.read_names & missing_names:
                missing_names -= statement.bound_names
                kept_sources.append(statement.source)
            else:
                missing_names.update(statement.bound_names, _list_mutated_names(statement))
        yield source if len(kept_sources) == len(statements) else "\n".join(kept_sources)


def add_cell_editors(app: Sphinx, doctree: nodes.document) -> None:
    """Add a closed editor to each code cell of `doctree`. Opening one loads `js/cell.js`."""
    inputs = [
        container
        for container in doctree.findall(nodes.container)
        if container.get("nb_element") == "cell_code_source"
    ]
    sources = [container.astext() for container in inputs]
    read_names: set[str] = set()
    for container, source, numpy_source in zip(
        inputs, sources, extract_numpy_sources(sources), strict=True
    ):
        read_names.update(*(statement.read_names for statement in split_statements(source)))
        editor = build_element("div.cell-editor")
        runner = build_element("details.cell-runner", build_element("summary", _("Edit and run")))
        if withheld_ids := find_withheld_callees(read_names, load_edition().withheld_ids):
            editor["html"]["data-withheld"] = " ".join(withheld_ids)
        if numpy_source != source:
            runner["classes"].append("needs-kernel")
            # Sphinx would replace the line breaks of plain text in an attribute.
            editor["html"]["data-numpy-source"] = json.dumps(numpy_source)
        runner += editor
        container += runner
