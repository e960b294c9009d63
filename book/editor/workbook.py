"""A handout's workbook as the blocks that the page shows: text, code, exercises and questions."""

import ast
import html
import re
from pathlib import PurePosixPath
from typing import Any

from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.diagnosis.packages import format_libraries
from autograder.handouts.checks_files import find_assigned_ids, find_checks_name
from autograder.handouts.workbooks import list_hints
from autograder.parsing.cells import SETUP_FUNCTION, Cell
from autograder.parsing.program import Program
from autograder.parsing.statements import split_statements
from autograder.parsing.stub_source import build_stub, format_stub
from autograder.parsing.stubs import is_unedited_stub
from autograder.reports.written_text import render_written_text
from book.editor.handout_directory import HandoutDirectory
from book.editor.workbook_cells import (
    WorkbookCell,
    list_definitions,
    read_workbook,
    split_definitions,
)

type Block = dict[str, Any]

_CHECK_CALL = re.compile(r"\s*check\((\w+)\)\s*")
# The page has buttons in place of these cells.
_HIDDEN_CODE = re.compile(
    rf"""(#.*\n)?def {SETUP_FUNCTION}\(\):(\n+[ \t].*)+\s+{SETUP_FUNCTION}\(\)"""
    rf"""|from autograder import check(, set_language\s+set_language\("\w+"\))?"""
    rf"|{_CHECK_CALL.pattern}|"
)
_HINT = re.compile(r"<details><summary>(.*?)</summary>(.*?)</details>", re.DOTALL)
_STATEMENT = re.compile(r"\s*## (.*)\n\n(.*)((?s:.*))")
_ORIGINAL_NAME = re.compile(r"`linreg\s+check\s+([\w.]+?)\.(?:ipynb|py)`")


def render_markdown(markdown: str) -> str:
    """Return `markdown` as HTML, with its own HTML as text. The page typesets its formulas."""
    return render_written_text(markdown, _escape_formula)


def _escape_formula(tex: str, options: dict[str, Any]) -> str:
    return html.escape(tex)


