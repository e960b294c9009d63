"""Decide which of a student's files answer which exercises."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.gradebook import FileDisposition
from autograder.core.i18n import _
from autograder.parsing.cells import Cell, read_cells
from autograder.parsing.data_files import PathMentions, select_course_data
from autograder.parsing.program import Program
from autograder.submissions import support_files
from autograder.submissions.filenames import normalize_code_filename
from autograder.submissions.unpacking import SubmittedFile, UnpackedSubmission

MAX_CODE_FILES = 100
# A module that only a test imports is a main file, and not a helper.
_TEST_FILE = re.compile(r"(tests?|check|verify)([\W_].*)?|.*[\W_]tests?", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class SourceFile:
    """A script or notebook that could be parsed."""

    file: SubmittedFile
    program: Program


@dataclass(frozen=True)
class AnswerFiles:
    """The files in which a student's answers are."""

    sources: dict[str, list[SourceFile]]
    """By exercise id, the files that rank highest for it. Empty if it is not attempted."""
    dispositions: list[FileDisposition]
    review_reasons: list[str]


def find_answer_files(submission: UnpackedSubmission, exercises: Sequence[Exercise]) -> AnswerFiles:
    """Find the files of `submission` that answer `exercises`, and a disposition for every file."""
    cells_by_file, refused = _parse_code_files(list(filter(_is_code, submission.files)))
    all_cells = [cell for cells in cells_by_file.values() for cell in cells]
    has_data = len(cells_by_file) < len(submission.files) + len(submission.dispositions)
    mentions = PathMentions(all_cells if has_data else [])
    copied = support_files.select_support_files(submission.files, mentions)
    course_data, sources = select_course_data(all_cells), []
    for file, cells in cells_by_file.items():
        adjacent = support_files.collect_adjacent_files(file, copied)
        directories = support_files.collect_mentioned_directories(file, submission, mentions)
        withheld = _find_withheld_paths(submission, adjacent, mentions)
        program = Program(cells, course_data | directories | adjacent, withheld)
        sources.append(SourceFile(file, program))
    helpers = {source for source in sources if _is_imported(source, sources)}
    selected = {e.id: _select_sources(e, sources, helpers) for e in exercises}
    dispositions = [
        *submission.dispositions,
        *refused,
        *(_classify_source(source, selected, source in helpers) for source in sources),
        *(_classify_data_file(f, f in copied) for f in submission.files if not _is_code(f)),
    ]
    reasons = _describe_refusals(dispositions)
    if not reasons and not any(selected.values()):
        reasons = _describe_missing_answers(submission.files, has_code=bool(sources))
    return AnswerFiles(selected, sorted(dispositions, key=lambda d: d.path), reasons)


def _is_code(file: SubmittedFile) -> bool:
    return normalize_code_filename(file.location.name) is not None


def _parse_code_files(
    files: list[SubmittedFile],
) -> tuple[dict[SubmittedFile, list[Cell]], list[FileDisposition]]:
    cells, refused = {}, []
    for file in files:
        try:
            if len(files) > MAX_CODE_FILES:
                message = _(
                    "The work exceeds the limit of {count} scripts and notebooks for a student."
                )
                raise InputError(message.format(count=MAX_CODE_FILES))
            if not file.data.strip() and file.location.name != "__init__.py":
                raise InputError(_("This file is empty."))
            cells[file] = read_cells(normalize_code_filename(file.path) or file.path, file.data)
        except InputError as error:
            refused.append(FileDisposition(file.path, "refused", str(error)))
    return cells, refused


def _find_withheld_paths(
    submission: UnpackedSubmission, copied: dict[str, bytes], mentions: PathMentions
) -> list[str]:
    """Return the files of `submission` that a program may open and that are not in `copied`."""
    copied_ids = {id(data) for data in copied.values()}
    withheld = [
        file.path
        for file in submission.files
        if id(file.data) not in copied_ids and not _is_code(file)
        if not support_files.is_document(file) or mentions.mentions_path(file.location)
    ]
    parents = {parent for file in submission.files for parent in PurePosixPath(file.path).parents}
    withheld += sorted(  # A zip is unpacked, so code that opens the zip itself does not find it.
        str(p) for p in parents if p.suffix.lower() == ".zip" and mentions.mentions_text(p.name)
    )
    unread = (d.path for d in submission.dispositions if d.use == "ignored")
    return withheld + [path for path in unread if mentions.mentions_path(PurePosixPath(path))]


