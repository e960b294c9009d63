"""Extract the graded code that a student's report shows."""

import re
from collections.abc import Sequence

from autograder.core.decoding import decode_text
from autograder.core.exercise import Exercise
from autograder.core.gradebook import CodeBlock, CodeListing
from autograder.core.script import Statement
from autograder.core.verdict import StudentResult
from autograder.submissions.answer_files import AnswerFiles, SourceFile
from autograder.submissions.unpacking import SubmittedFile

MAX_LINE_COUNT = 150
"""For each exercise."""
MAX_LINE_LENGTH = 200
_IMPORT = re.compile(r"(import|from)\s")
_DEFINITION = re.compile(r"(def|class)\s|@")


def extract_listings(
    result: StudentResult,
    answers: AnswerFiles,
    files: Sequence[SubmittedFile],
    exercises: Sequence[Exercise],
) -> dict[str, CodeListing]:
    """Return the code of each of `answers` that did not pass in `result`, by exercise id."""
    listings = {}
    for exercise, verdict in zip(exercises, result.exercises, strict=False):
        sources = answers.sources[exercise.id]
        has_conflict = verdict.score is None and len(sources) > 1
        if sources and verdict.status not in ("passed", "not_attempted") and not has_conflict:
            listings[exercise.id] = _extract_listing(exercise, sources[0], files)
    return listings


def find_submitted_path(name: str, source: SourceFile, files: Sequence[SubmittedFile]) -> str:
    """Return the path among `files` of the file that the program of `source` calls `name`."""
    if any(name == (cell.file_name or cell.location) for cell in source.program.cells):
        return source.file.path
    data = source.program.files.get(name)
    return next((file.path for file in files if file.data is data), name)


def _extract_listing(
    exercise: Exercise, source: SourceFile, files: Sequence[SubmittedFile]
) -> CodeListing:
    """Return the slice of `exercise` in `source`, without imports and within the size limits."""
    program = source.program
    cells = {cell.location: cell for cell in program.cells}
    statements = [
        statement
        for statement in program.get_script(exercise).all_statements
        if statement.location in cells or statement.location in program.files
        if exercise.id in statement.bound_names or not _IMPORT.match(statement.source)
    ]

    def rank_statement(statement: Statement) -> tuple[bool, bool]:
        return exercise.id not in statement.bound_names, not _DEFINITION.match(statement.source)

    # Past the limit, the answer is kept first, and then its helper functions.
    positions = [
        (statement.location, statement.line + offset)
        for statement in sorted(statements, key=rank_statement)
        for offset in range(statement.source.rstrip().count("\n") + 1)
    ]
    positions = list(dict.fromkeys(positions))
    blocks = []
    for label in dict.fromkeys(statement.location for statement in statements):
        if numbers := sorted(n for key, n in positions[:MAX_LINE_COUNT] if key == label):
            cell = cells.get(label)
            text = cell.source if cell else decode_text(program.files[label]) or ""
            lines = dict(enumerate(re.split(r"\r\n?|\n", text), start=1))
            path = source.file.path if cell else find_submitted_path(label, source, files)
            shown = [(number, _truncate_line(lines.get(number, ""))) for number in numbers]
            blocks.append(CodeBlock(path, cell.number if cell else None, shown))
    return CodeListing(blocks, max(len(positions) - MAX_LINE_COUNT, 0))


def _truncate_line(line: str) -> str:
    return line[:MAX_LINE_LENGTH] + "…" * (len(line) > MAX_LINE_LENGTH)
