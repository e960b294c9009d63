"""The records of a graded class. The field names of `Student`, `EnrolledStudent`,
`FileDisposition` and `AssignmentSettings` are keys of `results.json`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, Literal

from autograder.core.checksums import compute_digest
from autograder.core.i18n import _
from autograder.core.late_policy import Lateness
from autograder.core.marks import TOTAL, Adjustment, Mark, compute_mark
from autograder.core.questions import Question

if TYPE_CHECKING:  # `linreg grade` imports this module before NumPy.
    from autograder.core.exercise import Exercise
    from autograder.core.verdict import StudentResult

REPORTS_DIRECTORY = "students"
"""The subdirectory of the output directory that holds each student's report."""
PLAIN_LAYOUT_NAME = "plain"
"""The layout of a download whose files are named after their students, and not by an LMS."""
DEFAULT_BOOK_URL = "http://127.0.0.1:8000/"
"""The address of `make serve`."""


@dataclass(frozen=True, slots=True)
class Student:
    """A student's identity, and the time of their submission."""

    id: str
    name: str = ""
    late: bool = False
    submitted: datetime | None = None
    attempts: int = 1
    extension: datetime | None = None
    """A later deadline that the LMS shows for this student."""
    attachment: str = ""
    """The id and name of the file that Canvas attaches feedback to, as in "5001_hw.py"."""


@dataclass(frozen=True)
class EnrolledStudent:
    """A row of the LMS's export."""

    id: str
    name: str
    other_ids: list[str]
    excused: bool = False
    term_id: str = ""
    """An id that is the same in every assignment, if the export has one."""
    percent: float | None = None
    """The mark that the export already held."""


@dataclass(frozen=True, slots=True)
class FileDisposition:
    """How one submitted file was used, and why."""

    path: str
    use: Literal["graded", "helper", "superseded", "ignored", "refused"]
    note: str


@dataclass(frozen=True)
class CodeBlock:
    """The (number, text) `lines` of a submitted `file`, or of its `cell` if it is a notebook."""

    file: str
    cell: int | None
    lines: list[tuple[int, str]]


@dataclass(frozen=True)
class CodeListing:
    """The graded code of one exercise."""

    blocks: list[CodeBlock]
    omitted_line_count: int = 0


@dataclass(frozen=True)
class StudentRecord:
    """One student's result, and the dispositions of their files."""

    student: Student
    result: StudentResult
    dispositions: list[FileDisposition]
    report_path: str = ""
    """Relative to the output directory."""
    layout_name: str = ""
    """The layout of the download that gave the id. Empty in a record of commit c658d56."""
    seed: int | None = None
    revision: str = ""
    """A digest of the private exercises that gave this result."""
    is_carried_over: bool = False
    """Whether the student is from an earlier run, and not in the current download."""
    batch_number: int = 0
    """Greater than that of every student who was carried over when this one was graded."""
    listings: Mapping[str, CodeListing] = field(default_factory=dict)
    """By exercise id. Like pictures, they are in the report and not in `results.json`."""
    fingerprint: str = ""
    """The key of `result` in the result cache, or "" if it is uncacheable."""
    context_digest: str = ""
    """A digest of the software and the settings that made the record and its report, or ""."""
    has_legacy_notes: bool = False
    """Whether `notes` are those of commit c658d56, which did not mention misspelled names."""
    is_missing: bool = False
    """Whether the student is in the LMS's export and handed nothing in."""
    enrollments: Sequence[EnrolledStudent] = ()
    """The rows of the export that get this mark: one, or a team's."""
    work_digest: str = ""
    """A digest of the submitted files."""
    counted_ids: Sequence[str] = ()
    """The exercises that are worth points."""
    question_points: Mapping[str, float] = field(default_factory=dict)
    written_answers: Mapping[str, str] = field(default_factory=dict)
    """By question id, without the empty ones."""
    adjustments: Mapping[str, Adjustment] = field(default_factory=dict)
    """By exercise id, question id or `marks.TOTAL`."""
    lateness: Lateness | None = None
    """None without a late policy or a time of submission."""

    @cached_property
    def mark(self) -> Mark:
        """The scores that count. `result` has only the grader's own."""
        return compute_mark(self)

    def replace_fields(self, **changes: Any) -> StudentRecord:
        """Return a copy with `changes`, several times as fast as `dataclasses.replace`."""
        record = object.__new__(StudentRecord)
        vars(record).update(vars(self), **changes)
        vars(record).pop("mark", None)
        return record

    def digest_work(self, item_id: str) -> str:
        """Return a digest of what an adjustment to `item_id` judges, with its points, or ""."""
        work = "missing" if self.is_missing else self.work_digest
        if item_id in self.question_points:
            work, points = (
                ascii(self.written_answers.get(item_id, "")),
                self.question_points[item_id],
            )
        elif item_id == TOTAL:
            points = self.mark.max_score
        else:
            points = next((v.max_score for v in self.result.exercises if v.id == item_id), 0)
        return work and compute_digest(f"{work} {points:g}".encode())[:16]

    @property
    def unmarked_question_ids(self) -> list[str]:
        """The written questions that are worth points and have no score yet."""
        scored_ids = {key for key, a in self.adjustments.items() if a.score is not None}
        return [
            key for key, points in self.question_points.items() if points and key not in scored_ids
        ]

    @property
    def outdated_item_ids(self) -> list[str]:
        """The items whose work or points have changed since their adjustment."""
        adjustments = self.adjustments.items()
        return [key for key, a in adjustments if a.work_digest not in ("", self.digest_work(key))]

    @property
    def automatic_score(self) -> float | None:
        """The grader's own total for the exercises, if it has one."""
        return None if self.is_missing else self.result.score

    @property
    def review_reason(self) -> str:
        """Why the work needs review, or "" if it does not or an adjustment has settled it."""
        return self.result.reason if self.mark.status == "needs_review" else ""

    @property
    def name(self) -> str:
        """The student's name in the export, or else in the download. A team keeps its own."""
        return (len(self.enrollments) == 1 and self.enrollments[0].name) or self.student.name

    @property
    def has_plain_id(self) -> bool:
        """Whether the id is not an LMS's. Without a stored layout, a name implies an LMS."""
        return self.layout_name == PLAIN_LAYOUT_NAME or not (self.layout_name or self.student.name)

    @property
    def misspelling_notes(self) -> list[str]:
        """A note on each answer that was not graded because its function has another name."""
        text = _("`{name}` was not graded: its name must be `{id}`.")
        return [
            text.format(name=name, id=verdict.id)
            for verdict in self.result.exercises
            if "misspelt-name" in verdict.mistakes and not self.has_legacy_notes
            for name in re.findall(r"`(.+?)`", verdict.message)[:1]
        ]

    @property
    def is_blank(self) -> bool:
        """Whether the score is 0 because nothing was attempted, as with a wrong file."""
        statuses = {verdict.status for verdict in self.result.exercises}
        return statuses == {"not_attempted"} and not (self.result.reason or self.misspelling_notes)

    @property
    def notes(self) -> list[str]:
        """The remarks that the instructor sees beside the score."""
        notes = self.work_notes
        if any(enrolled.excused for enrolled in self.enrollments):
            notes.append(_("Excused in the LMS."))
        if self.is_carried_over:
            notes.append(_("Carried over from an earlier run."))
        return notes

    @property
    def work_notes(self) -> list[str]:
        """The remarks on the submitted files, which the student sees too."""
        notes = [_("No work was handed in.")] if self.is_missing else []
        if self.student.attempts > 1:
            message = _("There were {count} attempts. The latest, made at {time}, counts.")
            notes.append(message.format(count=self.student.attempts, time=self.student.submitted))
        elif any(disposition.use == "superseded" for disposition in self.dispositions):
            notes.append(_("A file was handed in more than once. The latest upload counts."))
        notes += self.misspelling_notes
        if self.is_blank:
            notes.append(_("None of the exercises set was attempted."))
        return notes


