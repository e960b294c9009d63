"""The interface that the gradebook exports of all LMSs share."""

import csv
import io
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from autograder.core.errors import InputError
from autograder.core.gradebook import Notice, Student, escape_formula
from autograder.core.i18n import _
from autograder.lms.tables import Rows
from autograder.submissions.enrollment import Enrollment, normalize_id

_NUMBER = re.compile(r"\d+([.,]\d+)?(E[-+]?\d\d?)?", re.IGNORECASE)
_GROUPED_NUMBER = re.compile(r"(?P<whole>[1-9]\d{0,2}(?:[.,\s]\d{3})+?)(?P<fraction>[.,]\d\d?)?")


@dataclass(frozen=True)
class Export:
    """An export's header and its non-empty rows.

    A subclass describes one LMS. Each pattern matches a whole heading, in any case.
    """

    path: Path
    header: list[str]
    rows: Rows
    delimiter: str = ","

    layout_name: ClassVar[str]
    header_example: ClassVar[str]
    signature_patterns: ClassVar[tuple[str, ...]]
    """Patterns of the headings that together identify the LMS."""
    id_pattern: ClassVar[str]
    """The column of the ids that the LMS's downloads use."""
    other_ids_pattern: ClassVar[str]
    """The columns whose values an instructor might name files by."""
    name_pattern: ClassVar[str]
    score_pattern: ClassVar[str]
    title_suffix_pattern: ClassVar[str] = ""
    """What a score column's heading has after the assignment's title."""
    context_pattern: ClassVar[str] = "(?!)"
    """Further columns that an upload keeps. An import must not write to any of them."""
    upload_encoding: ClassVar[str] = "utf-8-sig"
    upload_delimiters: ClassVar[str] = ","
    quotes_all_cells: ClassVar[bool] = False
    groups_thousands: ClassVar[bool] = True

    def find_columns(self, pattern: str) -> list[int]:
        """Return the indices of the columns whose heading matches `pattern`."""
        if pattern not in self._columns_by_pattern:
            self._columns_by_pattern[pattern] = match_headings(self.header, pattern)
        return self._columns_by_pattern[pattern]

    @cached_property
    def _columns_by_pattern(self) -> dict[str, list[int]]:
        return {}

    @cached_property
    def id_column(self) -> int:
        """The index of the column by which the LMS identifies a row."""
        return self.find_columns(self.id_pattern)[0]

    @cached_property
    def student_rows(self) -> list[int]:
        """The indices of the rows that have an id."""
        return [row for row in range(len(self.rows)) if self.get_id(row, self.id_column)]

    @cached_property
    def enrollment(self) -> Enrollment:
        """The students listed."""
        columns = self.find_columns(self.other_ids_pattern)
        rows = self.student_rows
        return Enrollment(
            {normalize_id(self.get_id(row, self.id_column)): self.get_name(row) for row in rows},
            {normalize_id(self.get_id(row, column)) for row in rows for column in columns},
        )

    @property
    def has_teams(self) -> bool:
        """Whether a download's ids may be those of teams."""
        return False

    def get_id(self, row: int, column: int) -> str:
        """Return the id in `row` and `column`, spelled as in file names."""
        return self.rows[row][column].strip()

    def get_term_id(self, row: int) -> str:
        """Return an id of the student in `row` that is the same in every assignment, or ""."""
        return self.get_id(row, self.id_column)

    def restore_id(self, row: int, student: Student) -> str:
        """Return the id cell of `row`, undoing a spreadsheet's changes to a number."""
        return self.rows[row][self.id_column].strip()

    def get_name(self, row: int) -> str:
        """Return the student's name in `row`, or "" if the export is anonymous."""
        return self.get_text(row, self.name_pattern)

    def get_text(self, row: int, pattern: str) -> str:
        """Join the cells of `row` whose heading matches `pattern`."""
        return " ".join(self.rows[row][column] for column in self.find_columns(pattern)).strip()

    def find_score_columns(self) -> list[int]:
        """Return the indices of the columns that can receive scores."""
        return self.find_columns(self.score_pattern)

    def parse_points(self, cell: str) -> float | None:
        """Return the number in `cell`, or None. Groups of three digits are thousands."""
        text = unicodedata.normalize("NFKC", cell).strip().removeprefix("'")
        if self.groups_thousands and (match := _GROUPED_NUMBER.fullmatch(text)):
            text = re.sub(r"\D", "", match["whole"]) + (match["fraction"] or "")
        return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None

    def get_max_score_text(self, column: int) -> str:
        """Return the points that `column` is worth, as the export spells them, or ""."""
        raise NotImplementedError

    def get_max_score(self, column: int) -> float | None:
        """Return the points that `column` is worth, or None if the export does not state them."""
        text = self.get_max_score_text(column)
        max_score = self.parse_points(text)
        if text and max_score is None:
            message = _(
                "The points of the column {column} are {value}, which is not a number. "
                "Use the export as downloaded, or another `--column`."
            )
            raise InputError(message.format(column=repr(self.header[column]), value=repr(text)))
        return max_score

    def validate_column(self, column: int, students: Sequence[Student]) -> None:
        """Raise `InputError` if the LMS would not import scores for `students` in `column`."""

    def match_download(
        self, students: Sequence[Student], by_id: Mapping[int, Student]
    ) -> list[tuple[int, Student]]:
        """Return (row, student) pairs for `students` of this LMS's download.

        `by_id` has the student whose id equals that of each row.
        """
        return list(by_id.items())

    def describe_mismatch(self, student: Student) -> str:
        """Return the error for a download, such as that of `student`, that matches no row."""
        message = _("No student's id, such as {id}, is in this export. Is it for this class?")
        return message.format(id=repr(student.id))

    def add_lateness(self, student: Student, row: int) -> Student:
        """Return `student` with the lateness and times that `row` shows."""
        return student

    def find_comment_columns(self, column: int) -> list[int]:
        """Return the indices of the columns that an upload to `column` needs for a comment."""
        return []

    def add_comment(self, cells: list[str], column: int, feedback: str) -> None:
        """Add the text `feedback` to the comment on `column` in `cells`, if there is one."""

    def find_group_submissions(self, owners: Mapping[int, Student]) -> list[Student]:
        """Return those of `owners` that stand for a group whose other members are unknown."""
        return []

    def build_notices(self, column: int, scores: Mapping[int, float]) -> list[Notice]:
        """Return the notices for importing `scores`, given by row, into `column`."""
        return []

    def describe_row(self, row: int) -> str:
        """Return the name and the id in `row`, for a notice."""
        return describe_student(Student(self.get_id(row, self.id_column), self.get_name(row)))

    def select_upload_columns(self, column: int) -> dict[int, str]:
        """Return the headings of an upload to `column`, by index, in order."""
        patterns = self.id_pattern, self.other_ids_pattern, self.name_pattern, self.context_pattern
        indices = sorted(
            {column, *self.find_comment_columns(column), *self.find_columns("|".join(patterns))}
        )
        return {index: self.header[index].strip() for index in indices}

    def select_metadata_rows(self, column: int) -> Rows:
        """Return the rows that an upload to `column` needs between the header and the students."""
        return []

    def serialize_upload(self, column: int, rows: Rows) -> bytes:
        """Return `rows` as a CSV file that changes only `column` when the LMS imports it."""
        headings = self.select_upload_columns(column)
        text = io.StringIO()
        dialect = "unix" if self.quotes_all_cells else "excel"  # "unix" quotes every cell.
        writer = csv.writer(text, dialect, delimiter=self.delimiter, lineterminator="\r\n")
        writer.writerow(headings.values())
        for row in [*self.select_metadata_rows(column), *rows]:
            writer.writerow(self._escape_cell(row[index], index) for index in headings)
        return text.getvalue().encode(self.upload_encoding, "replace")

    def _escape_cell(self, cell: str, column: int) -> str:
        # A lone sign, such as "-" for a missing date, is no formula, and the import needs it.
        return cell if column == self.id_column or len(cell.strip()) == 1 else escape_formula(cell)


def match_headings(header: list[str], pattern: str) -> list[int]:
    """Return the indices of the cells of `header` that match `pattern`, in any case or spacing."""
    matches = re.compile(pattern, re.IGNORECASE | re.DOTALL).fullmatch
    return [index for index, cell in enumerate(header) if matches(" ".join(cell.split()))]


def describe_student(student: Student) -> str:
    """Return the name and the id of `student`, for a notice."""
    return f"{student.name} ({student.id})" if student.name.strip() else student.id
