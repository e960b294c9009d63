"""Write a workbook for each chapter: statements, stubs and data, and no answers."""

import textwrap
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.core.exercise import Exercise, translate_block
from autograder.core.formatting import format_value
from autograder.core.i18n import _, get_language
from autograder.core.questions import ANSWER_PREFIX, Question
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.observer import observe_case
from autograder.exercises.catalogue import load_chapters, load_course
from autograder.handouts.checks_files import ASSIGNED_EXERCISES_PREFIX, CHECKS_VARIABLE
from autograder.handouts.setup_cell import build_setup_cell
from autograder.parsing.data_files import read_course_data
from autograder.parsing.private_module import PrivateModule, find_global_reads
from autograder.parsing.solution_source import build_preamble
from autograder.parsing.stub_source import build_stub

WorkbookFormat = Literal["ipynb", "py"]
_NUMPY_IMPORT = "import numpy as np"
_COMMENT_WIDTH = 96


class _Block(NamedTuple):
    kind: Literal["markdown", "code", "notebook-only"]
    text: str
    metadata: dict[str, str] | None = None


def get_workbook_name(chapter: int, suffix: WorkbookFormat = "ipynb") -> str:
    """Return the file name for `chapter` and `suffix`, such as "03_cost.ipynb"."""
    return f"{load_chapters()[chapter].__name__.rpartition('.ch')[2]}.{suffix}"


def write_workbooks(
    directory: Path,
    exercises: Sequence[Exercise],
    suffix: WorkbookFormat = "ipynb",
    questions: Sequence[Question] = (),
    package_url: str = "",
) -> dict[Path, bool]:
    """Write to `directory` the course's data, and workbooks for the course's `exercises`.

    The last workbook ends with `questions`. Return each path, and whether it was written.
    An existing file is kept. A notebook that lacks the package downloads it from `package_url`.
    """
    blocks: dict[str, list[_Block]] = {}
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        name = get_workbook_name(chapter, suffix)
        selected = [exercise for exercise in exercises if exercise.chapter == chapter]
        blocks[name] = _build_chapter_blocks(name, selected)
        blocks[name].insert(1, _Block("notebook-only", build_setup_cell(selected, package_url)))
    if questions:
        name = next(reversed(blocks), f"questions.{suffix}")
        blocks.setdefault(name, []).extend(_generate_question_blocks(questions, suffix))
    files = {name: _render_blocks(name, blocks[name]) for name in blocks} | read_course_data()
    return {directory / name: _create_file(directory / name, data) for name, data in files.items()}


def _create_file(path: Path, data: bytes) -> bool:
    """Write `data` to `path` unless it exists. Return whether it was written."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with suppress(FileExistsError), path.open("xb") as file:
        file.write(data)
        return True
    return False


def format_example(exercise: Exercise) -> str:
    """Return a sentence on the example of `exercise`, or "" if its result is not simple data."""
    if exercise.needs or exercise.has_custom_probe:
        return ""
    arguments = exercise.example.arguments
    value = observe_case(exercise.observe, exercise.answer, arguments, Namespace({})).value
    results = f"`{format_value(value)}`"
    if isinstance(value, list) and len(value) == len(exercise.returns):
        results = _format_assignments(dict(zip(exercise.returns, value, strict=True)))
    message = _("For example, {given} gives {results}.")
    return message.format(given=_format_assignments(arguments), results=results)


def list_hints(exercise: Exercise) -> list[tuple[str, str]]:
    """Return the translated label and text of each hint of `exercise`."""
    label = _("Hint {number} of {count}")
    return [
        (label.format(number=number, count=len(exercise.hints)), translate_block(hint))
        for number, hint in enumerate(exercise.hints, start=1)
    ]


def _format_assignments(values: dict[str, object]) -> str:
    return ", ".join(f"`{name} = {format_value(value)}`" for name, value in values.items())


def render_private_workbook(
    name: str, title: str, checks_name: str, exercises: Sequence[Exercise]
) -> bytes:
    """Return the workbook file `name` for private `exercises`, whose checks are `checks_name`."""
    imports = set()  # Those of the stubs only, since an answer's imports would reveal it.
    for exercise in exercises:
        module, stub = PrivateModule(type(exercise)), build_stub(exercise)
        for global_name in find_global_reads(stub):
            imports.update(module.get_imports(global_name, stub))
    preamble = "\n".join([_NUMPY_IMPORT, *sorted(imports - {_NUMPY_IMPORT})])
    preamble += f'\n\n{CHECKS_VARIABLE} = "{checks_name}"'
    return _render_blocks(
        name, _build_blocks(name, title or _("More exercises"), preamble, exercises)
    )


def _build_chapter_blocks(name: str, exercises: Sequence[Exercise]) -> list[_Block]:
    chapter = exercises[0].chapter
    topic = _(load_chapters()[chapter].TITLE)
    title = _("Chapter {number}: {title}").format(number=chapter, title=topic)
    preamble = build_preamble(exercises)
    if len(exercises) < sum(exercise.chapter == chapter for exercise in load_course()):
        preamble = f"{ASSIGNED_EXERCISES_PREFIX}{','.join(e.id for e in exercises)}\n{preamble}"
    return _build_blocks(name, title, preamble, exercises)


def _build_blocks(
    name: str, title: str, preamble: str, exercises: Sequence[Exercise]
) -> list[_Block]:
    instructions = _(
        "Write each answer in place of its stub, and keep its name and parameters. "
        "Arguments arrive as NumPy arrays of floats unless the statement says otherwise; "
        "leave them unchanged. An answer may call those of earlier exercises: where yours "
        "is missing or wrong, the check uses the reference implementation, if it has "
        "one. To run such an answer yourself, copy the earlier one into this file. The "
        "course's data is in `data/`. To check the whole file, run `linreg check {name}`."
    ).format(name=name)
    is_notebook = name.endswith(".ipynb")
    setup = "from autograder import check"
    if get_language() != "en":
        setup += f', set_language\n\nset_language("{get_language()}")'
    blocks = [
        _Block("markdown", f"# {title}\n\n{instructions}"),
        _Block("code", preamble),
        _Block("notebook-only", setup),
    ]
    for exercise in exercises:
        paragraphs = filter(None, _generate_paragraphs(exercise, is_notebook))
        blocks += [
            _Block("markdown", "\n\n".join(paragraphs)),
            _Block("code", build_stub(exercise)),
            _Block("notebook-only", f"check({exercise.id})"),
        ]
    return blocks


def _generate_question_blocks(
    questions: Sequence[Question], suffix: WorkbookFormat
) -> Iterator[_Block]:
    """Yield each of `questions` without its rubric, and an empty answer to it."""
    for question in questions:
        *paragraphs, label = question.list_workbook_texts(get_language())
        yield _Block("markdown", "\n\n".join(paragraphs), {"question": question.id})
        if suffix == "py":
            yield _Block("code", f'{ANSWER_PREFIX}{question.id} = r"""\n\n"""')
        else:
            yield _Block("markdown", f"{label}\n\n", {"answer": question.id})


def _render_blocks(name: str, blocks: list[_Block]) -> bytes:
    return (
        _render_notebook(blocks) if name.endswith(".ipynb") else _render_script(blocks)
    ).encode()


def _generate_paragraphs(exercise: Exercise, is_notebook: bool) -> Iterator[str]:
    """Yield the Markdown that introduces `exercise`. Hints are collapsed if `is_notebook`."""
    labels = ["★" * exercise.level, _("{points:g} points").format(points=exercise.points)]
    if exercise.section:
        labels.append(_("section {section}").format(section=exercise.section))
    yield from (f"## {_(exercise.title)}", " · ".join(labels))
    yield from (translate_block(exercise.statement), format_example(exercise))
    for label, hint in list_hints(exercise) if exercise.is_private else ():  # Or the site has them.
        if is_notebook:
            yield f"<details><summary>{label}</summary>\n\n{hint}\n\n</details>"
        else:
            yield f"{label}\n{hint}"


def _render_notebook(blocks: list[_Block]) -> str:
    from nbformat import v4, writes

    cells = [
        v4.new_markdown_cell(text) if kind == "markdown" else v4.new_code_cell(text)
        for kind, text, _metadata in blocks
    ]
    for index, (cell, block) in enumerate(zip(cells, blocks, strict=True)):
        cell.id = f"cell-{index}"
        if block.metadata:
            cell.metadata.linreg = block.metadata
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    return str(writes(v4.new_notebook(cells=cells, metadata={"kernelspec": kernel}))) + "\n"


def _render_script(blocks: list[_Block]) -> str:
    return "\n\n".join(
        _format_comment(text) if kind == "markdown" else text + "\n"
        for kind, text, _metadata in blocks
        if kind != "notebook-only"
    )


def _format_comment(text: str) -> str:
    paragraphs = (textwrap.wrap(line, _COMMENT_WIDTH) or [""] for line in text.splitlines())
    return "\n".join(f"# {line}".rstrip() for lines in paragraphs for line in lines)
