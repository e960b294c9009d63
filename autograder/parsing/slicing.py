"""Select the statements that can affect an answer, so that the rest need not run.

The slice contains each statement that binds a name which the answer reaches. If the value may be
mutable, it also contains each statement that can reach that value, and so on to a fixed point.
Files, the global random generators and the state of libraries are tracked in the same way. A
program that uses reflection runs whole.
"""

import builtins
from collections.abc import Callable, Iterable, Set
from functools import partial

from autograder.parsing.effects import FILES, INTERPRETER, RANDOM
from autograder.parsing.function_values import binds_attribute, may_rebind_function
from autograder.parsing.graph import DependencyGraph, Node

_MAX_REBINDING_ANALYSES = 8
_VARIABLE_CATEGORIES = ("constant", "executable")


class Slice:
    """What `graph` needs to call `functions` and read `variables`, except the nodes `excluded`."""

    def __init__(
        self,
        graph: DependencyGraph,
        excluded: Set[Node],
        functions: Iterable[str] = (),
        variables: Iterable[str] = (),
    ) -> None:
        self._graph, self._excluded = graph, excluded
        self.nodes: set[Node] = set()
        self._pending_steps: list[Callable[[], None]] = []
        self._pending_effects: list[Node] = []
        self._required_functions, self._required_values = set[str](), set[str]()
        self._tracked_names, self._tracked_resources = set[str](), set[str]()
        self._read_resources: set[str] = set()
        self._analysis_count, self._has_executable = 0, False
        for name in functions:
            self._require_function(name)
        for name in variables:
            self._require_value(name)
        self._include_imports()
        self._track_resource(INTERPRETER)
        self._run_to_fixed_point()
        if graph.is_reflective or graph.uses_reflection(self.nodes):
            declarations = {node for node in graph.nodes if not node.is_executable}
            self.nodes |= declarations.union(graph.executables) - excluded
        nodes_without_files = set(self.nodes)
        if FILES in self._read_resources:
            self._track_resource(FILES)
            self._run_to_fixed_point()
        self.file_writers = self.nodes - nodes_without_files
        """The statements that are included only because they may write a file that is read."""
        if imports := graph.submodule_imports:  # `sp.linalg` needs `import scipy.linalg`.
            attributes = {name for node in self.nodes for name in node.references.attributes}
            self.nodes.update(node for node, submodule in imports if submodule in attributes)

    def _include_imports(self) -> None:
        """Include each `import *`, and each import that executes one of the learner's modules."""
        graph = self._graph
        for node in graph.get_binders("*"):
            self._include_node(node)
        if modules := graph.helper_modules | graph.unsliced_modules:
            for node in graph.nodes:
                is_top_level = node.kind in ("import", "other")
                if is_top_level and any(path[0] in modules for _, path in node.references.imports):
                    self._include_node(node)
            self._require_value("__all__")
            self._require_value("__name__")

    def _run_to_fixed_point(self) -> None:
        while self._pending_steps or (self._pending_effects and self._graph.resource_writers):
            if self._pending_steps:
                self._pending_steps.pop()()
            else:
                self._require_resources(self._pending_effects.pop())

    def _require_resources(self, node: Node) -> None:
        resources = self._graph.get_effects(node).read_resources
        self._read_resources |= resources
        for resource in resources - {FILES, RANDOM}:
            self._track_resource(resource)
        # The generators are reseeded before an answer is called, so only setup code needs them.
        self._has_executable |= node.is_executable
        if self._has_executable and RANDOM in self._read_resources:
            self._track_resource(RANDOM)

    def _include_node(self, node: Node) -> None:
        if node not in self.nodes and node not in self._excluded:
            self.nodes.add(node)
            self._pending_effects.append(node)
            self._pending_steps.append(partial(self._require_dependencies, node))

    def _require_dependencies(self, node: Node) -> None:
        for name in node.dependencies:
            if self._graph.executables and self._is_only_called(name, node):
                self._require_function(name)
            else:
                self._require_value(name)
        if node.is_executable:  # Whatever it binds may be an alias of what it reads.
            for name in node.bound_names | node.assigned_globals:
                self._track_name(name)

    def _is_only_called(self, name: str, node: Node) -> bool:
        graph = self._graph
        if name not in graph.binders or node.category == "import":
            return False
        return name not in graph.get_value_reads(node) and not self._shadows_builtin(name, node)

    def _require_function(self, name: str) -> None:
        """Provide `name`, which is only called. A statement that assigns it data is not needed."""
        if name in self._required_functions:
            return
        self._required_functions.add(name)
        binders = self._graph.get_binders(name)
        if any(
            node.category == "class"
            or (node.is_executable and (node.references.imports or binds_attribute(node)))
            for node in binders
        ) or (self._graph.is_assigned_at_runtime(name) and self._may_rebind_function(name)):
            self._require_value(name)
        for node in binders:
            if not node.is_executable:
                self._include_node(node)

    def _may_rebind_function(self, name: str) -> bool:
        self._analysis_count += 1  # Each analysis reads the whole program.
        is_over_limit = self._analysis_count > _MAX_REBINDING_ANALYSES
        return is_over_limit or may_rebind_function(self._graph, name)

    def _require_value(self, name: str) -> None:
        if name in self._required_values:
            return
        self._required_values.add(name)
        for node in self._graph.get_binders(name):
            self._include_node(node)
        for node in self._graph.global_setters.get(name, []):
            self._include_callers(node)
        if self._graph.executables and self._is_mutable(name):
            self._track_name(name)

    def _is_mutable(self, name: str) -> bool:
        graph = self._graph
        categories = {node.category for node in graph.get_binders(name)}
        if graph.is_assigned_at_runtime(name) or ("class" in categories and graph.inspects_types):
            return True
        return bool(categories & {"function", "class"}) and name in graph.value_readers

    def _track_name(self, name: str) -> None:
        """Include each executable statement that can reach the object called `name`."""
        if name not in self._tracked_names:
            self._tracked_names.add(name)
            readers = self._graph.readers.get(name, [])
            self._pending_steps += (partial(self._include_callers, node) for node in readers)

    def _track_resource(self, resource: str) -> None:
        """Include each executable statement that can change `resource`."""
        if resource not in self._tracked_resources:
            self._tracked_resources.add(resource)
            for node in self._graph.resource_writers.get(resource, []):
                self._include_callers(node)

    def _include_callers(self, node: Node) -> None:
        """Include the statements that can call `node`, or `node` itself if it is executable."""
        if node.is_executable:
            self._include_node(node)
        else:
            for name in node.bound_names:
                self._track_name(name)

    def find_called_names(self) -> set[str]:
        """Return the names that functions only call, and that a statement may rebind to data.

        A builtin counts only if it was not yet shadowed when a function that calls it was defined.
        """
        variables = set[str]().union(
            *(node.bound_names for node in self.nodes if node.category in _VARIABLE_CATEGORIES),
            *(node.assigned_globals for node in self.nodes),
        )
        called_names, value_names = set[str](), set[str]()
        for node in self.nodes:
            names = node.dependencies & variables
            if names and (node.kind == "definition" or node.references.has_nested_function):
                value_names |= self._graph.get_value_reads(node)
                called_names.update(name for name in names if not self._shadows_builtin(name, node))
        return called_names - value_names

    def _shadows_builtin(self, name: str, node: Node) -> bool:
        """Return whether a variable has already replaced the builtin `name` when `node` runs."""
        return hasattr(builtins, name) and any(
            first.category in _VARIABLE_CATEGORIES and first.index < node.index
            for first in self._graph.get_binders(name)[:1]
        )
