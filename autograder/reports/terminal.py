"""Verdicts as plain text."""

import re
import textwrap
from itertools import dropwhile

from autograder.core.i18n import _
from autograder.core.verdict import StudentResult, Verdict

# Control characters, and bidirectional overrides.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def escape_control_characters(text: str) -> str:
    """Return `text` with its control characters as escape sequences."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def format_verdict(verdict: Verdict) -> str:
    """Return the message of `verdict`, with the score if it is partial."""
    if not verdict.score or verdict.status == "passed":
        return verdict.message
    text = _("So far: {score:g} of {max_score:g} points.")
    return f"{verdict.message}\n{text.format(score=verdict.score, max_score=verdict.max_score)}"


def format_result(result: StudentResult, width: int) -> str:
    """Return the verdicts and the total of `result`, wrapped to `width` columns."""
    blocks = []
    for verdict in result.exercises:
        label = {"passed": "[ok]", "not_attempted": "[  ]"}.get(verdict.status, "[!!]")
        blocks.append(_format_block(label, format_verdict(verdict), width))
    if result.score is None:
        return "\n".join(blocks)
    passed_count = sum(verdict.status == "passed" for verdict in result.exercises)
    total = _("{passed} of {count} passed: {score:g} of {max_score:g} points.").format(
        passed=passed_count,
        count=len(result.exercises),
        score=result.score,
        max_score=result.max_score,
    )
    return "\n".join([*blocks, "", total])


def format_faults(verdict: Verdict, located: Verdict) -> str:
    """Return the lines that the search added to the message of `verdict`, giving `located`."""
    shown_lines = verdict.message.split("\n")

    def is_shown(line: str) -> bool:  # The search may have removed a tip from the end of `line`.
        return any(shown_line.startswith(line) for shown_line in shown_lines)

    return "\n".join(dropwhile(is_shown, located.message.split("\n")))


def format_edit_hint(verdict: Verdict) -> str:
    """Return the exact edit of `verdict` under a heading, or "" if it has none."""
    heading = _("This edit makes it pass:")
    return verdict.edit_hint and f"{heading}\n{textwrap.indent(verdict.edit_hint, '    ')}"


def format_search_result(verdict: Verdict, located: Verdict, hint: bool, width: int) -> str:
    """Return what `located` adds to `verdict` in `width` columns, with its edit if `hint`."""
    faults, edit = format_faults(verdict, located), format_edit_hint(located) if hint else ""
    if not (faults or edit):
        return ""
    block = _format_block("[->]", f"{verdict.id}\n{faults}", width)
    return f"{block}\n{textwrap.indent(escape_control_characters(edit), ' ' * 5)}".rstrip()


def _format_block(label: str, text: str, width: int) -> str:
    lines = [
        textwrap.fill(line, width - 5, subsequent_indent="    " * line.startswith(" "))
        for line in escape_control_characters(text).splitlines()
    ]
    return label + textwrap.indent("\n".join(lines), " " * 5)[4:]
