"""Record the values of a definition's expressions while it runs on one case."""

import ast
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from autograder.core.comparison import to_float_array
from autograder.core.script import Statement
from autograder.diagnosis.repair.source import Definition, is_variable
from autograder.execution.protocol import TRACE_FUNCTION

_TRACED = (
    *(ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.BinOp, ast.UnaryOp, ast.Compare),
    *(ast.ListComp, ast.List, ast.IfExp, ast.Constant),
)


class Value(NamedTuple):
    """One evaluation of an expression. `data` is its serialized form."""

    type_name: str
    data: Any
    shape: tuple[int, ...] | None
    """None if it is not numbers in a regular shape."""
    digest: Hashable
    """Equal for values with the same numbers, in any shape. None for other values."""

    def is_same_as(self, other: Value) -> bool:
        """Whether this and `other` are the same numbers in the same shape."""
        return self.digest is not None and (self.digest, self.shape) == (other.digest, other.shape)

    @property
    def is_integer(self) -> bool:
        """Whether it is one Python or NumPy integer."""
        return self.type_name.startswith("int")

    @property
    def is_distinctive(self) -> bool:
        """Whether it has a fractional part, so that an equal value is no coincidence."""
        array = to_float_array(self.data)
        return array is not None and bool((abs(array - array.round()) > 1e-6).any())


class Trace:
    """The first few values of each expression, from the `records` of one instrumented run."""

    def __init__(self, definitions: list[Definition], records: Iterable[Any]) -> None:
        self.values: dict[ast.AST, list[Value]] = {}
        """In the order of each expression's first evaluation."""
        self._definitions = definitions
        for definition_index, node_index, type_name, data in records:
            node = definitions[int(definition_index)].expressions[int(node_index)]
            self.values.setdefault(node, []).append(_build_value(str(type_name), data))

    def get_first_value(self, node: ast.AST) -> Value | None:
        """Return the first value of `node`, or None if it was not evaluated."""
        return self.values[node][0] if node in self.values else None

    def get_variable_values(self, definition: Definition, name: str) -> list[Value]:
        """Return the values that the variable `name` of `definition` had."""
        return self._variable_values.get((definition, name), [])

    def is_uninitialized(self, target: ast.AST) -> bool:
        """Whether `target` is assigned arbitrary memory, as by `np.empty`."""
        definition = next(d for d in self._definitions if target in d.parents)
        return bool(
            re.search(r"\bempty(_like)?\(", definition.get_text(definition.find_statement(target)))
        )

    @cached_property
    def digests(self) -> set[Hashable]:
        """The digests of all numeric values."""
        return {value.digest for values in self.values.values() for value in values} - {None}

    @cached_property
    def assignments(self) -> list[tuple[str, ast.expr]]:
        """The name and node of each variable that was assigned, in the order of execution."""
        owners = {node: d for d in self._definitions for node in d.expressions}
        return [
            (owners[node].get_text(node), node)
            for node in self.values
            if isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store)
        ]

    @cached_property
    def _variable_values(self) -> dict[tuple[Definition, str], list[Value]]:
        values: dict[tuple[Definition, str], list[Value]] = defaultdict(list)
        for definition in self._definitions:
            for node in filter(is_variable, definition.expressions):
                values[definition, definition.get_text(node)] += self.values.get(node, [])
        return values


def instrument_definitions(definitions: list[Definition]) -> dict[Definition, str]:
    """Return source for `definitions` that passes each value to `TRACE_FUNCTION`."""
    return {d: _instrument_statement(d.statement, index) for index, d in enumerate(definitions)}


@lru_cache(maxsize=32)  # A repair leaves the other definitions as they are.
def _instrument_statement(statement: Statement, definition_index: int) -> str:
    copy = Definition(statement)
    return ast.unparse(_Instrumenter(copy, definition_index).visit(copy.tree))


class _Instrumenter(ast.NodeTransformer):
    def __init__(self, definition: Definition, definition_index: int) -> None:
        self._definition, self._definition_index = definition, definition_index
        self._indices: dict[ast.AST, int] = {n: i for i, n in enumerate(definition.expressions)}

    def visit(self, node: ast.AST) -> Any:
        targets = getattr(node, "targets", None) or [getattr(node, "target", None)]
        is_callee = getattr(self._definition.parents.get(node), "func", None) is node
        self.generic_visit(node)
        if isinstance(node, ast.Assign | ast.AugAssign):
            items = [item for target in targets for item in getattr(target, "elts", [target])]
            variables = [item for item in items if isinstance(item, ast.Name | ast.Attribute)]
            return [node, *(ast.Expr(self._wrap_node(variable)) for variable in variables)]
        is_load = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if isinstance(node, _TRACED) and node in self._indices and is_load and not is_callee:
            return self._wrap_node(node)
        return node

    def _wrap_node(self, node: ast.expr) -> ast.expr:
        indices = map(ast.Constant, (self._definition_index, self._indices[node]))
        return ast.Call(ast.Name(TRACE_FUNCTION), [*indices, node])


def _build_value(type_name: str, data: Any) -> Value:
    array = to_float_array(data)
    if array is None:
        return Value(type_name, data, None, None)
    mantissas, exponents = np.frexp(array.round(9))
    digest = (np.ldexp(mantissas.round(4), exponents) + 0.0).tobytes()
    return Value(type_name, data, array.shape, digest)