def _is_imported(source: SourceFile, sources: list[SourceFile]) -> bool:
    module = source.file.original_location
    if module.suffix != ".py":
        return False
    others = [other for other in sources if other is not source]
    return any(other.program.executes_file(module.name) for other in others) or any(
        other.file.location.parent / name in (module.with_suffix(""), *module.parents)
        for other in others
        if not _TEST_FILE.fullmatch(other.file.location.stem)
        for name in other.program.imported_packages
    )


def _select_sources(
    exercise: Exercise, sources: list[SourceFile], helpers: set[SourceFile]
) -> list[SourceFile]:
    """Return the `sources` that rank highest for `exercise`, without the superseded ones."""
    ranks = {
        s: _rank_source(s, exercise, helpers) for s in sources if s.program.has_attempt(exercise)
    }
    best = [source for source, rank in ranks.items() if rank == max(ranks.values())]
    best = best or [source for source in sources if source.program.find_enclosing_name(exercise)]
    return [source for source in best if not _is_superseded(source, best)]


def _rank_source(
    source: SourceFile, exercise: Exercise, helpers: set[SourceFile]
) -> tuple[bool, ...]:
    """Prefer a `source` with the exact name, that runs, is the student's, and is no helper."""
    program = source.program
    has_answer = program.has_answer(exercise) or any(
        helper.program.has_answer(exercise)
        and program.executes_file(helper.file.original_location.name)
        for helper in helpers
    )
    is_executed = has_answer or not program.find_unexecuted_answer(exercise)
    is_reference = "solutions" in program.imported_packages and not program.get_normalized_source(
        exercise.id
    )
    return has_answer, is_executed, not is_reference, source not in helpers


def _is_superseded(source: SourceFile, others: list[SourceFile]) -> bool:
    """`hw-1.py` in `others` supersedes `hw.py`. `lab-4.py` need not supersede `lab-3.py`."""
    file = source.file
    return any(
        file.location in (later.location, later.original_location)
        or (later.is_reupload and file.original_location == later.original_location)
        for other in others
        if (later := other.file).upload_id > file.upload_id
    )


def _classify_source(
    source: SourceFile, selected: dict[str, list[SourceFile]], is_helper: bool
) -> FileDisposition:
    path = source.file.path
    if names := ", ".join(f"`{name}`" for name in selected if source in selected[name]):
        return FileDisposition(path, "graded", _("Answers {names}.").format(names=names))
    if is_helper:
        return FileDisposition(path, "helper", _("Imported by another file."))
    if any(_is_superseded(source, sources) for sources in selected.values()):
        return FileDisposition(path, "superseded", _("A later upload counts."))
    return FileDisposition(path, "ignored", _("No answer was taken from this file."))


def _classify_data_file(file: SubmittedFile, is_copied: bool) -> FileDisposition:
    if is_copied:
        note = _("Not a .py or .ipynb file. The code can open it.")
        return FileDisposition(file.path, "helper", note)
    return FileDisposition(file.path, "ignored", _("Not a .py or .ipynb file."))


def _describe_refusals(dispositions: list[FileDisposition]) -> list[str]:
    paths_by_reason = defaultdict(list)
    for disposition in dispositions:
        if disposition.use == "refused":
            paths_by_reason[disposition.note].append(disposition.path)
    return [
        reason if reason.startswith(paths[0]) else f"{_abbreviate_paths(paths)}: {reason}"
        for reason, paths in paths_by_reason.items()
    ]


def _describe_missing_answers(files: list[SubmittedFile], has_code: bool) -> list[str]:
    """An unedited workbook scores 0. A document or other non-code in `files` may hold answers."""
    if not files:
        return [_("No work was handed in: there is no file to grade.")]
    if paths := [file.path for file in files if support_files.is_document(file) or not has_code]:
        message = _("No .py or .ipynb file holds an answer. Look at {paths}.")
        return [message.format(paths=_abbreviate_paths(paths))]
    return []


def _abbreviate_paths(paths: list[str]) -> str:
    return ", ".join(paths[:3]) + ", …" * (len(paths) > 3)
