"""Choose, among the repairs, the one that is at the fault and does not just compensate for it."""

import ast
import math
from collections import defaultdict

from autograder.diagnosis.repair.call_edits import BORROWED_KEYWORD_COST
from autograder.diagnosis.repair.search import Repair, RepairSearch
from autograder.diagnosis.repair.source import Edit, EditKind, is_target
from autograder.diagnosis.repair.trace import Trace

_MIN_CONFIDENCE = 0.45
_MAX_PLAUSIBLE_STATEMENTS = 3
# The terms of a repair's penalty, which is minus the logarithm of its weight.
_COST_WEIGHT = 2.0
_UNVERIFIED_VALUE_PENALTY = 0.6
_VERIFIED_VALUE_PENALTY = 1.2
_WORKAROUND_PENALTY = 2.5


def select_repair(search: RepairSearch, repairs: list[Repair]) -> Repair:
    """Return the most probable of the `repairs` of `search`, or () if that is too uncertain.

    A repair is more probable if it is a common edit, and if the repaired code assigns the fewest
    values that no right answer has.
    """
    traces = search.trace_repairs(repairs)
    counts = [_count_unverified_values(trace, search) for trace in traces]
    weighted: dict[object, list[tuple[float, Repair]]] = defaultdict(list)
    for repair, count in zip(repairs, counts, strict=True):
        repair = tuple(_attribute_to_assignment(edit, search.trace) for edit in repair)
        penalty = _COST_WEIGHT * sum(edit.cost for edit in repair)
        penalty += _WORKAROUND_PENALTY * sum(_is_workaround(edit, search) for edit in repair)
        penalty += _VERIFIED_VALUE_PENALTY * sum(_changes_verified_value(e, search) for e in repair)
        penalty += _UNVERIFIED_VALUE_PENALTY * (count > min(counts))
        # A missing statement often fits several gaps, which are then one fault.
        is_insertion = repair[0].kind is EditKind.MISSING_STATEMENT
        weighted[is_insertion or repair[0].statement].append((math.exp(-penalty), repair))
    best = [max(items, key=lambda item: item[0]) for items in weighted.values()]
    weight, (first, *rest) = max(best, key=lambda item: item[0])
    weights = [other_weight for other_weight, _repair in best]
    if (
        weight < _MIN_CONFIDENCE * sum(weights)
        or sum(other_weight > weight / 4 for other_weight in weights) > _MAX_PLAUSIBLE_STATEMENTS
        or any(_is_compensation(edit, search) for edit in (first, *rest))
    ):
        return ()
    if first.kind is EditKind.MISSING_STATEMENT:
        return _attribute_to_loop(first, [other[0] for _weight, other in weighted[True]]), *rest
    return first, *rest


def _count_unverified_values(trace: Trace, search: RepairSearch) -> int:
    verified = search.right_answers.digests | {None}
    return sum(trace.values[node][0].digest not in verified for _name, node in trace.assignments)


def _is_workaround(edit: Edit, search: RepairSearch) -> bool:
    """Whether `edit` may only make a call accept a bad value that an earlier line made."""
    return edit.kind in (EditKind.FUNCTION, EditKind.ARGUMENT) and search.is_raising_line(edit)


def _is_compensation(edit: Edit, search: RepairSearch) -> bool:
    """Whether `edit` is weak evidence, given the trace of `search`.

    Weak are a borrowed option on the line that raises, borrowed code that bypasses a helper, and a
    change to a verified value that is borrowed too or only has to reach a property.
    """
    if edit.kind is EditKind.EXPRESSION and search.calls_helper(edit.node):
        return True
    if edit.kind is EditKind.ARGUMENT and edit.cost >= BORROWED_KEYWORD_COST:
        return _is_workaround(edit, search)
    is_weak = edit.kind is EditKind.EXPRESSION or search.checks_properties
    return is_weak and _changes_verified_value(edit, search)


def _changes_verified_value(edit: Edit, search: RepairSearch) -> bool:
    """Whether `edit` changes a statement that computes and assigns only verified values."""
    statement, trace = edit.statement, search.trace
    if not (edit.changes_value and isinstance(statement, ast.Assign | ast.AugAssign)):
        return False
    if isinstance(statement.value, ast.Name):  # An argument is always verified.
        return False
    nodes = set(ast.walk(statement))
    values = [v for _name, node in trace.assignments if node in nodes for v in trace.values[node]]
    # Small integers occur in right answers by chance.
    digests = search.right_answers.digests
    return bool(values) and all(v.digest in digests and not v.is_integer for v in values)


def _attribute_to_assignment(edit: Edit, trace: Trace) -> Edit:
    """If `edit` converts a variable at its only use, blame the statement that assigns it.

    One that is an integer in `trace` is a count, which is right as it is.
    """
    if (value := trace.get_first_value(edit.node)) and value.is_integer:
        return edit
    if isinstance(edit.node, ast.Name) and edit.kind in (EditKind.SHAPE, EditKind.MISSING_STEP):
        uses = [n for n in edit.definition.expressions if getattr(n, "id", "") == edit.node.id]
        if len(uses) == 2 and isinstance(edit.definition.find_statement(uses[0]), ast.Assign):
            return edit._replace(node=uses[0]) if is_target(uses[0]) else edit
    return edit


def _attribute_to_loop(edit: Edit, insertions: list[Edit]) -> Edit:
    """Blame the loop around `edit` if all the `insertions` that work are inside it."""
    loops = edit.definition.list_loops(edit.node)
    if loops and all(loops[0] in other.definition.list_loops(other.node) for other in insertions):
        return edit._replace(node=loops[0], kind=EditKind.INCOMPLETE_LOOP)
    return edit
