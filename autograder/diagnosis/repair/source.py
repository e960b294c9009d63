"""The learner's code that a search may edit, and the edits themselves."""

import ast
from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

import asttokens
import asttokens.util

from autograder.core.script import Statement
from autograder.execution.protocol import Variant

type Replacement = tuple[int, int, str]
"""The start and end offsets of some source text, and the text that replaces it."""

_ATOMS = (ast.Name, ast.Call, ast.Attribute, ast.Subscript, ast.Constant, ast.List, ast.ListComp)


class EditKind(Enum):
    """The kind of change, which is all that feedback says of an edit unless the learner asks."""

    OPERATOR = auto()
    OPERAND_ORDER = auto()
    GROUPING = auto()
    SIGN = auto()
    CONDITION = auto()
    CONSTANT = auto()
    OFF_BY_ONE = auto()
    ROUNDING = auto()
    INDEX = auto()
    VARIABLE = auto()
    SOME_VARIABLE = auto()
    SHADOWING = auto()
    FUNCTION = auto()
    ARGUMENT = auto()
    AXIS = auto()
    ORDER = auto()
    SHAPE = auto()
    MISSING_STEP = auto()
    EXTRA_STEP = auto()
    EXPRESSION = auto()
    LINE = auto()
    PAIRED_LINE = auto()
    ALIAS = auto()
    STALE_READ = auto()
    IN_PLACE = auto()
    ACCUMULATION = auto()
    MISSING_CALL = auto()
    DISCARDED_VALUE = auto()
    ASSIGNED_NONE = auto()
    EXTRA_STATEMENT = auto()
    MISSING_STATEMENT = auto()
    INCOMPLETE_LOOP = auto()
    INSIDE_LOOP = auto()
    EARLY_RETURN = auto()
    OUTSIDE_LOOP = auto()
    MISPLACED = auto()


class Definition:
    """A top-level `statement` of the module `module_name`, with the position of each node."""

    def __init__(self, statement: Statement, module_name: str = "__main__") -> None:
        self.statement, self.module_name, self.source = statement, module_name, statement.source
        self.tree = ast.parse(self.source)
        self._positions = asttokens.ASTText(self.source, self.tree)
        self._ranges: dict[ast.AST, tuple[int, int]] = {}
        self.parents = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }

    def get_range(self, node: ast.AST) -> tuple[int, int]:
        """Return the start and end offsets of `node` in the source."""
        if node not in self._ranges:
            self._ranges[node] = self._positions.get_text_range(node, padded=False)
        return self._ranges[node]

    def get_text(self, node: ast.AST) -> str:
        """Return the source of `node`."""
        return self.source[slice(*self.get_range(node))]

    def get_operand_text(self, node: ast.AST) -> str:
        """Return the source of `node`, in parentheses unless it binds tighter than any operator."""
        return self.get_text(node) if isinstance(node, _ATOMS) else f"({self.get_text(node)})"

    def iterate_ancestors(self, node: ast.AST) -> Iterator[ast.AST]:
        """Yield the nodes that contain `node`, the innermost first."""
        while node in self.parents:
            yield (node := self.parents[node])

    def find_statement(self, node: ast.AST) -> ast.stmt:
        """Return the innermost statement that is or contains `node`."""
        return next(n for n in (node, *self.iterate_ancestors(node)) if isinstance(n, ast.stmt))

    def list_loops(self, node: ast.AST) -> list[ast.AST]:
        """Return the loops that contain `node`, the innermost first."""
        return [n for n in self.iterate_ancestors(node) if isinstance(n, ast.For | ast.While)]

    def list_variables(self, node: ast.AST) -> list[str]:
        """Return the parameters, local variables and attributes of `self` that `node` can read."""
        functions = [n for n in (node, *self.iterate_ancestors(node)) if n in self._variables]
        return list(dict.fromkeys(name for scope in functions for name in self._variables[scope]))

    @cached_property
    def expressions(self) -> list[ast.expr]:
        """The expressions that are evaluated for their value, in source order."""
        return [node for node in _walk_evaluated(self.tree) if isinstance(node, ast.expr)]

    @cached_property
    def parameter_names(self) -> set[str]:
        """The parameters of all the functions in the statement."""
        return {node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)}

    @cached_property
    def _variables(self) -> dict[ast.AST, list[str]]:
        variables = defaultdict(list)
        for node in ast.walk(self.tree):
            scopes = self.iterate_ancestors(node)
            if isinstance(node, ast.arg) and node.arg != "self":
                variables[self.parents[self.parents[node]]].append(node.arg)
            elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
                function = next((n for n in scopes if isinstance(n, ast.FunctionDef)), self.tree)
                variables[function] += [node.id] * (node.id != "_")
            elif isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
                variables[self.tree.body[0]] += [self.get_text(node)] * is_variable(node)
        return variables


class Edit(NamedTuple):
    """A change to one definition. A lower `cost` stands for a more common mistake."""

    definition: Definition
    node: ast.AST
    """The code that is at fault if the edit is a repair."""
    replacements: tuple[Replacement, ...]
    kind: EditKind
    cost: float

    @property
    def statement(self) -> ast.stmt:
        """The statement that holds `node`."""
        return self.definition.find_statement(self.node)

    @property
    def changes_value(self) -> bool:
        """Whether it changes the numbers that its statement computes, not their shape or use."""
        return isinstance(self.node, ast.expr) and self.kind not in (EditKind.SHAPE, EditKind.ALIAS)

    def overlaps(self, other: Edit) -> bool:
        """Whether this edit and `other` change the same text."""
        return self.definition is other.definition and any(
            start <= other_end and other_start <= end
            for start, end, _text in self.replacements
            for other_start, other_end, _other_text in other.replacements
        )


def apply_edits(edits: Iterable[Edit]) -> dict[Definition, str]:
    """Return the new source of each definition that `edits` change."""
    replacements: dict[Definition, list[Replacement]] = defaultdict(list)
    for edit in edits:
        replacements[edit.definition] += edit.replacements
    return {d: asttokens.util.replace(d.source, items) for d, items in replacements.items()}


def build_variant(sources: dict[Definition, str]) -> Variant:
    """Return `sources` in the form that the sandbox executes."""
    return tuple((definition.module_name, source) for definition, source in sources.items())


def is_variable(node: ast.AST) -> bool:
    """Whether `node` is a name, or an attribute of `self`."""
    match node:
        case ast.Name() | ast.Attribute(ast.Name("self")):
            return True
    return False


def is_target(node: ast.AST) -> bool:
    """Whether `node` is assigned to."""
    return isinstance(getattr(node, "ctx", None), ast.Store)


def is_output(node: ast.AST) -> bool:
    """Whether the statement `node` is a docstring or a `print`, which cannot affect a result."""
    match node:
        case ast.Expr(ast.Constant() | ast.Call(ast.Name("print"))):
            return True
    return False


def _walk_evaluated(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the descendants of `node`, except annotations, messages and docstrings."""
    for field, value in ast.iter_fields(node):
        if field in ("annotation", "returns", "decorator_list", "bases", "exc", "msg", "pattern"):
            continue
        for child in value if isinstance(value, list) else [value]:
            if isinstance(child, ast.AST) and not is_output(child):
                yield child
                if not isinstance(child, ast.JoinedStr):
                    yield from _walk_evaluated(child)
