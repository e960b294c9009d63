"""Extract the part of a submission that is compared: each answer's code and wrong results."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from autograder.core.checksums import compute_digest
from autograder.core.decoding import decode_text
from autograder.core.exercise import Exercise
from autograder.core.verdict import Verdict
from autograder.exercises.catalogue import load_course
from autograder.parsing.program import Program

MAX_ANSWER_CHARACTERS = 20_000
_DEFINITION = re.compile(r"(def|class)\s|@")


class Answer(NamedTuple):
    """One student's code for an exercise, or prose for a written question."""

    text: str
    wrong_results: str = ""
    """The lines of feedback that quote its results, if no declared mistake explains them."""

    @property
    def digest(self) -> str:
        """A digest of both fields."""
        return compute_digest(ascii(tuple(self)).encode())[:24]


def extract_answer(
    exercise: Exercise, program: Program, verdict: Verdict, assigned: Sequence[Exercise]
) -> Answer:
    """Return the answer to `exercise` in `program`, without answers to others of `assigned`."""
    definitions, size = [], 0
    for text in _extract_definitions(exercise, program, {e.id for e in assigned}):
        if (size := size + len(text)) <= MAX_ANSWER_CHARACTERS:
            definitions.append(text)
    return Answer("\n\n".join(definitions), _extract_wrong_results(exercise, verdict))


def _extract_definitions(exercise: Exercise, program: Program, ids: set[str]) -> Iterator[str]:
    """Yield the answer and its helpers, each with the comments above it and on its last line."""
    # A workbook tells students to copy in an earlier answer that they call.
    other_ids = (ids | _list_course_ids()) - {exercise.id}
    cells = {cell.location: cell.source for cell in program.cells}
    for statement in program.get_script(exercise).all_statements:
        if exercise.id in statement.bound_names or (
            _DEFINITION.match(statement.source) and other_ids.isdisjoint(statement.bound_names)
        ):
            location = statement.location
            text = cells.get(location) or decode_text(program.files.get(location, b"")) or ""
            lines = re.split(r"\r\n?|\n", text.replace("\N{NO-BREAK SPACE}", " "))
            start = statement.line - 1
            end = start + statement.source.rstrip().count("\n") + 1
            if not "\n".join(lines[start:end]).startswith(statement.source.rstrip()):
                # It was dedented, or a magic in it was rewritten.
                yield re.sub(r"\r\n?", "\n", statement.source)
                continue
            while start and lines[start - 1].startswith("#"):
                start -= 1
            yield "\n".join(lines[start:end])


@cache
def _list_course_ids() -> frozenset[str]:
    return frozenset(exercise.id for exercise in load_course())


def _extract_wrong_results(exercise: Exercise, verdict: Verdict) -> str:
    """A declared mistake is a familiar one, which students make independently."""
    if verdict.status != "failed" or any(m.id in verdict.mistakes for m in exercise.mistakes):
        return ""
    return "\n".join(re.findall(r"^  (.*\d.*)", verdict.message, re.MULTILINE))
