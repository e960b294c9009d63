"""Rewrite the imports from `autograder` in a checks file, which outlives internal modules."""

import ast
from collections.abc import Mapping

import autograder
from autograder.parsing.statements import get_bound_name

PUBLIC_NAMES = {name: f"autograder.{name}" for name in dir(autograder)}
"""The qualified form of each name that a checks file may import."""
PUBLIC_NAMES["solutions"] = "autograder.reference.solutions"  # As docs/exercises.md prescribes.


def is_autograder_module(module: str | None) -> bool:
    """Return whether `module` is `autograder` or one of its submodules."""
    return (module or "").partition(".")[0] == "autograder"


class ImportRewriter(ast.NodeTransformer):
    """Import each name of `autograder` from its entry in `qualified_names`, or else remove it."""

    def __init__(self, qualified_names: Mapping[str, str]) -> None:
        self._qualified_names = qualified_names
        self.removed: list[tuple[ast.alias, str]] = []
        """Each alias that was removed, with its qualified name."""

    def visit_Import(self, node: ast.Import) -> ast.stmt:
        aliases = [alias for alias in node.names if alias.name.startswith("autograder.")]
        self.removed += [(alias, alias.name) for alias in aliases]
        node.names = [alias for alias in node.names if alias not in aliases]
        return node if node.names else ast.copy_location(ast.Pass(), node)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if not is_autograder_module(node.module):
            return [node]
        imports: list[ast.stmt] = []
        for alias in node.names:
            if alias.name in self._qualified_names:
                module, _dot, name = self._qualified_names[alias.name].rpartition(".")
                asname = None if name == get_bound_name(alias) else get_bound_name(alias)
                imports.append(ast.ImportFrom(module, [ast.alias(name, asname)], 0))
            else:
                self.removed.append((alias, f"{node.module}.{alias.name}"))
        return [ast.copy_location(statement, node) for statement in imports or [ast.Pass()]]
