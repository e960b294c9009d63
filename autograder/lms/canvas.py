"""Canvas: the file names of its download, its gradebook export and the upload.

Canvas imports every cell that differs from its own: a stale score reverts a newer one, a blank
erases it, and the "Points Possible" row resets an assignment's points.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import override

from autograder.core.errors import InputError
from autograder.core.gradebook import Student
from autograder.core.i18n import _
from autograder.lms.export import Export
from autograder.lms.tables import Rows
from autograder.submissions.enrollment import Enrollment, normalize_id
from autograder.submissions.filenames import Layout, ParsedFilename, ParsedFilenames
from autograder.submissions.listing import Entry

# Canvas keeps the combining marks of a name, which `\w` does not match.
_NAME = r"(?:[0-9A-Za-z_]|[^\x00-\x7f])*?"
_FILE = r"_(?:(?P<upload>[0-9]+)_(?P<file>.+)|(?P<page>(?:text|link)\.html))"
_ID_AND_FILE = rf"(?P<late>_LATE)?_(?P<id>[0-9]+){_FILE}"
_FILENAME_PATTERNS = (  # An anonymous user, a user, and a group whose name ends in a number.
    re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<id>anon_(?!LATE_)[^\W_]+){_FILE}", re.DOTALL),
    re.compile(rf"(?P<name>{_NAME}){_ID_AND_FILE}", re.DOTALL),
    re.compile(rf"(?P<name>{_NAME}_[0-9]+){_ID_AND_FILE}", re.DOTALL),
)
# Canvas renames a repeated upload `hw-1.py` to `hw-7.py`, and from then on `hw-<UUID>.py`.
_UUID = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}"
_REUPLOAD_SUFFIX = re.compile(rf"(?<=[^.])-(?:(?P<unique>{_UUID})|\d+)(?=(?:\.[A-Za-z]\w*)*\.\w+$)")
# Canvas finds these columns by position.
_IDENTITY_HEADINGS = (
    *("Student", "LastName", "FirstName", "ID", "SIS User ID", "SIS Login ID"),
    *("Integration ID", "Root Account", "Section"),
)


def _parse_filenames(entries: Mapping[str, Entry], enrollment: Enrollment) -> ParsedFilenames:
    candidates = {name: options for name in entries if (options := _list_candidates(name))}
    certain = {(c[0].student_id, c[0].student_name) for c in candidates.values() if len(c) == 1}
    return {name: _select_candidate(candidates[name], certain, enrollment) for name in candidates}


def _list_candidates(name: str) -> list[ParsedFilename]:
    """Return the ways to parse `name`, the likeliest first.

    `team_1_1001_5001_hw.py` is from the group "team_1", or from user 1 with a file `5001_hw.py`.
    """
    anonymous, user, group = (_match_filename(pattern, name) for pattern in _FILENAME_PATTERNS)
    if anonymous or not user:
        return [candidate for candidate in (anonymous, user) if candidate]
    if not group or group.student_name != f"{user.student_name}_{user.student_id}":
        return [user]
    has_group_number = len(user.student_id) < 3 <= len(group.student_id) and group.upload_id >= 100
    return [group, user] if has_group_number or not group.upload_id else [user, group]


def _match_filename(pattern: re.Pattern[str], name: str) -> ParsedFilename | None:
    if not (match := pattern.fullmatch(name)):
        return None
    file, upload_id = match["file"] or match["page"], int(match["upload"] or 0)
    return ParsedFilename(
        match["id"], file, match["name"], bool(match["late"]), upload_id=upload_id
    )


def _select_candidate(
    candidates: list[ParsedFilename], certain: set[tuple[str, str]], enrollment: Enrollment
) -> ParsedFilename:
    """Select one of `candidates`. `certain` has the id and name of each unambiguous file."""
    for candidate in candidates:
        student_id, name = candidate.student_id, candidate.student_name
        if (student_id, name) in certain or _is_same_name(
            name, enrollment.get_name(student_id) or ""
        ):
            return candidate
    first, second = candidates[0], candidates[-1]
    if (
        first is second
        or first.student_id.startswith("anon_")
        or enrollment.get_name(second.student_id) is None
    ):
        return first
    # A file id is rarely shorter than a user id, but a number in a file's name often is.
    is_plausible = len(str(second.upload_id)) >= len(second.student_id)
    is_group = len(second.student_name) > len(first.student_name)
    if enrollment.get_name(first.student_id) is None and is_group and is_plausible:
        return second
    return replace(first, alternative_id=second.student_id)


def _is_same_name(joined_name: str, full_name: str) -> bool:
    """Whether `joined_name`, such as "sampleann", consists of words of `full_name`."""
    remainder = "".join(_split_words(joined_name))
    for word in sorted(_split_words(full_name), key=len, reverse=True):
        remainder = remainder.replace(word, "", 1)
    return bool(joined_name) and not remainder


def _split_words(name: str) -> list[str]:
    letters = re.sub(r"[^\w\s,]|_", "", unicodedata.normalize("NFKD", name.casefold()))
    return letters.replace(",", " ").split()


LAYOUT = Layout("canvas", _parse_filenames, is_distinctive=False, reupload_suffix=_REUPLOAD_SUFFIX)


def build_feedback_name(student: Student) -> str:
    """Return the name under which "Re-Upload Submissions" attaches a file to `student`'s work.

    Canvas takes the first two pieces that are all digits, so the name has letters only.
    """
    attachment_id, _separator, filename = student.attachment.partition("_")
    name = re.sub(r"[\W\d_]|^anon$", "", student.name.lower()) or "student"
    owner = student.id if student.id.startswith("anon_") else f"{name}_{student.id}"
    suffix = re.search(r"(\.[A-Za-z]{1,8})?$", filename)
    return f"{owner}_{attachment_id}_feedback{suffix[0] if suffix else ''}"


class CanvasExport(Export):
    """A row for each student, and a column for each assignment."""

    layout_name = LAYOUT.name
    header_example = "Student, ID, Section"
    signature_patterns = ("Student|LastName", "ID", "Section")
    id_pattern = "ID"
    other_ids_pattern = "SIS User ID|SIS Login ID|Integration ID"
    name_pattern = "Student|LastName|FirstName"
    score_pattern = r".*\(\d+\)"
    title_suffix_pattern = r" ?\(\d+\)"
    upload_delimiters = ",;"
    upload_encoding = "utf-8"  # Canvas compares the first heading, byte-order mark included.

    @override
    def restore_id(self, row: int, student: Student) -> str:
        """Canvas would read "1 001" in `row` as user 1."""
        return normalize_id(self.get_id(row, self.id_column))

    @override
    def find_score_columns(self) -> list[int]:
        """Canvas also accepts a column by its title alone."""
        identity = self.find_columns("|".join(_IDENTITY_HEADINGS) + "|")
        titled = [index for index in range(len(self.header)) if index not in identity]
        return super().find_score_columns() or titled

    @override
    def get_max_score_text(self, column: int) -> str:
        return next((row[column].strip() for row in self._find_points_rows(column)), "")

    @override
    def validate_column(self, column: int, students: Sequence[Student]) -> None:
        if any(student.id.startswith("anon_") for student in students):
            raise InputError(
                _(
                    "The download is from an anonymously graded Canvas assignment, so its ids are "
                    "in no export, and Canvas ignores imported marks until grades are posted. "
                    "Grade without `--gradebook` and enter the marks in SpeedGrader, or post the "
                    "grades, then download and export again."
                )
            )
        if {self.rows[row][column].strip() for row in self.student_rows} == {"N/A"}:
            message = _(
                "Every cell of {column} is N/A, so Canvas would ignore the marks. The assignment "
                "is graded anonymously and not yet posted, or is assigned to nobody. Post or "
                "assign it, then export again."
            )
            raise InputError(message.format(column=repr(self.header[column])))

    @override
    def find_group_submissions(self, owners: Mapping[int, Student]) -> list[Student]:
        """Canvas names a group's file after the group, with the id of one of `owners`."""
        return [
            student
            for row, student in owners.items()
            if student.name and not _is_same_name(student.name, self.get_name(row))
        ]

    @override
    def select_upload_columns(self, column: int) -> dict[int, str]:
        identity = {
            index: heading
            for heading in _IDENTITY_HEADINGS
            for index in self.find_columns(heading)[:1]
        }
        return identity | {column: self.header[column].strip()}

    @override
    def select_metadata_rows(self, column: int) -> Rows:
        """A `column` without an assignment id may create the assignment, which needs points."""
        has_id = re.fullmatch(self.score_pattern, self.header[column].strip(), re.DOTALL)
        return [] if has_id else self._find_points_rows(column)

    def _find_points_rows(self, column: int) -> Rows:
        """Return the "Points Possible" row of `column`, in any language, if there is one."""
        return [
            row
            for row in self.rows[:3]
            if not row[self.id_column].strip()
            and ("Points Possible" in map(str.strip, row) or self.parse_points(row[column]))
        ][:1]
