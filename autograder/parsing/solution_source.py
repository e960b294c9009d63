"""The source of an exercise's reference, and of the imports that it needs."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, partial
from importlib.util import decode_source
from pathlib import Path

from autograder import reference
from autograder.core.exercise import Exercise
from autograder.parsing.cells import Cell
from autograder.parsing.graph import DependencyGraph, Node, find_closure
from autograder.parsing.program import Program


def get_solution_source(exercise: Exercise) -> str:
    """Return the definition of the reference of `exercise`, as written in its file."""
    return read_program(exercise.answer_file).definitions[exercise.id].source


@cache
def build_runnable_source(exercise: Exercise) -> str:
    """Return the reference of `exercise` with its dependencies, and nothing else of its file."""
    return "\n\n".join(dict.fromkeys(_inline_imports(exercise.answer_file, exercise.id))) + "\n"


def build_preamble(exercises: Iterable[Exercise]) -> str:
    """Return the imports that the stubs and references of `exercises` need."""
    imports = {"import numpy as np"}
    names: dict[str, set[str]] = defaultdict(set)
    for exercise in exercises:
        for node in _find_dependencies(exercise.answer_file, exercise.id):
            match node.tree:
                case ast.Import():
                    imports.add(node.source)
                case ast.ImportFrom(str(module), aliases, 0) if not module.startswith("autograder"):
                    names[module].update(map(ast.unparse, aliases))
    from_imports = [f"from {m} import {', '.join(sorted(names[m]))}" for m in sorted(names)]
    return "\n".join([*sorted(imports), *from_imports, "", "Matrix = Vector = np.ndarray"])


def read_program(path: Path) -> Program:
    """Return the module at `path`, which is parsed again only if its text has changed."""
    return _parse_program(decode_source(path.read_bytes()))


@cache
def _parse_program(source: str) -> Program:
    return Program([Cell("", source)])


def _inline_imports(path: Path, name: str) -> Iterator[str]:
    """Yield the statements that define `name` in `path`, following imports within `solutions`."""
    for node in _find_dependencies(path, name):
        if isinstance(node.tree, ast.ImportFrom) and node.tree.level:
            module_path = reference.SOLUTIONS_DIRECTORY / f"{node.tree.module}.py"
            for imported_name in sorted(node.bound_names):
                yield from _inline_imports(module_path, imported_name)
        else:
            yield node.source


def _find_dependencies(path: Path, name: str) -> list[Node]:
    """Return the statements of `path` that define `name` and the names in its annotations.

    Unlike a slice, they never include unrelated statements, which may reveal other answers.
    """
    graph = read_program(path).graph
    find_writers = partial(_find_writers, graph)
    nodes = find_closure(
        find_writers(name), lambda node: node.dependencies | node.annotation_names, find_writers
    )
    return sorted(nodes.union(graph.get_binders("*")), key=lambda node: node.index)


def _find_writers(graph: DependencyGraph, name: str) -> list[Node]:
    """Return the statements that bind `name`, or mutate it as `rates.append(1)` does."""
    binders = graph.get_binders(name)
    if not any(node.is_executable for node in binders):
        return binders
    return binders + [
        node
        for node in graph.value_readers.get(name, [])
        if node.kind == "other"
        and not isinstance(getattr(node.tree, "targets", [None])[0], ast.Name)
        and any(path[0] == name and role != "value" for path, role in graph.get_uses(node))
    ]
