"""The terminal output of `linreg grade`."""

from collections.abc import Iterable, Iterator, Sequence

from autograder.core.exercise import Exercise
from autograder.core.gradebook import Gradebook, Notice, format_points
from autograder.core.i18n import _
from autograder.reports.terminal import escape_control_characters
from autograder.submissions.download import Download
from autograder.submissions.filenames import PLAIN_LAYOUT

MAX_PRINTED_ITEMS = 10


def print_lines(lines: Iterable[str]) -> None:
    """Print `lines`, so that no name in them can control the terminal or start a line."""
    for line in lines:
        print(escape_control_characters(line).replace("\n", " "), flush=True)


def format_plan(download: Download, exercises: Iterable[Exercise]) -> Iterator[str]:
    """Yield what will be graded: the students of `download`, and `exercises`."""
    is_plain = download.layout is PLAIN_LAYOUT
    origin = _("the names of files and directories") if is_plain else download.layout.name.title()
    text = _("Students: {count}, with ids from {layout}.")
    yield text.format(count=len(download.submissions), layout=origin)
    yield _("Exercises: {names}.").format(names=", ".join(exercise.id for exercise in exercises))


def format_summary(gradebook: Gradebook, cached_count: int) -> Iterator[str]:
    """Yield the totals of `gradebook`, and the students who need attention."""
    from autograder.reports.class_statistics import compute_score_distribution  # After the marks.

    records = gradebook.submitted_records
    graded_count = sum(not record.review_reason for record in records)
    text = _("Graded {graded} of {total}, with seed {seed}.")
    yield text.format(graded=graded_count, total=len(records), seed=gradebook.seed)
    if cached_count:
        yield _("Unchanged since the last run: {count}.").format(count=cached_count)
    if ids := [record.student.id for record in gradebook.carried_over_records]:
        text = _("Not in this download, and carried over from an earlier run: {count}.")
        yield from format_notices(Notice(text.format(count=len(ids)), ids))
    if distribution := compute_score_distribution(gradebook):
        yield _("Median {median} and mean {mean}, out of {max_score}.").format(
            median=format_points(distribution.median),
            mean=format_points(distribution.mean),
            max_score=format_points(gradebook.max_score),
        )
    if ids := [record.student.id for record in records if record.is_blank]:
        text = _("Scored 0, having attempted none of the exercises set:")
        yield from format_notices(Notice(text, ids))
    if notes := [f"{r.student.id}: {note}" for r in records for note in r.misspelling_notes]:
        yield from format_notices(Notice(_("Scored 0 for a function with another name:"), notes))
    if reasons := [f"{r.student.id}: {r.result.reason}" for r in gradebook.review_records]:
        yield from format_notices(Notice(_("Needs review, and has no mark yet:"), reasons))
    if unanswered := [
        f"{record.student.id}: {key}"
        for record in records
        for key in record.unmarked_question_ids
        if key not in record.written_answers and record.mark.score is None
    ]:
        text = _("No written answer was found. Look in their files before you give 0:")
        yield from format_notices(Notice(text, unanswered))
    if pending_count := sum(record.mark.status == "pending" for record in records):
        yield _("Pending, until their written answers are marked: {count}.").format(
            count=pending_count
        )


def format_search_summary(gradebook: Gradebook, unfinished_ids: Sequence[str]) -> Iterator[str]:
    """Yield how many wrong answers in `gradebook` have a line, and the `unfinished_ids`."""
    wrong = [v for record in gradebook.records for v in record.result.exercises if v.is_wrong]
    text = _(
        "Wrong answers with a faulty line in the reports and results.json: {count} of {total}."
    )
    yield text.format(count=sum(bool(verdict.locations) for verdict in wrong), total=len(wrong))
    if unfinished_ids:
        text = _("The search failed for {ids}. Their marks stand, and the next run tries again.")
        yield text.format(ids=", ".join(unfinished_ids))


def format_notices(*notices: Notice) -> Iterator[str]:
    """Yield each of `notices`, with at most `MAX_PRINTED_ITEMS` of its items."""
    for notice in notices:
        yield notice.text
        yield from (f"  {item}" for item in notice.items[:MAX_PRINTED_ITEMS])
        if omitted := notice.items[MAX_PRINTED_ITEMS:]:
            yield "  " + _("and {count} more, in the class report").format(count=len(omitted))
