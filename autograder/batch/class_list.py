"""Who is in a class: the students of a download, of earlier runs and of the LMS's export."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace

from autograder.batch.history import History
from autograder.core.gradebook import PLAIN_LAYOUT_NAME, Student, StudentRecord
from autograder.core.i18n import _
from autograder.core.verdict import StudentResult
from autograder.lms.roster import Roster, build_roster, find_id_column
from autograder.lms.upload import Upload
from autograder.submissions.download import Download


@dataclass(frozen=True)
class ClassList:
    """Every student's record, by id."""

    submitted: dict[str, StudentRecord]
    """Those whom this run grades. They have no result yet."""
    kept: dict[str, StudentRecord]
    """Those who keep an earlier result, or who handed nothing in."""


def build_class_list(
    download: Download, history: History, upload: Upload | None, is_whole_class: bool
) -> ClassList:
    """Return the class. If `is_whole_class`, those absent from `download` are carried over."""
    ids = {submission.student.id for submission in download.submissions}
    kept = [
        record.replace_fields(is_carried_over=record.is_carried_over or is_whole_class)
        for record in history.records.values()
        if record.student.id not in ids and not record.is_missing
    ]
    batch_number = max((r.batch_number + r.is_carried_over for r in kept), default=0)
    records = [
        _build_record(s.student, download, history).replace_fields(batch_number=batch_number)
        for s in download.submissions
    ]
    records += kept
    missing = [record for record in history.records.values() if record.is_missing]
    if upload:
        roster = build_roster(upload.export, records)
        missing = [*_list_missing_students(upload, roster, records), *missing]
        records = list(_add_enrollments(upload, roster, records))
    by_id = {record.student.id: record for record in records}
    enrolled_ids = {enrolled.id for record in records for enrolled in record.enrollments}
    for record in missing:
        if record.enrollments[0].id not in enrolled_ids:
            enrolled_ids.add(record.enrollments[0].id)
            earlier = history.records.get(record.student.id, record)
            by_id.setdefault(record.student.id, replace(record, report_path=earlier.report_path))
    return ClassList(
        {key: record for key, record in by_id.items() if key in ids},
        {key: record for key, record in by_id.items() if key not in ids},
    )


def _build_record(student: Student, download: Download, history: History) -> StudentRecord:
    """Return a record for `student`, with what `history` knows and `download` does not show."""
    layout = download.layout
    record = StudentRecord(student, StudentResult(student.id, 0), [], layout_name=layout.name)
    if not (earlier := history.records.get(student.id)):
        return record
    if not layout.shows_lateness:
        student = replace(earlier.student, name=student.name, attempts=student.attempts)
    return record.replace_fields(
        student=student if student.name else replace(student, name=earlier.student.name),
        layout_name=earlier.layout_name if record.has_plain_id else layout.name,
        enrollments=earlier.enrollments,
    )


def _add_enrollments(
    upload: Upload, roster: Roster, records: list[StudentRecord]
) -> Iterator[StudentRecord]:
    """Yield `records` with their rows in `roster`, and with the lateness that those show."""
    rows = defaultdict(list)
    for row, student in roster.owners.items():
        rows[student.id].append(row)
    for record in records:
        if own_rows := rows.get(record.student.id):
            student = upload.export.add_lateness(record.student, own_rows[0])
            if record.report_path and record.student.submitted:  # Earlier work keeps its time.
                student = replace(student, submitted=record.student.submitted)
            enrollments = [upload.build_enrolled_student(row) for row in own_rows]
            record = record.replace_fields(student=student, enrollments=enrollments)
        yield record


def _list_missing_students(
    upload: Upload, roster: Roster, records: list[StudentRecord]
) -> Iterator[StudentRecord]:
    """Yield a record for each row of the export that none of `records` matches."""
    export, used_ids = upload.export, {record.student.id for record in records}
    has_plain_ids = all(record.has_plain_id for record in records)
    column = find_id_column(export, roster.owners) if has_plain_ids else export.id_column
    reason = ""
    if not has_plain_ids and export.find_group_submissions(roster.owners):
        reason = _("No file has this student's id, but a group's file may include their work.")
    for row in export.student_rows:
        if row not in roster.owners and row not in roster.conflicts:
            own_id = export.get_id(row, column)
            student_id = own_id or export.get_id(row, export.id_column)
            # A Moodle team's id may equal a participant's, also in a later download.
            if student_id in used_ids or (column == export.id_column and export.has_teams):
                student_id = f"participant-{student_id}"
            yield StudentRecord(
                Student(student_id, export.get_name(row)),
                StudentResult(student_id, 0, reason=reason),
                [],
                layout_name=PLAIN_LAYOUT_NAME if has_plain_ids and own_id else export.layout_name,
                enrollments=[upload.build_enrolled_student(row)],
                is_missing=True,
            )