class Workbook:
    """The file `name`, whose content is `data` and whose checks are in `directory`."""

    def __init__(self, name: str, data: bytes, directory: HandoutDirectory) -> None:
        self._cells, self._metadata = read_workbook(name, data)
        sources = [cell.source for cell in self._cells if cell.cell_type == "code"]
        self._checks_name = find_checks_name(sources)
        available = directory.get_grader(self._checks_name).exercises
        self._exercises = self._select_exercises(available, find_assigned_ids(sources))
        self._cells = [p for cell in self._cells for p in split_definitions(cell, self._exercises)]
        introduction = self._cells[0].markdown if self._cells else ""
        # A browser numbers a second download, and a zip may have lost the encoding of a name.
        match = _ORIGINAL_NAME.search(introduction)
        stem = match[1] if match else PurePosixPath(name).stem
        self.name = f"{stem}.{'py' if self._metadata is None else 'ipynb'}"
        heading = re.match(r"# (.+)", introduction)
        self.title = heading[1] if heading else self.name
        self._blocks = self._build_blocks()
        tasks = [block for block in self._blocks if block["kind"] in ("exercise", "question")]
        self.task_names = [block["key"] for block in tasks]
        self.has_answers = any("code" in block for block in tasks)

    def get_identity(self) -> object:
        """Return a value that is the same before and after the student answers on the page.

        A corrected statement of an exercise keeps it. Nothing but a prompt identifies a question.
        """
        texts = [
            block["stub"] if block["kind"] == "code" else block["html"]
            for block in self._blocks
            if block["kind"] in ("code", "question")
        ]
        return self.name, self.title, self.task_names, texts

    def to_dict(self) -> dict[str, Any]:
        """Return the blocks, and the cells into which the page writes each block's text."""
        return {
            "name": self.name,
            "title": self.title,
            "checksName": self._checks_name,
            "metadata": self._metadata,
            "cells": [cell.to_dict(index) for index, cell in enumerate(self._cells)],
            "blocks": self._blocks,
        }

    def _select_exercises(
        self, available: list[Exercise], assigned: str | None
    ) -> dict[str, Exercise]:
        """Return those of `available` that the cells define or check, and that are `assigned`.

        Without `assigned`, the last chapter counts: answers of earlier ones may be copied in.
        """
        ids = {exercise.id for exercise in available}
        present = {name for cell in self._cells for name, _line in list_definitions(cell, ids)}
        present |= {match[1] for c in self._cells if (match := _CHECK_CALL.fullmatch(c.source))}
        found = [exercise for exercise in available if exercise.id in present]
        if assigned:
            return {e.id: e for e in found if e.id in assigned.split(",")}
        return {e.id: e for e in found if e.chapter == found[-1].chapter}

    def _find_answer_cell(self, exercise: Exercise) -> WorkbookCell:
        """Return the cell whose definition of `exercise` counts, or else insert one for it."""
        cells = [cell for cell in self._cells if list_definitions(cell, [exercise.id])]
        answers = [cell for cell in cells if Program([Cell("", cell.source)]).has_answer(exercise)]
        if cells:
            return (answers or cells)[-1]
        call = f"check({exercise.id})"
        index = next(i for i, cell in enumerate(self._cells) if cell.source.strip() == call)
        if Program([Cell("", self._cells[index - 1].source)]).has_attempt(exercise):
            return self._cells[index - 1]  # Such as `cost = lambda ...`, or a misspelled name.
        self._cells.insert(index, WorkbookCell("code", _restore_stub(exercise, "")))
        return self._cells[index]

    def _build_blocks(self) -> list[Block]:
        exercises = {id(self._find_answer_cell(e)): e for e in self._exercises.values()}
        blocks: list[Block] = []
        code_count = 0
        for index, cell in enumerate(self._cells):
            if (exercise := exercises.get(id(cell))) or cell.question_id:
                statement = self._cells[index - 1].markdown if index else ""
                if match := _STATEMENT.fullmatch(statement):
                    blocks.pop()
                name = exercise.id if exercise else cell.question_id
                block = _describe_task(name, *(match.groups() if match else (f"`{name}`", "", "")))
                block |= (
                    _describe_exercise(exercise, cell) if exercise else _describe_question(cell)
                )
                blocks.append(block | {"index": index, "key": f"{block['kind']}:{name}"})
            elif cell.cell_type != "code":
                text = cell.markdown if index else cell.markdown.removeprefix(f"# {self.title}")
                blocks.append({"kind": "text", "html": render_markdown(text)})
            elif not _HIDDEN_CODE.fullmatch(cell.source.strip()):
                code_count += 1
                name = _("Cell {number}").format(number=code_count)
                block = {"kind": "code", "name": name, "stub": cell.source}
                blocks.append(block | {"index": index, "key": f"code:{code_count}"})
        return blocks


def _describe_task(name: str, title: str, label: str, statement: str) -> Block:
    return {
        "name": name,
        "titleHtml": render_markdown(f"### {title}"),
        "label": label,
        "html": render_markdown(_HINT.sub("", statement)),
        "hints": [(summary, render_markdown(text)) for summary, text in _HINT.findall(statement)],
    }


def _describe_question(cell: WorkbookCell) -> Block:
    answer = {"code": cell.source} if cell.source else {}
    return {"kind": "question", "stub": "", "delimiters": cell.delimiters, **answer}


def _describe_exercise(exercise: Exercise, cell: WorkbookCell) -> Block:
    block: Block = {"kind": "exercise", "stub": cell.source, "needs": format_libraries(exercise)}
    statements = split_statements(cell.source)
    if len(statements) != 1 or not is_unedited_stub(statements[0].tree, exercise.starter):
        block |= {"stub": _restore_stub(exercise, cell.source), "code": cell.source}
    if not exercise.is_private:  # A workbook leaves the course's hints to the site.
        block["hints"] = [(label, render_markdown(text)) for label, text in list_hints(exercise)]
    return block


def _restore_stub(exercise: Exercise, source: str) -> str:
    """Return the stub of `exercise`. A private one's signature survives only in `source`."""
    if not exercise.is_private:
        return build_stub(exercise)
    header = f"def {exercise.id}({', '.join(exercise.example.arguments)}): ..."
    trees = [statement.tree for statement in (*split_statements(source), *split_statements(header))]
    definitions = (tree for tree in trees if isinstance(tree, ast.FunctionDef | ast.ClassDef))
    return format_stub(next(d for d in definitions if d.name == exercise.id), exercise.starter)
