"""Moodle: the file names of its download, its offline grading worksheet and the upload.

Moodle imports `Grade` and every feedback column, where a stale or blank cell replaces a comment.
"""

import html
import re
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from typing import override

from autograder.core.errors import InputError
from autograder.core.gradebook import Notice, Student, build_listings
from autograder.core.i18n import _
from autograder.lms.comments import merge_comment
from autograder.lms.export import Export
from autograder.submissions.enrollment import Enrollment
from autograder.submissions.filenames import Layout, ParsedFilename, ParsedFilenames
from autograder.submissions.listing import Entry

_MARKER = "_assignsubmission_"
# The default group, of students who are in no group, has no id.
_FILENAME = re.compile(
    rf"(?P<name>.*?)(?:_(?P<id>[0-9]+))?{_MARKER}[a-z]+_?(?P<file>.*)", re.DOTALL
)
_GROUP_PATTERN = "Group|小组|群组|分组"
_STATUS_PATTERN = "Status|状态"
_MAXIMUM_PATTERN = "Maximum grade|最高成绩|最高分|满分"
_SCALE_PATTERN = "Scale|等级|量表|量尺"
_EDITABLE_PATTERN = "Grade can be changed|允许更改成绩"
_MODIFIED_PATTERN = r"Last modified \(grade\)|最[后近].*"  # Translations vary by release.
_SUBMITTED_PATTERN = r"Last modified \(submission\)|最[后近].*[(（](作业|提交|学生).*"
_COMMENT_PATTERN = "Feedback comments|反馈评语|反馈评论|反馈意见|评语"
_EXTENSION = re.compile(
    r"(?:extension granted|延期|宽限)[^:：]*[:：]?(?P<time>.*?)(?: - |$)", re.IGNORECASE
)
_CHINESE_TIME = re.compile(r"(\d{4})年\s*(\d+)月\s*(\d+)日\D*?([上下]午)?\s*(\d+:\d+)")
_LATE = re.compile(r"\blate\b|迟|晚|过期", re.IGNORECASE)
_DRAFT = re.compile(r"\bdraft\b|草稿", re.IGNORECASE)
ANONYMOUS_NAME = re.compile(r"(participant|参与者|参与人|参加者)[\s\d]*", re.IGNORECASE)


def _parse_filenames(entries: Mapping[str, Entry], _enrollment: Enrollment) -> ParsedFilenames:
    return {
        name: ParsedFilename(match["id"] or match["name"], match["file"], match["name"])
        for name in entries
        if (match := _FILENAME.fullmatch(name))
    }


LAYOUT = Layout("moodle", _parse_filenames, _MARKER, shows_lateness=False)


