"""Read what the term needs from each graded directory."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from autograder.batch.adjustments import attach_adjustments, read_adjustments
from autograder.batch.history import read_history
from autograder.batch.output_directory import open_output_directory
from autograder.core.errors import InputError
from autograder.core.gradebook import StudentRecord
from autograder.core.i18n import _
from autograder.lms.tables import prefix_errors


@dataclass(frozen=True)
class GradedAssignment:
    """The `records` in `directory`, without their feedback."""

    name: str
    directory: Path
    due: str
    records: list[StudentRecord]
    has_new_adjustments: bool
    """Whether a mark here differs from that in the directory's own files."""


def read_assignments(directories: Sequence[Path]) -> list[GradedAssignment]:
    """Return the assignments in `directories`, by their due times if all have one."""
    if len({directory.resolve() for directory in directories}) < len(directories):
        raise InputError(_("A directory is named twice."))
    names = [directory.resolve().name for directory in directories]
    if len(set(names)) < len(names):
        names = [directory.as_posix() for directory in directories]
    assignments = list(map(_read_assignment, names, directories, strict=True))
    return (
        sorted(assignments, key=lambda a: a.due) if all(a.due for a in assignments) else assignments
    )


def _read_assignment(name: str, directory: Path) -> GradedAssignment:
    # Without it, the students that an interrupted run did not reach would count as 0.
    if not any(directory.glob("results*.json")):
        message = _("{path} has no results.json. Run `linreg grade` into it to the end.")
        raise InputError(message.format(path=directory))
    with open_output_directory(directory) as output:
        history = read_history(output)
    if not (settings := history.settings):
        raise InputError(_("{path} holds no student's work.").format(path=directory))
    points = {key: value or 0 for key, value in settings.points.items()}
    points |= {question["id"]: question["points"] for question in settings.questions}
    with prefix_errors(directory):
        adjustments = read_adjustments(directory, history.records, points)
    records = [
        attach_adjustments(_strip_feedback(record), adjustments.get(student_id, {}), record)
        for student_id, record in history.records.items()
    ]
    has_changed = any(r.mark != history.records[r.student.id].mark for r in records)
    return GradedAssignment(name, directory, settings.due or "", records, has_changed)


def _strip_feedback(record: StudentRecord) -> StudentRecord:
    verdicts = [replace(v, message="", picture="") for v in record.result.exercises]
    return replace(
        record, result=replace(record.result, exercises=verdicts), listings={}, written_answers={}
    )
