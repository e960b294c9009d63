"""Combine a download with the students that its output directory already holds."""

from collections.abc import Collection
from dataclasses import asdict, replace
from datetime import datetime
from pathlib import Path

from autograder.batch.history import History
from autograder.core.assignment import Assignment
from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.gradebook import (
    PLAIN_LAYOUT_NAME,
    AssignmentSettings,
    Gradebook,
    Notice,
    StudentRecord,
    build_listings,
    format_points,
)
from autograder.core.i18n import _, get_language, set_language
from autograder.core.late_policy import LatePolicy
from autograder.core.limits import Limits
from autograder.core.questions import Question
from autograder.submissions.download import Download


def build_settings(assignment: Assignment, inference_warning: str) -> AssignmentSettings:
    """Return the settings of `assignment` that a later run without `--assignment` inherits."""
    return AssignmentSettings(
        points={exercise.id: exercise.points for exercise in assignment.exercises},
        title=assignment.title,
        language=get_language(),
        due=assignment.due.isoformat() if assignment.due else None,
        seconds=assignment.timeout_seconds,
        limits=assignment.limits._asdict(),
        doubts=inference_warning,
        book_url=assignment.book_url,
        late=asdict(assignment.late_policy) if assignment.late_policy else None,
        questions=list(map(asdict, assignment.questions)),
    )


def inherit_settings(assignment: Assignment, settings: AssignmentSettings) -> Assignment:
    """Take from `settings` what `assignment` leaves open: without a file, all but the exercises."""
    if settings.language and not assignment.language:
        set_language(settings.language)
    if assignment.path:
        return assignment
    known_points = {name: value for name, value in settings.points.items() if value is not None}
    return replace(
        assignment.override_exercises(known_points, settings.seconds),
        title=settings.title,
        book_url=settings.book_url,
        late_policy=LatePolicy(**settings.late) if settings.late else None,
        questions=tuple(map(Question.from_dict, settings.questions)),
        due=datetime.fromisoformat(settings.due) if settings.due else None,
        limits=Limits(**{k: v for k, v in settings.limits.items() if k in Limits._fields}),
    )


def check_available(
    available: Collection[Exercise], settings: AssignmentSettings, directory: Path
) -> None:
    """Raise `InputError` if `directory` was graded on an exercise that is not `available`."""
    if missing_ids := settings.points.keys() - {exercise.id for exercise in available}:
        message = _(
            "{path} holds marks for {names}, which the course does not have. "
            "Pass the `--assignment` that it was graded with, or use another `--out`."
        )
        raise InputError(message.format(path=directory, names=", ".join(sorted(missing_ids))))


def check_exercises(
    exercises: Collection[Exercise], settings: AssignmentSettings, directory: Path
) -> None:
    """Raise `InputError` unless `exercises` are those that `directory` was graded on."""
    if {exercise.id for exercise in exercises} != settings.points.keys():
        message = _(
            "{path} holds marks for {stored}, but this run's exercises are {requested}. "
            "Nothing was changed. Use another `--out`, or name the same exercises with `--only` "
            "or `--assignment`."
        )
        requested = ", ".join(exercise.id for exercise in exercises)
        stored = ", ".join(settings.points)
        raise InputError(message.format(path=directory, stored=stored, requested=requested))


def check_comparable(
    records: Collection[StudentRecord], assignment: Assignment, revision: str, directory: Path
) -> None:
    """Raise `InputError` unless `records` were graded on `assignment` and `revision`."""
    expected = {exercise.id: exercise.points for exercise in assignment.exercises}
    for record in (record for record in records if record.result.exercises):
        verdicts = drop_exercises(record, assignment.exercises).result.exercises
        if {verdict.id: verdict.max_score for verdict in verdicts} != expected:
            cause = _("The points differ from those of the marks in {path}.")
        elif any(question.id not in record.question_points for question in assignment.questions):
            cause = _("A written question has been added since the marks in {path} were given.")
        elif revision and record.revision not in ("", revision):
            cause = _("A private exercise has changed since the marks in {path} were given.")
        else:
            continue
        remedy = _(
            "Student {id} is not graded in this run, and would keep an outdated mark. Nothing was "
            "changed. Grade all the students together, or use another `--out`."
        )
        raise InputError(f"{cause.format(path=directory)} {remedy.format(id=record.student.id)}")


def check_layout(history: History, download: Download) -> None:
    """Raise `InputError` if an id of `download` belongs to a student of another LMS."""
    layout_name = download.layout.name
    for submission in download.submissions if layout_name != PLAIN_LAYOUT_NAME else ():
        earlier = history.records.get(key := submission.student.id)
        if earlier and earlier.layout_name not in ("", PLAIN_LAYOUT_NAME, layout_name):
            message = _(
                "The id {id} in {path} is from {stored}, but this download is from {requested}, "
                "so it may be another student's. Nothing was changed. Use another `--out`."
            )
            stored, requested = earlier.layout_name.title(), layout_name.title()
            path = history.directory
            raise InputError(message.format(id=key, path=path, stored=stored, requested=requested))


def drop_exercises(record: StudentRecord, exercises: Collection[Exercise]) -> StudentRecord:
    """Return `record` with no points for those of `exercises` that are now worth none."""
    dropped_ids = {exercise.id for exercise in exercises if not exercise.points}
    if not dropped_ids:
        return record
    verdicts = [
        replace(verdict, score=verdict.score and 0, max_score=0)
        if verdict.id in dropped_ids
        else verdict
        for verdict in record.result.exercises
    ]
    return replace(record, result=replace(record.result, exercises=verdicts))


def describe_changes(history: History, gradebook: Gradebook) -> list[Notice]:
    """Return notices on how `gradebook` differs from `history`."""
    carried_over = gradebook.carried_over_records
    has_only_lms_ids = carried_over and not any(record.has_plain_id for record in carried_over)
    changed, renamed, unmatched = [], [], []
    for record in gradebook.records:
        student, earlier = record.student, history.get_baseline(record.student.id)
        if not earlier:
            if has_only_lms_ids and record.has_plain_id and not record.is_missing:
                unmatched.append(student.id)
            continue
        if earlier.score not in (None, record.mark.score):
            new_score = format_points(record.mark.score) or _("no mark")
            changed.append(f"{student.id}: {format_points(earlier.score)} → {new_score}")
        if earlier.name not in ("", student.name):
            renamed.append(f"{student.id}: {earlier.name} → {student.name}")
    reseeded = [r.student.id for r in carried_over if r.seed not in (None, gradebook.seed)]
    unmatched_text = _(
        "Added as new students, though the others' ids are from an LMS. To replace a "
        "student's mark, name the file after their id in grades.csv:"
    )
    return build_listings(
        (_("Marks that changed since the last run:"), changed),
        (_("Names that changed since the last run:"), renamed),
        (unmatched_text, unmatched),
        (_("Carried over from a run with another seed:"), reseeded),
    )
