"""Index the statements of a program and of its helper modules by the names that they use.

All modules share one namespace here, which can only add dependencies.
"""

import ast
import builtins
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property

from autograder.parsing.declarations import Category, categorize_statements
from autograder.parsing.effects import FILES, REFLECTION_IDENTIFIERS, Effects, find_effects
from autograder.parsing.references import COMPUTED_NAME, Reference, References, find_references
from autograder.parsing.statements import LocatedStatement, ParsedStatement, split_statements

MAIN = "__main__"
_MAX_ALIAS_COUNT = 16


@dataclass(eq=False, kw_only=True)
class Node(ParsedStatement):
    """A statement at `index` in one program's graph."""

    index: int
    module: str
    location: str
    category: Category
    dependencies: frozenset[str] = frozenset()
    """`read_names`, and the globals that it reaches through annotations or helper modules."""

    @property
    def references(self) -> References:
        """How the statement refers to names."""
        return find_references(self.tree) if self.tree else References()

    @property
    def is_executable(self) -> bool:
        """Whether the statement may run the learner's code, which a declaration does not."""
        return self.category == "executable"


class DependencyGraph:
    """The statements of `modules`. Those in `unsliced_modules` run whole when they are imported.

    Effects are analyzed lazily: most workbooks contain only declarations.
    """

    def __init__(
        self, modules: Mapping[str, Sequence[LocatedStatement]], unsliced_modules: Set[str]
    ) -> None:
        self.helper_modules, self.unsliced_modules = modules.keys() - {MAIN}, unsliced_modules
        self.nodes: list[Node] = []
        self._effects: dict[Node, Effects] = {}
        self._uses: dict[Node, list[Reference]] = {}
        assigned = {n for module in modules.values() for _, s in module for n in s.assigned_globals}
        for name, module in modules.items():
            located = list(self._split_helper_imports(module)) if self.helper_modules else module
            categories = categorize_statements((s for _, s in located), assigned)
            for (location, statement), category in zip(located, categories, strict=True):
                fields = {**vars(statement), "index": len(self.nodes), "module": name}
                self.nodes.append(Node(**fields, location=location, category=category))
        self.binders = _index_nodes(self.nodes, lambda node: node.bound_names)
        """The statements that bind each global."""
        self.executables = [n for n in self.nodes if n.is_executable and not self._is_check_call(n)]
        for node in self.nodes:
            node.dependencies = node.read_names
            if node.is_executable:  # A decorator may evaluate annotations.
                node.dependencies |= node.annotation_names
            if self.helper_modules:
                self._link_helper_names(node)

    def get_binders(self, name: str) -> list[Node]:
        """Return the statements that bind the global `name`, in order."""
        return self.binders.get(name, [])

    def _split_helper_imports(
        self, module: Iterable[LocatedStatement]
    ) -> Iterator[LocatedStatement]:
        """Import one name at a time in `module`, since a helper's slice may define only some."""
        for location, statement in module:
            match statement.tree:
                case ast.ImportFrom(helper, aliases) if helper in self.helper_modules:
                    for alias in aliases:
                        (import_,) = split_statements(f"from {helper} import {ast.unparse(alias)}")
                        yield location, replace(import_, line=statement.line)
                case _:
                    yield location, statement

    def _is_check_call(self, node: Node) -> bool:
        """Return whether `node` is a workbook's `check(cost)`, which only displays a verdict."""
        match node.tree:
            case ast.Expr(ast.Call(ast.Name("check" | "set_language" as name))):
                modules = {getattr(binder.tree, "module", "") for binder in self.get_binders(name)}
                return modules == {"autograder"}
        return False

    def _link_helper_names(self, node: Node) -> None:
        """Count `helper.name` in `node`, and an import of `name`, as a use of the global `name`."""
        for path, role in self.get_uses(node):
            node.dependencies |= {path[0]}
            if role == "store" and len(path) == 1 and path[0] not in node.read_names:
                node.assigned_globals |= {path[0]}
        for name, (package, *attributes) in node.references.imports:
            if package in self.helper_modules and (node.kind != "import" or [name] != attributes):
                node.dependencies |= set(attributes) - {"*"}

    @cached_property
    def _qualified_names(self) -> dict[str, set[tuple[str, ...]]]:
        """The qualified names that each imported name, or alias of one, may refer to."""
        paths: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        for node in self.nodes:
            if node.category != "function" or "import" in node.source:
                for name, path in node.references.imports:
                    paths[name].add(path)
                for name, (root, *attributes) in node.references.aliases:
                    paths[name] |= {(*path, *attributes) for path in paths.get(root, ())}
                    if len(paths[name]) > _MAX_ALIAS_COUNT:  # The packages alone are sufficient.
                        paths[name] = {path[:1] for path in paths[name]}
        return paths

    def _qualify_name(self, name: str, node: Node) -> set[tuple[str, ...]]:
        if paths := self._qualified_names.get(name):
            return paths
        if name in self.binders or hasattr(builtins, name) or name not in node.read_names:
            return set()
        star_paths = self._qualified_names.get("*", set())
        if len(star_paths) > _MAX_ALIAS_COUNT:  # Treated as reflection, to bound the time.
            return {("builtins", name)}
        return {(*path[:-1], name) for path in star_paths}

    def get_uses(self, node: Node) -> list[Reference]:
        """Return the uses of global names in `node`, with `helper.name` shortened to `name`."""
        if node not in self._uses:
            self._uses[node] = [u for u in node.references.uses if u.path[0] in node.read_names]
            for path, role in self.get_imported_uses(node) if self.helper_modules else ():
                if path[0] in self.helper_modules and path[1:]:
                    self._uses[node].append(Reference(path[1:], role))
        return self._uses[node]

    def get_value_reads(self, node: Node) -> set[str]:
        """Return the globals that `node` uses in any way other than calling them."""
        return {path[0] for path, role in self.get_uses(node) if role != "call" or len(path) > 1}

    def get_imported_uses(self, node: Node) -> list[Reference]:
        """Return the uses of imported names in `node`, fully qualified."""
        return [
            Reference((*path, *use.path[1:]), use.role)
            for use in node.references.uses
            for path in self._qualify_name(use.path[0], node)
        ]

    def get_effects(self, node: Node) -> Effects:
        """Return the resources that `node` may read or change."""
        if node not in self._effects:
            uses = self.get_imported_uses(node)
            library_uses = [use for use in uses if use.path[0] not in self.helper_modules]
            may_escape = self._may_patch_library(node)
            effects = find_effects(node.source, node.references, library_uses, may_escape)
            if any(len(path) == 1 and path[0] in self.helper_modules for path, _role in uses):
                effects = effects._replace(is_reflective=True)
            if any(path[0] in self.unsliced_modules for _, path in node.references.imports):
                effects.read_resources.add(FILES)
                effects = effects._replace(is_idempotent=False)
            self._effects[node] = effects
        return self._effects[node]

    def _may_patch_library(self, node: Node) -> bool:
        """Return whether a library object that `node` uses as a value may have an attribute set."""
        return node.category != "constant" and (  # `_qualified_names` follows a constant's alias.
            self._stores_library_attribute or not node.dependencies.isdisjoint(self._setter_names)
        )

    @cached_property
    def _setter_names(self) -> set[str]:
        """The reachable functions and classes that set an attribute."""
        setters = (node for node in self.reachable if node.references.stored_attributes)
        return {name for n in setters if n.kind == "definition" for name in n.bound_names}

    @cached_property
    def _stores_library_attribute(self) -> bool:
        """Whether the program sets, on any object, an attribute that it reads from a library."""
        stored = {name for node in self.reachable for name in node.references.stored_attributes}
        uses = (use for node in self.nodes for use in self.get_imported_uses(node))
        attributes = (path[-1] for path, role in uses if role != "store")
        return bool(stored) and (COMPUTED_NAME in stored or not stored.isdisjoint(attributes))

    @cached_property
    def reachable(self) -> set[Node]:
        """The executable statements, and the declarations that they can reach."""
        return find_closure(self.executables, lambda node: node.dependencies, self.get_binders)

    @cached_property
    def readers(self) -> dict[str, list[Node]]:
        """The reachable statements that read each global."""
        return _index_nodes(self.reachable, lambda node: node.dependencies)

    @cached_property
    def value_readers(self) -> dict[str, list[Node]]:
        """The reachable statements that do more with each global than call it."""
        return _index_nodes(self.reachable, self.get_value_reads)

    @cached_property
    def global_setters(self) -> dict[str, list[Node]]:
        """The reachable statements that assign each global from a function or another module."""
        return _index_nodes(self.reachable, lambda node: node.assigned_globals)

    @cached_property
    def resource_writers(self) -> dict[str, list[Node]]:
        """The reachable statements that may change each resource."""
        return _index_nodes(self.reachable, lambda node: self.get_effects(node).written_resources)

    def is_assigned_at_runtime(self, name: str) -> bool:
        """Return whether an executable statement, or a function that one calls, binds `name`."""
        return name in self.global_setters or any(n.is_executable for n in self.get_binders(name))

    @cached_property
    def is_reflective(self) -> bool:
        """Whether executing the program may reach a variable without naming it."""
        return self.uses_reflection(self.reachable)

    def uses_reflection(self, nodes: Iterable[Node]) -> bool:
        """Return whether one of `nodes` may reach a variable without naming it."""
        return self._mentions_reflection and any(self.get_effects(n).is_reflective for n in nodes)

    @cached_property
    def _mentions_reflection(self) -> bool:
        """A test on the text alone, which saves most programs the analysis of their effects."""
        text = " ".join(node.source for node in self.nodes)
        has_modules = bool(self.helper_modules) or len(self.get_binders("*")) > _MAX_ALIAS_COUNT
        return has_modules or any(name in text for name in REFLECTION_IDENTIFIERS)

    @cached_property
    def submodule_imports(self) -> list[tuple[Node, str]]:
        """The imports that add a submodule to a package that is imported whole, with its name."""
        paths = [
            (node, f"{getattr(node.tree, 'module', '') or ''}.{alias.name}".lstrip(".").split("."))
            for node in self.nodes
            if isinstance(node.tree, ast.Import | ast.ImportFrom)
            for alias in node.tree.names
        ]
        packages = {path[0] for node, path in paths if isinstance(node.tree, ast.Import)}
        return [(node, path[1]) for node, path in paths if path[1:] and path[0] in packages]

    @cached_property
    def inspects_types(self) -> bool:
        """Whether executing the program may reach a class through one of its instances."""
        attributes = (name for node in self.reachable for name in node.references.attributes)
        return "type" in self.readers or "__class__" in attributes

    @cached_property
    def defined_names(self) -> set[str]:
        """The names that a `def`, a `class` or a `lambda` binds."""
        definitions = (n for n in self.nodes if n.category == "function" or n.kind == "definition")
        return {name for node in definitions for name in node.bound_names}


def find_closure(
    roots: Iterable[Node],
    get_names: Callable[[Node], Set[str]],
    get_nodes: Callable[[str], Iterable[Node]],
) -> set[Node]:
    """Return `roots`, and every node reached from them by `get_names` and then `get_nodes`."""
    closure, visited_names = set(roots), set[str]()
    pending = list(closure)
    while pending:
        names = get_names(pending.pop()) - visited_names
        visited_names |= names
        new_nodes = {node for name in names for node in get_nodes(name)} - closure
        closure |= new_nodes
        pending += new_nodes
    return closure


def _index_nodes(
    nodes: Iterable[Node], get_keys: Callable[[Node], Iterable[str]]
) -> dict[str, list[Node]]:
    index: dict[str, list[Node]] = {}
    for node in nodes:
        for key in get_keys(node):
            index.setdefault(key, []).append(node)
    return index
