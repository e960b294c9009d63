"""Decide how much feedback may say about a repair, which may pass by coincidence."""

import ast
from collections.abc import Sequence

from autograder.diagnosis.repair.search import Repair, RepairSearch
from autograder.diagnosis.repair.source import Edit, EditKind

_RIVAL_COST_MARGIN = 0.85
"""Another repair of the same statement is as plausible if it costs at most this much more."""
# These seldom pass by coincidence, so only a repair that is as cheap disputes them.
_RELIABLE_KINDS = frozenset(
    [
        *(EditKind.OFF_BY_ONE, EditKind.ROUNDING, EditKind.CONSTANT, EditKind.ARGUMENT),
        *(EditKind.INDEX, EditKind.SHAPE, EditKind.AXIS, EditKind.ALIAS),
    ]
)
# These say that the quoted expression has a wrong value.
_VALUE_KINDS = frozenset(
    [
        *(EditKind.OPERATOR, EditKind.OPERAND_ORDER, EditKind.GROUPING, EditKind.SIGN),
        *(EditKind.EXTRA_STEP, EditKind.EXPRESSION),
    ]
)
# These say that the one edit is enough, which is false of a pair.
_SUFFICIENT_KINDS = frozenset(
    [
        *(EditKind.LINE, EditKind.EXPRESSION, EditKind.MISSING_STEP, EditKind.ROUNDING),
        *(EditKind.EXTRA_STATEMENT, EditKind.MISSING_STATEMENT, EditKind.INCOMPLETE_LOOP),
    ]
)
# These select other data, which seldom reaches a property by chance.
_SELECTION_KINDS = frozenset(
    [
        *(EditKind.VARIABLE, EditKind.SOME_VARIABLE, EditKind.OFF_BY_ONE),
        *(EditKind.INDEX, EditKind.CONDITION),
    ]
)
_BRACKET_KINDS = (EditKind.ARGUMENT, EditKind.ORDER, EditKind.AXIS, EditKind.INDEX)


def corroborate_repair(search: RepairSearch, repair: Repair, repairs: Sequence[Repair]) -> Repair:
    """Return `repair` with the most specific kinds and nodes that the evidence supports.

    The evidence is the trace of `search`, and all the `repairs` that it found.
    """
    if len(repair) == 1:
        return (_corroborate_edit(search, repair[0], [other for other, *_ in repairs]),)
    first, second = repair
    if first.definition is second.definition and _get_line(first) == _get_line(second):
        return tuple(edit._replace(kind=EditKind.LINE) for edit in repair)
    rivals = [edit for other in repairs for edit in other]
    edits = [_corroborate_edit(search, edit, rivals) for edit in repair]
    # Two offsets may compensate for each other.
    is_compensating = first.kind is second.kind is EditKind.OFF_BY_ONE
    return tuple(
        edit._replace(kind=EditKind.PAIRED_LINE)
        if is_compensating or edit.kind in _SUFFICIENT_KINDS
        else edit
        for edit in edits
    )


def _corroborate_edit(search: RepairSearch, edit: Edit, found_edits: list[Edit]) -> Edit:
    """Return `edit` with a kind that the trace of `search` and the other `found_edits` allow."""
    if edit.kind in (EditKind.MISSING_STATEMENT, EditKind.INCOMPLETE_LOOP):
        return edit
    siblings = [other for other in found_edits if other.statement is edit.statement]
    # Moving or breaking a statement may only amount to deleting it.
    if deletion := next((e for e in siblings if e.kind is EditKind.EXTRA_STATEMENT), None):
        return deletion
    if edit.kind is EditKind.MISSING_CALL:
        return edit
    max_cost = edit.cost + _RIVAL_COST_MARGIN * (edit.kind not in _RELIABLE_KINDS)
    edit = _merge_edits(edit, [other for other in siblings if other.cost <= max_cost])
    is_unsupported = (
        (edit.kind is EditKind.EXPRESSION and isinstance(edit.node, ast.stmt))
        or (edit.kind in _VALUE_KINDS and _is_verified(search, edit.node))
        # Many edits reach a property by chance.
        or (
            search.checks_properties
            and isinstance(edit.node, ast.expr)
            and edit.kind not in _SELECTION_KINDS
        )
    )
    return edit._replace(kind=EditKind.LINE) if is_unsupported else edit


def _get_line(edit: Edit) -> int:
    return int(getattr(edit.node, "lineno", 1))


def _is_verified(search: RepairSearch, node: ast.AST) -> bool:
    """Whether `node` has a value of a right answer. Integers and flags may do so by chance."""
    value = search.trace.get_first_value(node)
    return bool(value and value.is_distinctive and value.digest in search.right_answers.digests)


def _merge_edits(edit: Edit, rivals: list[Edit]) -> Edit:
    """Return `edit` with a kind and a node that are true of each of its `rivals` too."""
    if all(other.kind is edit.kind for other in rivals):
        if edit.kind is EditKind.VARIABLE and any(e.node is not edit.node for e in rivals):
            return edit._replace(kind=EditKind.SOME_VARIABLE)
        if edit.kind in (EditKind.AXIS, EditKind.ALIAS, EditKind.SHAPE) or all(
            other.node is edit.node for other in rivals
        ):
            return edit
    if isinstance(edit.node, ast.stmt):
        is_disputed = any(isinstance(e.node, ast.expr) and e.cost <= edit.cost for e in rivals)
        return edit._replace(kind=EditKind.LINE) if is_disputed else edit
    definition, nodes = edit.definition, {edit.node, *(other.node for other in rivals)}
    common = next(
        node
        for node in (edit.node, *definition.iterate_ancestors(edit.node))
        if nodes <= set(ast.walk(node))
    )
    # These kinds name a call or subscript, but change only what is between its brackets.
    inner = [
        e.node for e in (edit, *rivals) if e.node is not common or e.kind not in _BRACKET_KINDS
    ]
    return _generalize_edit(edit, common, set(inner))


def _generalize_edit(edit: Edit, node: ast.AST, edited_nodes: set[ast.AST]) -> Edit:
    """Return `edit` as some change within `node`, which contains all the `edited_nodes`."""
    match node:
        case ast.Slice():
            return _generalize_edit(edit, edit.definition.parents[node], edited_nodes)
        case ast.Call(function) if edited_nodes.isdisjoint([node, *ast.walk(function)]):
            kind = EditKind.ARGUMENT
        case ast.Subscript(value) if edited_nodes.isdisjoint([node, *ast.walk(value)]):
            kind = EditKind.INDEX
        case ast.Compare() | ast.BoolOp():
            kind = EditKind.CONDITION
        case ast.expr():
            kind = EditKind.EXPRESSION
        case _:
            return edit._replace(kind=EditKind.LINE)
    return edit._replace(node=node, kind=kind)