class MoodleExport(Export):
    """A row for each participant in one assignment."""

    layout_name = LAYOUT.name
    header_example = "Identifier, Grade"
    signature_patterns = ("Identifier|标识符|识别码", "Grade|成绩|评分")
    id_pattern = "Identifier|标识符|识别码"
    other_ids_pattern = "ID number|学号|Username|用户名|Email address|电子邮件地址|Email地址"
    name_pattern = "Full name|全名|姓名"
    score_pattern = "Grade|成绩|评分"
    groups_thousands = False  # A site may show three decimals, as in "20.000".
    context_pattern = f"{_STATUS_PATTERN}|{_GROUP_PATTERN}|{_MAXIMUM_PATTERN}|{_MODIFIED_PATTERN}"

    @property
    @override
    def has_teams(self) -> bool:
        return bool(self.find_columns(_GROUP_PATTERN))

    @override
    def get_id(self, row: int, column: int) -> str:
        """An `Identifier` in `row` reads "Participant 7"."""
        cell = super().get_id(row, column)
        return re.sub(r"^\D*", "", cell) if column == self.id_column else cell

    @override
    def get_term_id(self, row: int) -> str:
        """Each assignment numbers its participants afresh, so this is another id in `row`."""
        ids = (self.get_id(row, column) for column in self.find_columns(self.other_ids_pattern))
        return max(ids, key=lambda text: ("@" in text, bool(text)), default="")

    @override
    def get_max_score_text(self, column: int) -> str:
        columns = self.find_columns(_MAXIMUM_PATTERN)
        cells = (self.rows[row][index].strip() for index in columns for row in self.student_rows)
        return next(filter(None, cells), "")

    @override
    def validate_column(self, column: int, students: Sequence[Student]) -> None:
        for row in self.student_rows:
            if labels := self.get_text(row, _SCALE_PATTERN).splitlines():
                message = _(
                    "The assignment is graded on a scale ({labels}), and Moodle skips numeric "
                    "marks for it. Set its grade type to Point and download the worksheet again, "
                    "or grade without `--gradebook`."
                )
                raise InputError(message.format(labels=", ".join(labels)))

    @override
    def match_download(
        self, students: Sequence[Student], by_id: Mapping[int, Student]
    ) -> list[tuple[int, Student]]:
        """A team among `students` has the group's id, which may equal any participant's id."""
        members = self._index_group_members()
        teams = {s: members[key] for s in students if (key := _normalize_name(s.name)) in members}
        return [
            *((row, team) for team, rows in teams.items() for row in rows),
            *(
                (row, s)
                for row, s in by_id.items()
                if s not in teams and self._has_same_name(row, s)
            ),
        ]

    @override
    def describe_mismatch(self, student: Student) -> str:
        return _(
            "No student's id and name, such as {id} and {name}, are in this worksheet. Is it for "
            "this assignment? A team needs a name of its own in the `Group` column."
        ).format(id=repr(student.id), name=repr(student.name))

    @override
    def add_lateness(self, student: Student, row: int) -> Student:
        status = self.get_text(row, _STATUS_PATTERN)
        submitted, extension = _parse_time(self.get_text(row, _SUBMITTED_PATTERN)), None
        if match := _EXTENSION.search(status):
            extension = _parse_time(match["time"])
            submitted = submitted if extension else None  # Without its deadline it decides nothing.
        return replace(
            student, late=bool(_LATE.search(status)), submitted=submitted, extension=extension
        )

    @override
    def find_comment_columns(self, column: int) -> list[int]:
        return self.find_columns(_COMMENT_PATTERN)[:1]

    @override
    def add_comment(self, cells: list[str], column: int, feedback: str) -> None:
        for index in self.find_comment_columns(column):
            cells[index] = merge_comment(cells[index], feedback)

    def build_feedback_path(self, row: int) -> str:
        """Return the path in a feedback zip of the file for the participant in `row`."""
        name = _normalize_name(self.get_name(row)).lstrip(".~ ") or "Participant"
        return f"{name}_{self.get_id(row, self.id_column)}{_MARKER}file_/feedback.html"

    @override
    def build_notices(self, column: int, scores: Mapping[int, float]) -> list[Notice]:
        maximum = self.get_max_score(column) or float("inf")
        drafts = [row for row in scores if _DRAFT.search(self.get_text(row, _STATUS_PATTERN))]
        locked = {
            row
            for row in scores
            if self.get_text(row, _EDITABLE_PATTERN).casefold() in ("no", "否")
        }
        skipped = [row for row, score in scores.items() if score > maximum or row in locked]
        draft_text = _("Marked, although Moodle shows a draft that was not submitted:")
        skipped_text = _(
            "Moodle will skip these marks, which are locked or above the maximum grade:"
        )
        notices = build_listings(
            (draft_text, [self.describe_row(row) for row in drafts]),
            (skipped_text, [self.describe_row(row) for row in skipped]),
        )
        if self.find_columns(_MODIFIED_PATTERN):
            advice = _(
                "Moodle skips a row whose grade or feedback changed after the worksheet was "
                "downloaded. Use a fresh worksheet. “Allow updating records that have been "
                "modified more recently in Moodle than in the spreadsheet” would replace newer "
                "comments."
            )
        else:
            advice = _(
                "Moodle rejects an upload without the column `Last modified (grade)`, which this "
                "worksheet lacks. Run again with a fresh worksheet."
            )
        return [*notices, Notice(advice)]

    def _index_group_members(self) -> dict[str, list[int]]:
        """Return the rows of each group, by each name that its directory can have.

        A name that fits two groups has no rows.
        """
        groups: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row in self.student_rows:
            if group := self.get_text(row, _GROUP_PATTERN):
                for key in {_normalize_name(group), _normalize_name(html.escape(group, False))}:
                    groups[key][group].append(row)
        return {
            key: next(iter(rows.values())) if len(rows) == 1 else [] for key, rows in groups.items()
        }

    def _has_same_name(self, row: int, student: Student) -> bool:
        """Whether `student.name` is that of the participant in `row`, and so is not a team's."""
        name, expected = _normalize_name(student.name), _split_words(self.get_name(row))
        if group := self.get_text(row, _GROUP_PATTERN):
            # Older releases write a directory for each member: "<group>-<name>_<participant id>".
            name = name.removeprefix(_normalize_name(group) + "-")
        actual = _split_words(name)
        if ANONYMOUS_NAME.fullmatch(name):
            return True
        if group:
            return bool(actual) and actual == expected
        return not actual or (bool(expected) and (actual <= expected or expected <= actual))


def _parse_time(text: str) -> datetime | None:
    """Return the time in `text`, or None unless it spells exactly one date with its time."""
    from dateutil import parser

    if match := _CHINESE_TIME.search(text):
        year, month, day, half, time = match.groups()
        text = f"{year}-{month}-{day} {time} " + {"上午": "AM", "下午": "PM"}.get(half, "")
    is_year_first = bool(re.match(r"\s*\d{4}\D", text))
    with suppress(ValueError, OverflowError):
        # Two readings differ if the day and month can be swapped, or if a part is absent.
        first, second = (
            parser.parse(text, default=default, dayfirst=is_day_first, ignoretz=True)
            for default, is_day_first in [
                (datetime(2000, 1, 1), False),
                (datetime(2001, 3, 3, 1), not is_year_first),
            ]
        )
        return first if first == second else None
    return None


def _normalize_name(name: str) -> str:
    """Return `name` without the characters that Moodle removes from a file name."""
    cleaned = re.sub(r"""[&<>"`|':\\/*?\x00-\x1f]""", "", name.replace("_", " "))
    return " ".join(unicodedata.normalize("NFC", cleaned).split())


def _split_words(name: str) -> set[str]:
    """Return the words of `name`, without the punctuation and accents that file names may lose."""
    letters = re.sub(r"[^\w\s]", "", unicodedata.normalize("NFKD", name.replace("_", " ")))
    return set(letters.casefold().split())
