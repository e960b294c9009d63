"""A submission's code, and the part of it that one answer needs."""

import ast
import re
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from autograder.core.script import Script, Statement
from autograder.parsing import answers
from autograder.parsing.cells import Cell
from autograder.parsing.effects import FILES
from autograder.parsing.function_values import has_function_value
from autograder.parsing.graph import MAIN, DependencyGraph, Node
from autograder.parsing.modules import find_helper_modules, find_imported_packages, split_cells
from autograder.parsing.slicing import Slice
from autograder.parsing.statements import ParsedStatement
from autograder.parsing.stubs import find_misspelled_name, is_empty_definition

if TYPE_CHECKING:
    from autograder.core.exercise import Exercise


class Program:
    """The top-level statements of `cells`, in order.

    `files` are helper modules and data, by relative path. `withheld_paths` are the submitted
    files that the code may open and that are not in `files`.
    """

    def __init__(
        self,
        cells: Sequence[Cell],
        files: dict[str, bytes] | None = None,
        withheld_paths: Collection[str] = (),
    ) -> None:
        self.cells, self.files, self.withheld_paths = cells, files or {}, withheld_paths
        self._statements = split_cells(cells)
        self._slices: dict[str, Slice] = {}
        self._scripts: dict[str, Script] = {}

    @cached_property
    def graph(self) -> DependencyGraph:
        """The statements of the program and of the helper modules that it imports."""
        sliced, unsliced = find_helper_modules(self.cells, self.imported_packages, self.files)
        return DependencyGraph({**sliced, MAIN: self._statements}, unsliced)

    @cached_property
    def imported_packages(self) -> set[str]:
        """The top-level packages and modules that it imports."""
        return find_imported_packages(statement.source for _, statement in self._statements)

    @cached_property
    def definitions(self) -> dict[str, ParsedStatement]:
        """The last definition of each function and class that has a body."""
        return {
            name: statement
            for _, statement in self._statements
            if statement.kind == "definition" and not is_empty_definition(statement.tree)
            for name in statement.bound_names
        }

    def get_normalized_source(self, name: str) -> str | None:
        """Return the source of the function `name` without its comments and layout."""
        tree = self.definitions[name].tree if name in self.definitions else None
        return ast.unparse(tree) if tree else None

    def has_attempt(self, exercise: Exercise) -> bool:
        """Return whether `exercise` may be answered, even under a wrong name or in Markdown."""
        return bool(
            self.has_answer(exercise)
            or self.may_compute_answer(exercise)
            or find_misspelled_name(exercise.id, self.definitions)
            or self.find_unexecuted_answer(exercise)
        )

    def has_stub(self, exercise: Exercise) -> bool:
        """Return whether the id of `exercise` has a definition, even an empty one."""
        binders = self.graph.get_binders(exercise.id)
        return any(node.kind == "definition" and node.module == MAIN for node in binders)

    def has_answer(self, exercise: Exercise) -> bool:
        """Return whether a statement visibly binds the id of `exercise` to more than its stub."""
        star_imports = self.graph.get_binders("*")
        modules = {MAIN, *(path[0] for n in star_imports for _, path in n.references.imports)}
        return any(
            node.module in modules
            and answers.binds_learner_function(self.graph, node, exercise.starter)
            for node in self.graph.get_binders(exercise.id)
        )

    def may_compute_answer(self, exercise: Exercise) -> bool:
        """Return whether running it may bind the id of `exercise` to a function, as `exec` can."""
        graph, name = self.graph, exercise.id
        if graph.is_reflective or (graph.unsliced_modules and "*" in graph.binders):
            mention = re.compile(rf"""(['"]|(def|class) +){name}\b|\b{name} *=""")
            definition = re.compile(rf"(def|class) +{name}\b".encode())
            sources = (n.source for n in graph.reachable if not is_empty_definition(n.tree))
            is_mentioned = any(map(mention.search, sources))
            if is_mentioned or any(map(definition.search, self.files.values())):
                return True
        return graph.is_assigned_at_runtime(name) and any(
            has_function_value(graph, node) for node in self._get_slice(exercise).nodes
        )

    def find_unexecuted_answer(self, exercise: Exercise) -> Cell | None:
        """Return a cell, such as Markdown, with an answer to `exercise` that does not run."""
        return answers.find_non_python_cell_defining(self.cells, exercise.id, exercise.starter)

    def find_enclosing_name(self, exercise: Exercise) -> str | None:
        """Return the name of a function or class in which an answer to `exercise` is nested."""
        return answers.find_enclosing_name(self.definitions, exercise.id, exercise.starter)

    def find_imports(self, exercises: Iterable[Exercise]) -> set[str]:
        """Return the packages that the slices of `exercises` import."""
        slices = (self._get_slice(exercise) for exercise in exercises if self.has_answer(exercise))
        return find_imported_packages({node.source for slice_ in slices for node in slice_.nodes})

    def get_script(self, exercise: Exercise) -> Script:
        """Return what must run to define the answer to `exercise`."""
        if exercise.id not in self._scripts:
            self._scripts[exercise.id] = self._convert_slice(self._get_slice(exercise), exercise.id)
        return self._scripts[exercise.id]

    def build_script(self, names: Iterable[str]) -> Script:
        """Return what must run before code that uses `names`."""
        stubs = answers.find_stubs_to_skip(self.graph, "", "")
        return self._convert_slice(Slice(self.graph, stubs, variables=names))

    def find_executed_statements(self, exercise: Exercise) -> frozenset[Statement]:
        """Return the statements in the slice of `exercise` that are not declarations."""
        nodes = self._get_slice(exercise).nodes
        return frozenset(_convert_node(node) for node in nodes if node.is_executable)

    def reads_files(self, exercise: Exercise) -> bool:
        """Return whether top-level code in the slice of `exercise` may read a file."""
        return self._may_read_file(self._get_slice(exercise).nodes & self.graph.reachable)

    def executes_file(self, name: str) -> bool:
        """Return whether it may run the script `name` through `%run -i` or `exec`."""
        return any(name in cell.source for cell in self.cells) and self.graph.is_reflective

    @property
    def has_file_access(self) -> bool:
        """Whether any of its top-level code may read a file."""
        return self.graph.is_reflective or self._may_read_file(self.graph.reachable)

    def _may_read_file(self, nodes: Iterable[Node]) -> bool:
        return any(FILES in self.graph.get_effects(node).read_resources for node in nodes)

    def _get_slice(self, exercise: Exercise) -> Slice:
        if exercise.id not in self._slices:
            excluded = answers.find_stubs_to_skip(self.graph, exercise.id, exercise.starter)
            excluded |= answers.find_nodes_to_skip_after_exit(
                self.graph, exercise.id, exercise.starter
            )
            self._slices[exercise.id] = Slice(self.graph, excluded, [exercise.id])
        return self._slices[exercise.id]

    def _convert_slice(self, slice_: Slice, answer_name: str = "") -> Script:
        graph = self.graph
        modules: dict[str, list[Statement]] = {name: [] for name in (MAIN, *graph.helper_modules)}
        for node in sorted(slice_.nodes, key=lambda node: node.index):
            statement = _convert_node(node, node in slice_.file_writers)
            if answers.is_library_import(node) and node.bound_names & {"*", answer_name}:
                statement = statement._replace(preserved_name=answer_name)
            modules[node.module].append(statement)
        executed = slice_.nodes if graph.unsliced_modules else slice_.nodes & graph.reachable
        is_idempotent = all(graph.get_effects(node).is_idempotent for node in executed)
        function_names = frozenset({answer_name, *slice_.find_called_names()} - {""})
        return Script(modules.pop(MAIN), modules, function_names, not is_idempotent)


def _convert_node(node: Node, only_writes_files: bool = False) -> Statement:
    return Statement(node.source, node.location, node.line, node.bound_names, only_writes_files)
