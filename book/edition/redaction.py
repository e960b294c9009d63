"""Rewrite the source of a `solutions` module or of a declaration, without its answers."""

import ast
from collections.abc import Collection

from autograder.core.exercise import Exercise
from autograder.core.literals import format_literal
from autograder.handouts.checks_source import MEMBER_ACCESS, record_fields
from autograder.parsing.private_module import Definition, list_methods
from autograder.parsing.statements import get_bound_name

_KEPT_MEMBERS = ("level", "statement", "hints", "observe", "measure", "picture")
_RECORDED_IMPORTS = """
import numpy as np
from numpy import inf, nan
from autograder import Case, Failure, File, Observation, UnsupportedValue
from autograder.evaluation.recorded import RecordedCourseExercise
"""


def _find_names(tree: ast.AST) -> set[str]:
    """Return every variable name in `tree`, annotations included."""
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def redact_solutions(source: str, withheld_ids: Collection[str]) -> str:
    """Return the module `source`, with a stub for each definition in `withheld_ids`."""
    tree, replacements = ast.parse(source), dict[ast.stmt, str]()
    imports = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
    libraries = [node for node in imports if not getattr(node, "level", 0)]
    library_names = {get_bound_name(alias) for node in libraries for alias in node.names}
    for node in tree.body:
        if isinstance(node, Definition) and node.name in withheld_ids:
            replacements[node] = _format_stub(node, _find_names(node) & library_names)
    first_import = next(iter(imports), None) or next(iter(replacements))
    text = replacements.get(first_import) or ast.unparse(first_import)
    replacements[first_import] = f"from .withheld import withhold\n{text}"
    return _replace_statements(source, replacements)


def _format_stub(definition: Definition, library_names: set[str]) -> str:
    """Return `definition` without its code. A workbook imports the `library_names` that it has."""
    stub = ast.parse(ast.unparse(definition)).body[0]
    assert isinstance(stub, Definition)
    methods = list_methods(stub) if isinstance(stub, ast.ClassDef) else []
    for node in (stub, *methods):
        node.body = [*node.body[: bool(ast.get_docstring(node))], ast.Pass()]
        node.decorator_list = []
    names = "".join(f"{name}, " for name in sorted(library_names))
    stub.body[-1:] = [*ast.parse(f"libraries = ({names})").body, *methods]
    return f"@withhold\n{ast.unparse(stub)}"


def record_declaration(source: str, exercise: Exercise) -> str:
    """Return the module `source`, in which `exercise` has recorded results and no implementation.

    The helpers that only its mistakes used are left for `remove_unused_statements`.
    """
    tree, class_name = ast.parse(source), type(exercise).__name__
    (declaration,) = (n for n in tree.body if isinstance(n, ast.ClassDef) and n.name == class_name)
    members = {name: node for node in declaration.body for name in _list_bound_names(node)}
    kept_names = list(_KEPT_MEMBERS)
    for name in kept_names:  # It grows by the members that the kept ones use.
        accessed = MEMBER_ACCESS.findall(ast.unparse(members[name])) if name in members else []
        kept_names += sorted(set(accessed).difference(kept_names))
    fields = record_fields(exercise)
    if "answer" in kept_names:
        cases = fields["public_cases"]
        fields["return_values"] = [exercise.answer(*case.arguments.values()) for case in cases]
    kept_nodes = [node for name, node in members.items() if name in set(kept_names) - set(fields)]
    assignments = "\n".join(f"{name} = {format_literal(value)}" for name, value in fields.items())
    declaration.body = [*ast.parse(assignments).body, *dict.fromkeys(kept_nodes)]
    declaration.bases.insert(0, ast.Name("RecordedCourseExercise"))
    index = tree.body.index(declaration)
    tree.body[index:index] = ast.parse(_RECORDED_IMPORTS).body
    return ast.unparse(tree) + "\n"


def remove_unused_statements(source: str, exported_names: Collection[str]) -> str:
    """Return the module `source` without the top-level names that `exported_names` do not need."""
    statements = ast.parse(source).body
    used_names, kept = set(exported_names), set[ast.stmt]()
    while reached := [
        node
        for node in statements
        if node not in kept and (not (names := _list_bound_names(node)) or used_names & set(names))
    ]:
        kept.update(reached)
        used_names.update(*map(_find_names, reached))
    replacements = {node: "" for node in statements if node not in kept}
    for node in kept:
        if isinstance(node, ast.Import | ast.ImportFrom):
            node.names = [alias for alias in node.names if get_bound_name(alias) in used_names]
            replacements[node] = ast.unparse(node)
    return _replace_statements(source, replacements)


def _list_bound_names(statement: ast.stmt) -> list[str]:
    match statement:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return [name]
        case ast.Import(aliases) | ast.ImportFrom(names=aliases):
            return list(map(get_bound_name, aliases))
        case ast.Assign(targets):
            return [name for target in targets for name in sorted(_find_names(target))]
        case ast.AnnAssign(target):
            return list(_find_names(target))
    return []


def _replace_statements(source: str, replacements: dict[ast.stmt, str]) -> str:
    """Return `source` with new text for top-level statements, and without their comments."""
    lines = source.split("\n")
    for node in sorted(replacements, key=lambda node: node.lineno, reverse=True):
        start = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])]) - 1
        while start and lines[start - 1].startswith("#"):
            start -= 1
        lines[start : node.end_lineno] = replacements[node].splitlines()
    return "\n".join(lines)