@dataclass(frozen=True)
class AssignmentSettings:
    """The assignment that an output directory was graded on."""

    points: dict[str, float | None]
    """By exercise id. None where an old directory does not show them."""
    title: str = ""
    language: str | None = None
    due: str | None = None
    seconds: float | None = None
    limits: dict[str, int] = field(default_factory=dict)
    doubts: str = ""
    """A warning, if the exercises were inferred and may not be those that were assigned."""
    book_url: str = DEFAULT_BOOK_URL
    late: dict[str, Any] | None = None
    questions: list[dict[str, Any]] = field(default_factory=list)


@dataclass(frozen=True)
class Gradebook:
    """A graded class."""

    title: str
    seed: int
    exercises: Sequence[Exercise]
    records: Sequence[StudentRecord]
    unowned_paths: Sequence[str] = ()
    """The paths of the download that belong to no student."""
    questions: Sequence[Question] = ()

    @property
    def item_points(self) -> dict[str, float]:
        """The points of each exercise and written question, by id."""
        return {e.id: e.points for e in self.exercises} | {q.id: q.points for q in self.questions}

    @property
    def max_score(self) -> float:
        """The points of all exercises and questions together."""
        return round(sum(self.item_points.values()), 2)

    @property
    def submitted_records(self) -> list[StudentRecord]:
        """The records of the students who handed work in."""
        return [record for record in self.records if not record.is_missing]

    @property
    def evaluated_records(self) -> list[StudentRecord]:
        """The records in which the grader scored every exercise."""
        return [record for record in self.records if record.automatic_score is not None]

    @property
    def graded_records(self) -> list[StudentRecord]:
        """The records that have a score."""
        return [record for record in self.records if record.mark.status == "graded"]

    @property
    def review_records(self) -> list[StudentRecord]:
        """The records that need review."""
        return [record for record in self.records if record.review_reason]

    @property
    def carried_over_records(self) -> list[StudentRecord]:
        """The records of earlier runs whose students are not in the current download."""
        return [record for record in self.records if record.is_carried_over]


@dataclass(frozen=True)
class Notice:
    """A message for the instructor, and the students or files that it concerns."""

    text: str
    items: Sequence[str] = ()
    link: str = ""
    """The name of a page in the output directory that has the details."""


def build_listings(*listings: tuple[str, Sequence[str]]) -> list[Notice]:
    """Return a notice for each (text, items) pair of `listings` that has items."""
    return [Notice(text, items) for text, items in listings if items]


def sum_points(exercises: Sequence[Exercise]) -> float:
    """Return the total points of `exercises`."""
    return round(sum(exercise.points for exercise in exercises), 2)


@lru_cache(maxsize=1024)
def format_points(value: float | None) -> str:
    """Return `value` with at most two decimals, or "" for None."""
    return "" if value is None else f"{value:z.2f}".rstrip("0").rstrip(".")


def escape_formula(cell: str) -> str:
    """Prefix `cell` with an apostrophe if a spreadsheet would evaluate it."""
    return "'" + cell if cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell
