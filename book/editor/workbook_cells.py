"""Read a workbook as cells, with one cell for each exercise's answer and each written answer."""

import json
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from autograder.core.errors import InputError
from autograder.core.i18n import LANGUAGES
from autograder.core.questions import ANSWER_PREFIX, Question
from autograder.parsing.cells import parse_notebook, read_cells
from autograder.parsing.statements import split_statements
from autograder.submissions.written_answers import STRING_ANSWER
from book.editor.handout_directory import DamagedFileError

_SCRIPT_MARKDOWN = re.compile(r"^(# ##? .*(?:\n#.*)*)", re.MULTILINE)
_QUESTION_HEADING = re.compile(r"\s*(## [^`\n]*`(\w+)`)")


@dataclass
class WorkbookCell:
    """A notebook's cell, or the corresponding part of a script."""

    cell_type: str
    source: str
    """As the file has it. In a script, Markdown is a comment."""
    fields: dict[str, Any] = field(default_factory=dict)
    """The cell's `metadata` and `attachments`."""
    markdown: str = ""
    question_id: str = ""
    """Set on a written answer. Its `source` is the answer alone, between `delimiters`."""
    delimiters: tuple[str, str] = ("", "")

    def to_dict(self, index: int) -> dict[str, Any]:
        """Return the cell at `index` in the notebook format, without outputs."""
        cell = {"id": f"cell-{index}", "cell_type": self.cell_type, "metadata": {}} | self.fields
        outputs: dict[str, Any] = {"outputs": [], "execution_count": None}
        return cell | {"source": self.source} | (outputs if self.cell_type == "code" else {})


def read_workbook(name: str, data: bytes) -> tuple[list[WorkbookCell], dict[str, Any] | None]:
    """Return the cells in `data`, the content of the file `name`, and a notebook's metadata."""
    try:
        code_cells = read_cells(name, data)
    except InputError as error:
        raise DamagedFileError(error) from None
    if code_cells and code_cells[0].number is None:
        return list(_split_script(code_cells[0].source)), None
    cells = [
        WorkbookCell(cell_type, source, fields, "" if cell_type == "code" else source)
        for cell in parse_notebook(data)
        for cell_type in [str(cell.get("cell_type"))]
        for source in [re.sub(r"\r\n?", "\n", cell["source"])]
        for fields in [
            {k: cell[k] for k in ("metadata", "attachments") if isinstance(cell.get(k), dict)}
        ]
    ]
    return list(_merge_written_answers(cells)), json.loads(data).get("metadata") or {}


def _find_question_id(cell: WorkbookCell) -> str:
    """Return the id of the written question whose heading starts `cell`, or ""."""
    if not (match := _QUESTION_HEADING.match(cell.markdown)):
        return ""
    headings = [Question(match[2], "", 0).list_workbook_texts(code)[0] for code in LANGUAGES]
    return match[2] if match[1] in headings else ""


def _split_script(script: str) -> Iterator[WorkbookCell]:
    question_id = ""
    for index, part in enumerate(_SCRIPT_MARKDOWN.split(script)):
        if index % 2:
            cell = WorkbookCell("markdown", part, markdown=re.sub(r"(?m)^# ?", "", part))
            question_id = _find_question_id(cell)
            yield cell
            continue
        if match := next((m for m in STRING_ANSWER.finditer(part) if m[1] == question_id), None):
            delimiters = f'{ANSWER_PREFIX}{question_id} = r"""\n', '\n"""'
            yield WorkbookCell("code", match[3].strip(), {}, "", question_id, delimiters)
            part = part[: match.start()] + part[match.end() :]
        if part.strip():
            yield WorkbookCell("code", part.strip("\n"))


def _merge_written_answers(cells: list[WorkbookCell]) -> Iterator[WorkbookCell]:
    """Yield `cells`, with the text after each prompt, up to the next code cell, as one answer."""
    answer, seen_ids = None, {""}
    for cell in cells:
        if (question_id := _find_question_id(cell)) not in seen_ids:
            seen_ids.add(question_id)
            prompt, answer = _split_prompt(cell, question_id)
            yield from (prompt, answer)
        elif answer and cell.cell_type != "code":
            _append_answer(answer, cell.source, cell.fields)
        else:
            answer = None
            yield cell


def _split_prompt(cell: WorkbookCell, question_id: str) -> tuple[WorkbookCell, WorkbookCell]:
    """Return the prompt in `cell`, and an answer with any text that follows the prompt there."""
    texts = [Question(question_id, "", 0).list_workbook_texts(code) for code in LANGUAGES]
    *_paragraphs, instruction, label = next(t for t in texts if t[0] in cell.source)
    prompt, instruction, rest = cell.source.partition(instruction)
    fields = {"metadata": {"linreg": {"answer": question_id}}}
    answer = WorkbookCell("markdown", "", fields, "", question_id, (f"{label}\n\n", ""))
    _append_answer(answer, rest, cell.fields if rest.strip() else {})
    return WorkbookCell("markdown", prompt + instruction, cell.fields, prompt + instruction), answer


def _append_answer(answer: WorkbookCell, text: str, fields: dict[str, Any]) -> None:
    text = text.replace(answer.delimiters[0].strip(), "")
    answer.source = f"{answer.source}\n\n{text.strip()}".strip()
    if attachments := fields.get("attachments"):
        answer.fields.setdefault("attachments", {}).update(attachments)


def split_definitions(cell: WorkbookCell, names: Collection[str]) -> list[WorkbookCell]:
    """Return `cell` in parts that each define only one of `names`."""
    if not (definitions := list_definitions(cell, names)):
        return [cell]
    starts = [line - 1 for (a, _), (b, line) in pairwise(definitions) if a != b]
    lines = cell.source.split("\n")
    parts = ["\n".join(lines[start:end]) for start, end in pairwise([0, *starts, len(lines)])]
    return [WorkbookCell("code", part.strip("\n"), cell.fields) for part in parts]


def list_definitions(cell: WorkbookCell, names: Collection[str]) -> list[tuple[str, int]]:
    """Return the name and line of each `def` or `class` in `cell` that binds one of `names`."""
    is_code = cell.cell_type == "code" and not cell.question_id
    return [
        (name, statement.line)
        for statement in split_statements(cell.source if is_code else "")
        if statement.kind in ("definition", "invalid")
        for name in statement.bound_names
        if name in names
    ]
