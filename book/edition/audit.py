"""Find the withheld answers that a lesson, another solution or a helper also spells out."""

import ast
from collections.abc import Iterator
from pathlib import Path

import nbformat

from autograder.core.exercise import Exercise
from autograder.exercises.catalogue import load_course
from autograder.parsing.solution_source import get_solution_source
from book.edition.student_package import build_replacement_files
from book.edition.wheel import list_wheel_sources
from book.extensions import pages, prose

_MIN_EXPRESSION_LENGTH = 16


def find_quoted_answers(withheld_ids: frozenset[str]) -> Iterator[tuple[str, str, list[Path]]]:
    """Yield each of `withheld_ids`, an expression it returns, and the published files with it."""
    replacements = build_replacement_files(withheld_ids)
    texts = {
        path: (replacements.get(path) or path.read_bytes()).decode()
        for path in list_wheel_sources()
        if path.suffix == ".py"
    }
    texts |= {
        path: _read_page(path, withheld_ids)
        for path in map(pages.get_source_path, pages.list_pages())
    }
    texts = {path: _remove_whitespace(text) for path, text in texts.items()}
    for exercise in (exercise for exercise in load_course() if exercise.id in withheld_ids):
        for expression in _list_returned_expressions(exercise):
            if paths := [p for p, text in texts.items() if _remove_whitespace(expression) in text]:
                yield exercise.id, expression, paths


def _read_page(path: Path, withheld_ids: frozenset[str]) -> str:
    """Return the text at `path`, without the `{feedback}` listings that the edition omits."""
    if path.suffix == ".ipynb":
        text = "\n\n".join(cell.source for cell in nbformat.read(path, 4).cells)
    else:
        text = path.read_text("utf-8")
    for name, argument, body, _lines in prose.find_directives(text):
        if name == "feedback" and argument in withheld_ids:
            text = text.replace(body, "")
    return text


def _list_returned_expressions(exercise: Exercise) -> Iterator[str]:
    """Yield each computation that the reference of `exercise` returns, unless its stub has it."""
    source = get_solution_source(exercise)
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Return(
                ast.Call(ast.Name("float"), [value]) | (ast.Call() | ast.BinOp() as value)
            ):
                expression = ast.get_source_segment(source, value) or ""
                if len(expression) >= _MIN_EXPRESSION_LENGTH and expression not in exercise.starter:
                    yield expression


def _remove_whitespace(text: str) -> str:
    return "".join(text.split())
