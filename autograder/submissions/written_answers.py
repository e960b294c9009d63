"""Find the answers to written questions in a student's notebooks and scripts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from autograder.core.decoding import decode_text
from autograder.core.gradebook import StudentRecord
from autograder.core.i18n import LANGUAGES, _
from autograder.core.questions import ANSWER_PREFIX, Question
from autograder.parsing.cells import parse_notebook
from autograder.submissions.filenames import normalize_code_filename
from autograder.submissions.unpacking import SubmittedFile, UnpackedSubmission

MAX_ANSWER_CHARACTERS = 20_000
STRING_ANSWER = re.compile(
    rf"""^{ANSWER_PREFIX}(\w+)[^=\n]{{0,40}}=[\s(]{{0,40}}[rRfF]{{0,2}}("{{3}}|'{{3}}|"|')(.*?)(?<!\\)\2""",
    re.M | re.S,
)
# A question's heading, or the label of its answer, in any language.
_MARKER = re.compile(r"^(?=(?:#+ |\*\*)[^`\n]{0,40}`(\w+)`)", re.MULTILINE)
_EXERCISE_CELL = re.compile(r"^(def |class |check\(|import numpy|from autograder|★)", re.MULTILINE)


def add_written_answers(
    record: StudentRecord, submission: UnpackedSubmission, questions: Collection[Question]
) -> StudentRecord:
    """Return `record` with the answers in `submission`. Differing versions are all kept."""
    versions: dict[str, dict[str, str]] = defaultdict(dict)
    by_id = {question.id: question for question in questions}
    for file in submission.files if questions else ():
        for question_id, text in _find_answers(file, by_id):
            if text := _remove_workbook_texts(text, by_id[question_id]):
                versions[question_id].setdefault(text, file.path)
    answers = {key: _join_versions(texts) for key, texts in versions.items()}
    paths = {path for texts in versions.values() for path in texts.values()}
    dispositions = [
        replace(d, use="graded", note=_("Holds a written answer."))
        if d.use == "ignored" and d.path in paths
        else d
        for d in record.dispositions
    ]
    return replace(record, written_answers=answers, dispositions=dispositions)


def _remove_workbook_texts(text: str, question: Question) -> str:
    """Return `text` without the paragraphs that the workbook gave for `question`."""
    for language in LANGUAGES:
        for paragraph in question.list_workbook_texts(language):
            text = re.sub(rf"^{re.escape(paragraph)}(?=\W|$)", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def _join_versions(texts: Collection[str]) -> str:
    text = "\n\n---\n\n".join(texts)
    if len(text) <= MAX_ANSWER_CHARACTERS:
        return text
    return f"{text[:MAX_ANSWER_CHARACTERS]}\n\n{_('[Cut here. The file has the rest.]')}"


def _find_answers(file: SubmittedFile, ids: Collection[str]) -> Iterator[tuple[str, str]]:
    if not (name := normalize_code_filename(file.location.name)):
        return
    code = ""
    if name.lower().endswith(".py"):
        code = decode_text(file.data) or ""
    else:
        with suppress(Exception):  # Grading reports a damaged notebook.
            cells = parse_notebook(file.data)
            code = "\n".join(cell["source"] for cell in cells if cell["cell_type"] == "code")
            yield from _find_cell_answers(cells, ids)
    if ANSWER_PREFIX in code:
        matches = STRING_ANSWER.finditer(code.replace("\r\n", "\n"))
        yield from ((match[1], match[3]) for match in matches if match[1] in ids)


def _find_cell_answers(cells: list[Any], ids: Collection[str]) -> Iterator[tuple[str, str]]:
    """Yield the text of `cells` from each question's first cell up to another, or to an exercise.

    Students answer in the prompt's cell, and merge, split, copy and retype cells.
    """
    parts: dict[str, list[str]] = defaultdict(list)
    current_id, seen_markers = "", set()
    for cell in cells:
        source, is_code = cell["source"], cell["cell_type"] == "code"
        # A copied cell keeps its metadata, so only the first with it counts.
        markers = [m for m in cell.get("metadata", {}).get("linreg", {}).items() if m[1] in ids]
        if markers and markers[0] not in seen_markers:
            seen_markers.add(markers[0])
            current_id = markers[0][1]
        elif not markers and _EXERCISE_CELL.search(source):
            current_id = ""
        first, *rest = [source] if is_code else _MARKER.split(source)
        for name, text in zip(["", *rest[::2]], [first, *rest[1::2]], strict=True):
            current_id = name if name in ids else current_id
            if current_id and text.strip():
                parts[current_id].append(f"````python\n{text}\n````" if is_code else text)
    yield from ((key, "\n\n".join(texts)) for key, texts in parts.items())
