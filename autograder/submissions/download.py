"""Group a download's files by student."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.gradebook import FileDisposition, Student
from autograder.core.i18n import _
from autograder.submissions import nesting
from autograder.submissions.enrollment import Enrollment, IdIndex
from autograder.submissions.filenames import (
    PLAIN_LAYOUT,
    Layout,
    ParsedFilename,
    detect_layout,
    parse_plain_filename,
)
from autograder.submissions.listing import Entry, list_source
from autograder.submissions.tree import Node, is_unowned


@dataclass(frozen=True)
class Submission:
    """One student's files, under the student's own names for them."""

    student: Student
    entries: list[Entry]
    """The files of the latest attempt."""
    layout: Layout = PLAIN_LAYOUT
    dispositions: list[FileDisposition] = field(default_factory=list)
    """For the files that are not in `entries`."""
    upload_ids: dict[str, int] = field(default_factory=dict)
    """By top-level file name, if the layout has them."""


@dataclass(frozen=True)
class Download:
    """The submissions of a class."""

    layout: Layout
    submissions: list[Submission]
    unowned_paths: list[str]
    """The paths that belong to no student, such as `__MACOSX/`."""

    def select_student(self, text: str) -> Download:
        """Return the download with only the student whose id is `text`, or raise `InputError`."""
        student_id = IdIndex(s.student.id for s in self.submissions).find_id(text)
        if student_id is None:
            message = _("No student in the download has the id {id}. Nothing was changed.")
            raise InputError(message.format(id=repr(text)))
        return replace(
            self, submissions=[s for s in self.submissions if s.student.id == student_id]
        )


@contextmanager
def open_download(
    source: Path,
    layouts: Collection[Layout],
    *,
    layout: Layout | None = None,
    due: datetime | None = None,
    excluded_paths: Iterable[Path] = (),
    enrollment: Enrollment | None = None,
) -> Iterator[Download]:
    """Open `source`, a class's directory or zip. Without `layout`, detect one of `layouts`.

    `enrollment` resolves the names that can be parsed in two ways.
    """
    enrollment = enrollment or Enrollment()
    lms_marker = "|".join(candidate.marker_pattern for candidate in layouts)
    with list_source(source, excluded_paths, lms_marker) as entries:
        root, outside = Node((), entries, layouts, enrollment), list[Entry]()
        is_archive = source.is_file() and source.suffix.lower() not in (".py", ".ipynb")
        if is_archive and not layout and nesting.is_single_submission(root, source.stem):
            entries = [replace(entry, parts=(source.stem, *entry.parts)) for entry in entries]
        else:
            entries, outside = nesting.strip_class_directories(
                root, is_archive=is_archive, is_literal=layout is PLAIN_LAYOUT
            )
        owned = [entry for entry in entries if not is_unowned(entry)]
        if not owned:
            raise InputError(_("{path} holds no student's work.").format(path=source))
        top_level = {entry.parts[0]: entry for entry in owned}
        if layout:
            parsed_names = layout.parse_filenames(top_level, enrollment)
        else:
            layout, parsed_names = detect_layout(top_level, layouts, enrollment)
        files = defaultdict(list)
        for entry in owned:
            parsed = parsed_names.get(entry.parts[0]) or parse_plain_filename(entry)
            _reject_ambiguous_name(entry.parts[0], parsed)
            files[parsed.student_id].append((parsed, entry))
        submissions = [_build_submission(files[key], layout, due) for key in sorted(files)]
        unowned_paths = [entry.path for entry in (*outside, *filter(is_unowned, entries))]
        yield Download(layout, submissions, unowned_paths)


def _reject_ambiguous_name(name: str, parsed: ParsedFilename) -> None:
    if parsed.alternative_id:
        message = _(
            "{file} could belong to the id {one} or to {other}. Unzip the download, move "
            "that student's files into a directory named after the right id, and grade again."
        )
        raise InputError(
            message.format(file=name, one=parsed.student_id, other=parsed.alternative_id)
        )


def _build_submission(
    files: list[tuple[ParsedFilename, Entry]], layout: Layout, due: datetime | None
) -> Submission:
    names = [parsed for parsed, _entry in files]
    attempt_times = {parsed.attempt_time for parsed in names if parsed.attempt_time}
    latest_time = max(attempt_times, default=None)
    student = Student(
        id=names[0].student_id,
        name=max((parsed.student_name for parsed in names), key=len),
        late=any(p.is_late for p in names) or bool(due and latest_time and latest_time > due),
        submitted=latest_time,
        attempts=len(attempt_times) or 1,
        attachment=_select_attachment(names),
    )
    entries, dispositions, upload_ids = [], [], dict[str, int]()
    for parsed, entry in sorted(files, key=lambda file: -file[0].upload_id):
        parts = tuple(filter(None, (parsed.filename, *entry.parts[1:])))
        entry, upload_id = replace(entry, parts=parts or entry.parts), parsed.upload_id
        if parsed.ignore_reason:
            dispositions.append(FileDisposition(entry.path, "ignored", parsed.ignore_reason))
        elif parsed.attempt_time not in (None, latest_time):
            note = _("From an earlier attempt, made at {time}.").format(time=parsed.attempt_time)
            dispositions.append(FileDisposition(entry.path, "superseded", note))
        elif upload_id and upload_ids.setdefault(parsed.filename, upload_id) != upload_id:
            note = _("A later upload counts.")
            dispositions.append(FileDisposition(entry.path, "superseded", note))
        else:
            entries.append(entry)
    entries.sort(key=lambda entry: entry.parts)
    return Submission(student, entries, layout, dispositions, upload_ids)


def _select_attachment(names: list[ParsedFilename]) -> str:
    """Return the upload among `names` whose format best holds feedback, or "" if none."""
    ranks = {"txt": 1, "zip": 2, "py": 3, "ipynb": 4}

    def rank_upload(parsed: ParsedFilename) -> tuple[int, int]:
        return ranks.get(parsed.filename.rpartition(".")[2].lower(), 0), parsed.upload_id

    best = max((p for p in names if all(rank_upload(p))), key=rank_upload, default=None)
    return f"{best.upload_id}_{best.filename}" if best else ""
