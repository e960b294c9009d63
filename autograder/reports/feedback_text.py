"""A student's mark and feedback as plain text."""

from collections.abc import Iterator

from autograder.core.gradebook import StudentRecord, format_points
from autograder.core.i18n import _
from autograder.core.marks import TOTAL


def describe_adjustment(record: StudentRecord, item_id: str) -> str:
    """Return a sentence on the adjusted score of `item_id` in `record`, or "" if it has none."""
    adjustment = record.adjustments.get(item_id)
    if not adjustment or adjustment.score is None or item_id in record.question_points:
        return ""
    automatic = {v.id: v.score for v in record.result.exercises} | {TOTAL: record.automatic_score}
    text = _("Adjusted to {new}. The automatic mark was {old}.")
    if automatic.get(item_id) is None:
        text = _("Set to {new} by the instructor. There was no automatic mark.")
    return text.format(
        new=format_points(adjustment.score), old=format_points(automatic.get(item_id))
    )


def describe_penalty(record: StudentRecord) -> str:
    """Return the mark of `record` before and after its late penalty, or "" if it has none."""
    if not (record.lateness and record.mark.penalty):
        return ""
    text = _("Days late: {days}, which costs {percent}% of the points: {before} becomes {after}.")
    if record.lateness.is_past_cutoff:
        text = _("Days late: {days}, which is past the cut-off: {before} becomes {after}.")
    return text.format(
        days=record.lateness.day_count,
        percent=format_points(record.lateness.percent),
        before=format_points(record.mark.score_before_penalty),
        after=format_points(record.mark.score),
    )


def _list_item_remarks(record: StudentRecord, item_id: str) -> list[str]:
    comment = record.adjustments[item_id].comment if item_id in record.adjustments else ""
    return list(filter(None, [describe_adjustment(record, item_id), comment]))


def list_mark_notes(record: StudentRecord) -> list[str]:
    """Return a note on each adjustment of `record`, its late penalty and its unmarked answers."""
    notes = [
        f"{item_id or _('total')}: {' '.join(remarks)}"
        for item_id in record.adjustments
        if item_id not in record.question_points
        and (remarks := _list_item_remarks(record, item_id))
    ]
    if record.mark.status == "pending":
        notes.append(
            _("Not marked yet: {names}.").format(names=", ".join(record.unmarked_question_ids))
        )
    return list(filter(None, [*notes, describe_penalty(record)]))


def format_feedback(record: StudentRecord, title: str, is_brief: bool = False) -> str:
    """Return the feedback on `record`. If `is_brief`, each diagnosis has only its first line."""
    return "\n".join(_generate_lines(record, title, is_brief))


def _generate_lines(record: StudentRecord, title: str, is_brief: bool) -> Iterator[str]:
    mark = record.mark
    yield f"{title}: {format_points(mark.score)} / {format_points(mark.max_score)}"
    yield from filter(None, [*_list_item_remarks(record, TOTAL), describe_penalty(record)])
    yield from record.work_notes
    messages = {verdict.id: verdict.message for verdict in record.result.exercises}
    maxima = {v.id: v.max_score for v in record.result.exercises} | dict(record.question_points)
    for item_id, score in mark.item_scores.items():
        message = messages.get(item_id, item_id)
        fraction = " / ".join(filter(None, map(format_points, [score, maxima.get(item_id)])))
        yield from [] if is_brief else [""]
        first_line, *other_lines = message.split("\n")
        yield first_line if score is None else f"[{fraction}] {first_line}"
        yield from [] if is_brief else other_lines
        yield from _list_item_remarks(record, item_id)
