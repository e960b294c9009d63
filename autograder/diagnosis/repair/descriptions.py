"""Describe a repair to the learner: its kind, its effect on a value, and the edit itself."""

import ast
import difflib
from collections.abc import Collection, Hashable

from autograder.core.formatting import format_contrast
from autograder.core.i18n import _
from autograder.diagnosis.repair.source import Edit, EditKind, apply_edits
from autograder.diagnosis.repair.trace import Trace

_MAX_QUOTE_LENGTH = 50


def describe_edit(edit: Edit) -> str:
    """Return the kind of change that `edit` makes. It quotes only the learner's own code."""
    code = edit.definition.get_text(edit.node).partition("\n")[0]
    code = code if len(code) <= _MAX_QUOTE_LENGTH else f"{code[:_MAX_QUOTE_LENGTH]}..."
    return {
        EditKind.OPERATOR: _("check the operator in `{code}`."),
        EditKind.OPERAND_ORDER: _("check the order of the operands in `{code}`."),
        EditKind.GROUPING: _("check which operation comes first in `{code}`."),
        EditKind.SIGN: _("check the sign of `{code}`."),
        EditKind.CONDITION: _("check the condition in `{code}`."),
        EditKind.CONSTANT: _("check the constant `{code}`."),
        EditKind.OFF_BY_ONE: _("`{code}` is off by one."),
        EditKind.ROUNDING: _("`{code}` rounds down, and rounding up gives the right results."),
        EditKind.INDEX: _("check which entries `{code}` selects."),
        EditKind.VARIABLE: _("check whether `{code}` is the variable that you need here."),
        EditKind.SOME_VARIABLE: _(
            "one of the variables on this line is not the one that you need."
        ),
        EditKind.EARLY_RETURN: _("this `return` is inside the loop, so the loop ends too early."),
        EditKind.SHADOWING: _("this overwrites a variable whose earlier value is still needed."),
        EditKind.FUNCTION: _("check whether `{code}` is the function or attribute that you need."),
        EditKind.ARGUMENT: _("check the arguments of `{code}`."),
        EditKind.AXIS: _("check the axis along which this line works."),
        EditKind.ORDER: _("check the order of the items in `{code}`."),
        EditKind.SHAPE: _("check the shape of `{code}`."),
        EditKind.MISSING_STEP: _("one more operation on `{code}` gives the right results."),
        EditKind.EXTRA_STEP: _("`{code}` does one operation too many."),
        EditKind.EXPRESSION: _("a change to `{code}` gives the right results."),
        EditKind.LINE: _("a change to this line gives the right results."),
        EditKind.PAIRED_LINE: _("the results are right once this line and one other both change."),
        EditKind.ALIAS: _("`{code}` shares its data with another value, where a copy is needed."),
        EditKind.STALE_READ: _("this changes an entry while the loop still needs its old value."),
        EditKind.IN_PLACE: _("this modifies a value in place, where a new value is needed."),
        EditKind.ACCUMULATION: _("this assignment replaces a value that it should update."),
        EditKind.MISSING_CALL: _("`{code}` is named here, but never called."),
        EditKind.DISCARDED_VALUE: _("the value that this line computes is not kept."),
        EditKind.ASSIGNED_NONE: _("this call returns None, and the line assigns that None."),
        EditKind.EXTRA_STATEMENT: _("the results are right without this statement."),
        EditKind.MISSING_STATEMENT: _(
            "one more statement next to this line gives the right results."
        ),
        EditKind.INCOMPLETE_LOOP: _(
            "one more statement in the body of this loop gives the right results."
        ),
        EditKind.INSIDE_LOOP: _("this statement is inside a loop, and belongs outside it."),
        EditKind.OUTSIDE_LOOP: _("this statement is outside a loop, and belongs inside it."),
        EditKind.MISPLACED: _(
            "this statement runs at the wrong point: check its position and indentation."
        ),
    }[edit.kind].format(code=code)


def describe_first_wrong_value(
    original: Trace, repaired: Trace, verified: Collection[Hashable]
) -> str:
    """Describe the first variable whose value differs between `original` and `repaired`.

    Return "" unless the digest of its repaired value is among those `verified` by a right answer.
    """
    pairs = zip(original.assignments, repaired.assignments, strict=False)
    for (name, node), (repaired_name, repaired_node) in pairs:
        actual, expected = original.values[node][0], repaired.values[repaired_node][0]
        is_ignored = actual.shape is None or original.is_uninitialized(node)
        if name == repaired_name and (is_ignored or actual.is_same_as(expected)):
            continue
        # The first of several values, as in a loop, would not be the one that the learner prints.
        is_repeated = len(original.values[node]) > 1 or len(repaired.values[repaired_node]) > 1
        if name != repaired_name or is_repeated or expected.digest not in verified:
            break
        if actual.shape == expected.shape and actual.is_distinctive and actual.digest in verified:
            break
        if actual.shape != expected.shape:
            text = _("With these inputs, `{name}` has shape {actual}, and should have {expected}.")
            return text.format(name=name, actual=actual.shape, expected=expected.shape)
        actual_text, expected_text = format_contrast(actual.data, expected.data)
        text = _("With these inputs, `{name}` is {actual}, and should be {expected}.")
        return text.format(name=name, actual=actual_text, expected=expected_text)
    return ""


def format_diff(edits: tuple[Edit, ...]) -> str:
    """Return the lines that `edits` remove and add, marked with "-" and "+"."""
    lines = []
    for definition, source in apply_edits(edits).items():
        old, new = (_list_normalized_lines(text) for text in (definition.source, source))
        lines += list(difflib.unified_diff(old, new, n=1, lineterm=""))[3:]
    return "\n".join("  ..." if line.startswith("@@") else line for line in lines)


def _list_normalized_lines(source: str) -> list[str]:
    """Return the lines of `source` without the brackets and `pass` statements that edits add."""
    return [line for line in ast.unparse(ast.parse(source)).splitlines() if line.strip() != "pass"]
