"""Build the file that imports a class's scores into one column of an LMS."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from autograder.core.errors import InputError
from autograder.core.gradebook import (
    EnrolledStudent,
    Gradebook,
    Notice,
    Student,
    StudentRecord,
    build_listings,
    format_points,
)
from autograder.core.i18n import _
from autograder.lms.export import Export, describe_student
from autograder.lms.roster import Roster, build_roster, require_matches
from autograder.lms.tables import prefix_errors

_NO_SCORE = re.compile(r"|-|(needs (grading|marking)|in progress|需要评分|进行中).*", re.IGNORECASE)
# An allowlist, because "excused" has a spelling for each LMS, language and instructor.
_REPLACEABLE_SCORE = re.compile(
    r"[-+]?[.,]?\d[\d.,\s/]*%?|[A-F][-+]?|(in)?complete|pass|fail", re.IGNORECASE
)


@dataclass(frozen=True)
class Upload:
    """An export and its column to fill, validated before any grading."""

    export: Export
    column: int
    max_score: float | None
    """The points that `column` is worth, if the export states them."""
    scales_scores: bool = True
    replaces_scores: bool = False

    def build_enrolled_student(self, row: int) -> EnrolledStudent:
        """Return the student in `row`. Text that is no mark in their cell excuses them."""
        export, cell = self.export, self._get_cell(row)
        other_ids = (export.get_id(row, c) for c in export.find_columns(export.other_ids_pattern))
        score = export.parse_points(cell)
        is_excused = not (_NO_SCORE.fullmatch(cell) or _REPLACEABLE_SCORE.fullmatch(cell))
        return EnrolledStudent(
            export.get_id(row, export.id_column),
            export.get_name(row),
            list(filter(None, other_ids)),
            is_excused,
            export.get_term_id(row),
            None if score is None or not self.max_score else round(100 * score / self.max_score, 2),
        )

    def build_file(
        self, gradebook: Gradebook, format_comment: Callable[[StudentRecord], str]
    ) -> tuple[bytes, list[Notice]]:
        """Return the upload for all students of `gradebook`, and the notices for its import.

        Only the rows that get a score are written, since an LMS imports blank and stale cells too.
        """
        records = {record.student: record for record in gradebook.records}
        submitted = gradebook.submitted_records
        roster, export = build_roster(self.export, submitted), self.export
        row_by_id = {export.get_id(row, export.id_column): row for row in export.student_rows}
        for record in (record for record in gradebook.graded_records if record.is_missing):
            if (row := row_by_id.get(record.enrollments[0].id)) is not None:
                roster.owners.setdefault(row, record.student)
        max_score = (self.scales_scores and self.max_score) or gradebook.max_score
        scores = {
            row: round(score * max_score / gradebook.max_score, 2)
            for row, student in roster.owners.items()
            if (score := records[student].mark.score) is not None
        }
        written = {row: score for row, score in scores.items() if self._can_write(row, score)}
        rows = [self._build_row(row, roster.owners[row], score) for row, score in written.items()]
        if export.find_comment_columns(self.column):
            for row, cells in zip(written, rows, strict=True):
                export.add_comment(cells, self.column, format_comment(records[roster.owners[row]]))
        notices = [
            self._describe_column(gradebook.max_score, max_score),
            *self._describe_unmatched_students(roster, [record.student for record in submitted]),
            *self._describe_preserved_cells(
                {row: scores[row] for row in scores if row not in written}
            ),
            *self.export.build_notices(self.column, written),
        ]
        return self.export.serialize_upload(self.column, rows), notices

    def _get_cell(self, row: int) -> str:
        return unicodedata.normalize("NFKC", self.export.rows[row][self.column]).strip()

    def _can_write(self, row: int, score: float) -> bool:
        cell = self._get_cell(row)
        if _NO_SCORE.fullmatch(cell) or self.export.parse_points(cell) == score:
            return True
        return self.replaces_scores and bool(_REPLACEABLE_SCORE.fullmatch(cell))

    def _build_row(self, row: int, student: Student, score: float) -> list[str]:
        export, cells = self.export, list(self.export.rows[row])
        decimal_mark = "," if export.delimiter == ";" else "."
        cells[self.column] = format_points(score).replace(".", decimal_mark)
        cells[export.id_column] = export.restore_id(row, student)
        return cells

    def _describe_column(self, graded_points: float, column_points: float) -> Notice:
        lms, heading = self.export.layout_name.title(), repr(self.export.header[self.column])
        text = _("Marks go in the {lms} column {column}.").format(lms=lms, column=heading)
        if graded_points != column_points:
            text += " " + _(
                "They are scaled from {graded} points to its {column}; `--no-scale` stops that."
            ).format(graded=format_points(graded_points), column=format_points(column_points))
        return Notice(text)

    def _describe_unmatched_students(
        self, roster: Roster, students: Sequence[Student]
    ) -> list[Notice]:
        export = self.export
        matched = set(roster.owners.values()).union(roster.superseded, *roster.conflicts.values())
        unlisted = [describe_student(student) for student in students if student not in matched]
        conflicts = [
            f"{export.describe_row(row)}: {', '.join(map(describe_student, matches))}"
            for row, matches in roster.conflicts.items()
        ]
        superseded = list(map(describe_student, dict.fromkeys(roster.superseded)))
        groups = list(map(describe_student, export.find_group_submissions(roster.owners)))
        groups_text = _(
            "This looks like group work: the file names are not the students' names. One "
            "member represents each group, and only that member's row gets the mark. After "
            "the import, check that it reached the teammates:"
        )
        matched_rows = roster.owners.keys() | roster.conflicts
        absent = [
            export.describe_row(row) for row in export.student_rows if row not in matched_rows
        ]
        absent_text = _("In the export, but handed nothing in, so left as they were:")
        if groups:
            absent_text = _("In the export without a file of their own, so possibly teammates:")
        return build_listings(
            (_("Handed work in, but not in the export:"), unlisted),
            (_("Several submissions match one row, which gets no mark:"), conflicts),
            (_("Carried over, but a submission of this download has the same row:"), superseded),
            (groups_text, groups),
            (absent_text, absent),
        )

    def _describe_preserved_cells(self, unwritten_scores: dict[int, float]) -> list[Notice]:
        other_scores, statuses = list[str](), list[str]()
        for row, score in unwritten_scores.items():
            cell, student = self._get_cell(row), self.export.describe_row(row)
            text = _("{student} has {old}, graded {new}")
            items = other_scores if _REPLACEABLE_SCORE.fullmatch(cell) else statuses
            items.append(text.format(student=student, old=cell, new=format_points(score)))
        return build_listings(
            (_("Already had another mark, which stays without `--replace-marks`:"), other_scores),
            (_("Excused, or with another status that is never replaced:"), statuses),
        )


def prepare_upload(
    export: Export, students: Sequence[Student], layout_name: str, column_title: str, title: str
) -> Upload:
    """Check that `export` fits `students`, from a download with the layout `layout_name`.

    The column is that of `column_title`, or else of the assignment's `title`, or else the only one.
    """
    with prefix_errors(export.path):
        column = _select_column(export, column_title, title)
        export.validate_column(column, students if layout_name == export.layout_name else [])
        require_matches(export, students, layout_name)
        return Upload(export, column, export.get_max_score(column))


def _select_column(export: Export, column_title: str, title: str) -> int:
    columns = export.find_score_columns()
    heading = re.escape(" ".join((column_title or title).split()))
    named = set(export.find_columns(heading + f"({export.title_suffix_pattern})?")) & set(columns)
    candidates = named if named or column_title else set(columns)
    if len(candidates) == 1:
        return candidates.pop()
    if not columns:
        raise InputError(_("It has no column for marks. Create the assignment, then export again."))
    message = _("Name the column to fill with `--column`. It has: {columns}.")
    raise InputError(message.format(columns=", ".join(repr(export.header[c]) for c in columns)))
