"""Find each student's rows in an LMS's export."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.core.errors import InputError
from autograder.core.gradebook import PLAIN_LAYOUT_NAME, Student, StudentRecord
from autograder.core.i18n import _
from autograder.lms.export import Export
from autograder.submissions.enrollment import normalize_id

_ROUNDED_ID = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)


@dataclass(frozen=True)
class Roster:
    """The students that match each row. A team matches the rows of all its members."""

    owners: dict[int, Student]
    """By row, the student whose score it gets."""
    conflicts: dict[int, list[Student]]
    """By row, several students who match it equally well. Such a row gets no score."""
    superseded: list[Student]
    """Carried-over students whose row belongs to a student of a later download."""


def build_roster(export: Export, records: Sequence[StudentRecord]) -> Roster:
    """Match `records` to the rows of `export`. Of several for one row, the latest batch wins."""
    groups = defaultdict(list)
    for record in records:
        layout_name = PLAIN_LAYOUT_NAME if record.has_plain_id else record.layout_name
        groups[record.is_carried_over, layout_name or export.layout_name].append(record.student)
    matches = defaultdict(list)
    for (_is_carried_over, layout_name), students in groups.items():
        for row, student in match_students(export, students, layout_name):
            matches[row].append(student)
    ranks = {r.student: r.batch_number if r.is_carried_over else math.inf for r in records}
    roster = Roster({}, {}, [])
    for row, students in sorted(matches.items()):
        latest_rank = max(ranks[student] for student in students)
        latest = [student for student in students if ranks[student] == latest_rank]
        roster.superseded.extend(student for student in students if student not in latest)
        if len(latest) == 1:
            roster.owners[row] = latest[0]
        else:
            roster.conflicts[row] = latest
    return roster


def match_students(
    export: Export, students: Sequence[Student], layout_name: str
) -> list[tuple[int, Student]]:
    """Return (row, student) pairs for `students`, from a download with the layout `layout_name`.

    The LMS's own ids match its id column, and plain ids the column that fits best. The ids of
    another LMS match nothing.
    """
    if layout_name == export.layout_name:
        return export.match_download(students, _match_ids(export, export.id_column, students))
    best, *ties = _match_best_columns(export, students).values()
    return list(best.items()) if layout_name == PLAIN_LAYOUT_NAME and not ties else []


def require_matches(export: Export, students: Sequence[Student], layout_name: str) -> None:
    """Raise `InputError` unless `export` fits `students`, whose layout is `layout_name`."""
    is_plain = layout_name == PLAIN_LAYOUT_NAME
    if not is_plain and layout_name != export.layout_name:
        message = _("This export is from {export}, but the download is from {download}.")
        raise InputError(
            message.format(export=export.layout_name.title(), download=layout_name.title())
        )
    pairs = match_students(export, students, layout_name)
    if len({student for _row, student in pairs}) < len(students):
        _reject_rounded_ids(export, _find_id_columns(export) if is_plain else [export.id_column])
    if pairs:
        return
    if not is_plain:
        raise InputError(export.describe_mismatch(students[0]))
    if len(columns := list(_match_best_columns(export, students))) > 1:
        message = _("The ids fit both {one} and {other}, but in different rows.")
        one, other = (repr(export.header[column]) for column in columns[:2])
        raise InputError(message.format(one=one, other=other))
    raise InputError(Export.describe_mismatch(export, students[0]))  # Plain names are ids alone.


def find_id_column(export: Export, owners: Mapping[int, Student]) -> int:
    """Return the column of `export` that holds the most ids of `owners`, which are by row."""
    return max(
        _find_id_columns(export),
        key=lambda column: sum(
            normalize_id(export.get_id(row, column)) == normalize_id(student.id)
            for row, student in owners.items()
        ),
    )


def _find_id_columns(export: Export) -> list[int]:
    return [export.id_column, *export.find_columns(export.other_ids_pattern)]


def _match_best_columns(
    export: Export, students: Sequence[Student]
) -> dict[int, dict[int, Student]]:
    """Return the matches of the column that fits most `students`, and of ties that disagree."""
    matches = {column: _match_ids(export, column, students) for column in _find_id_columns(export)}
    best_column = max(matches, key=lambda column: len(matches[column]))
    best = matches[best_column]
    ties = {c: rows for c, rows in matches.items() if len(rows) == len(best) and rows != best}
    return {best_column: best} | ties


def _match_ids(export: Export, column: int, students: Sequence[Student]) -> dict[int, Student]:
    """Match `students` to `column` by their exact ids, and the rest by unambiguous normalized ids.

    An id that the rows of different students share matches none of them.
    """
    ids = {row: export.get_id(row, column) for row in export.student_rows}
    distinct = {(cell, export.get_id(row, export.id_column)) for row, cell in ids.items()}
    row_counts = Counter(cell for cell, _lms_id in distinct)
    exact = {student.id: student for student in students}
    unlisted = exact.keys() - row_counts.keys()
    listed_counts = Counter(normalize_id(cell) for cell in row_counts if cell not in exact)
    unlisted_counts = Counter(map(normalize_id, unlisted))
    normalized = {
        key: exact[student_id]
        for student_id in unlisted
        if listed_counts[key := normalize_id(student_id)] == unlisted_counts[key] == 1
    }
    return {
        row: student
        for row, cell in ids.items()
        if row_counts[cell] == 1
        and (student := exact.get(cell) or normalized.get(normalize_id(cell)))
        and not _are_different_addresses(cell, student.id)
    }


def _are_different_addresses(one: str, other: str) -> bool:
    return "@" in one and "@" in other and one.casefold() != other.casefold()


def _reject_rounded_ids(export: Export, columns: list[int]) -> None:
    for cell in (row[column] for column in columns for row in export.rows):
        if _ROUNDED_ID.fullmatch(cell.strip()):
            message = _(
                "A spreadsheet has rounded an id to {id}, and its digits are lost. "
                "Use the export as downloaded."
            )
            raise InputError(message.format(id=cell))
