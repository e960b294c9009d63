"""Decide whether an assignment may bind a function, or only data such as a demo's result."""

import ast
import builtins
import re
from collections.abc import Set

from autograder.parsing.graph import DependencyGraph, Node
from autograder.parsing.references import Reference

# A call into one of these returns data, unless its name matches `_FUNCTION_FACTORY`.
_DATA_PACKAGES = frozenset(
    """IPython csv google io json math matplotlib mpl_toolkits numpy os pandas pathlib random
    seaborn sys time tqdm warnings""".split()  # noqa: SIM905
)
_FUNCTION_FACTORY = re.compile(r"vectorize|frompyfunc|poly1d|polynomial")
_DATA_ATTRIBUTE = re.compile(r"pi|e|inf|nan|newaxis|[cr]_|(float|int)\d\d|cm|rcParams")
_DATA_BUILTINS = {"bool", "dict", "float", "int", "list", "object", "str", "tuple"}


def may_rebind_function(graph: DependencyGraph, name: str) -> bool:
    """Return whether an executable statement of `graph` may bind `name` to another function."""
    # A name with one declaration can only be assigned its own value again.
    ignored = {name} if sum(not n.is_executable for n in graph.get_binders(name)) <= 1 else set()
    return any(_may_produce_function(graph, node, ignored) for node in graph.reachable)


def has_function_value(graph: DependencyGraph, node: Node, ignored: Set[str] = frozenset()) -> bool:
    """Return whether `node` may use a learner's function as a value, other than those `ignored`."""
    if isinstance(node.tree, ast.ClassDef):
        return "__call__" in node.source
    if (node.kind == "definition" and node.is_executable) or node.references.has_nested_function:
        return True
    return not graph.defined_names.isdisjoint(graph.get_value_reads(node) - ignored)


def binds_attribute(node: Node) -> bool:
    """Return whether `node` is like `cost = model.loss`, whose value may be a bound method."""
    return isinstance(node.tree, ast.Assign) and isinstance(node.tree.value, ast.Attribute)


def _may_produce_function(graph: DependencyGraph, node: Node, ignored: set[str]) -> bool:
    if isinstance(node.tree, ast.For | ast.While):  # It binds the loop's own variables.
        ignored = ignored | node.bound_names
    if isinstance(node.tree, ast.ClassDef) or has_function_value(graph, node, ignored):
        return True
    unbound_names = graph.get_value_reads(node) - graph.binders.keys() - _DATA_BUILTINS
    if any(callable(getattr(builtins, name, None)) for name in unbound_names):
        return True
    uses = graph.get_imported_uses(node)
    return not all(use.path[0] in graph.helper_modules or _is_data(use) for use in uses)


def _is_data(use: Reference) -> bool:
    if use.path[0] not in _DATA_PACKAGES or any(map(_FUNCTION_FACTORY.fullmatch, use.path)):
        return False
    return use.role != "value" or any(map(_DATA_ATTRIBUTE.fullmatch, use.path))
