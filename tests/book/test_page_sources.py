"""Rules for the source of every page."""

import re
from collections import Counter

import nbformat
import pytest

from autograder.exercises.catalogue import load_chapters, load_course
from book.extensions import pages, prose, quiz
from book.tools.translation_checks import walk_tokens

NOTEBOOKS = [name for name in pages.list_pages() if pages.get_source_path(name).suffix == ".ipynb"]
DECIMAL = r"(?<![\w.])\d+\.\d+(?:e[-+]?\d+)?(?!\d|th)"

ALLOWED_DECIMALS = {
    "04_descent": ["2.70"],  # (1.72² + 3.52² + 0.92²) / 6
    "07_measuring": ["97.5"],  # The upper percentile of a 95% interval.
    "11_pytorch_by_hand": ["5.5", "6.5"],  # (2 + 9) / 2 and (4 + 9) / 2
    "12_pytorch_api": ["1.5"],  # 3 / 2
}
"""Decimals that the prose derives or quotes."""


def list_cells(name, cell_type):
    return [
        cell
        for cell in nbformat.read(pages.get_source_path(name), 4).cells
        if cell.cell_type == cell_type
    ]


def find_directive_uses(directive):
    """Yield the page, section number, argument and body of each use of `directive`."""
    for name in NOTEBOOKS:
        section = 0
        for cell in list_cells(name, "markdown"):
            opening_tokens = (
                token for token in prose.MARKDOWN_PARSER.parse(cell.source) if token.nesting == 1
            )
            section += sum(token.tag == "h2" for token in opening_tokens)
            for directive_name, argument, body, _lines in prose.find_directives(cell.source):
                if directive_name == directive:
                    yield name, section, argument, body


def test_the_contents_list_every_page():
    files = [*pages.BOOK_DIRECTORY.glob("*.ipynb"), *pages.BOOK_DIRECTORY.glob("*.md")]
    assert sorted(file.stem for file in files) == sorted(pages.list_pages())


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook_was_executed_in_order_without_errors(name):
    code = list_cells(name, "code")
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert outputs
    assert [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"] == []


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_each_figure_has_its_own_alt_text(name):
    for cell in list_cells(name, "code"):
        figures = sum("image/png" in output.get("data", {}) for output in cell.outputs)
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        assert figures == (len(alt) > 20), cell.source


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_plotting_code_is_folded_unless_it_is_the_lesson(name):
    for cell in list_cells(name, "code"):
        if any("image/png" in output.get("data", {}) for output in cell.outputs):
            assert {"hide-input", "plotting-lesson"} & set(cell.metadata.get("tags", [])), (
                cell.source
            )


def test_each_chapter_shows_implementations_and_only_after_their_exercises():
    directives = [
        directive[:2]
        for name in NOTEBOOKS
        for cell in list_cells(name, "markdown")
        for directive in prose.find_directives(cell.source)
    ]
    shown = [e for e in load_course() if ("implementation", e.id) in directives]
    assert {exercise.chapter for exercise in shown} == set(load_chapters())
    assert {"cost", "gradient_descent", "ridge"} <= {exercise.id for exercise in shown}
    for exercise in shown:
        index = directives.index(("implementation", exercise.id))
        assert ("exercise", exercise.id) in directives[:index]


def test_each_chapter_has_the_title_of_its_exercises():
    for number, module in load_chapters().items():
        assert (
            prose.list_segments(pages.get_chapter_page(number))[0].splitlines()[0]
            == f"# {module.TITLE}"
        )


def test_each_exercise_appears_once_in_order_and_no_earlier_than_its_section():
    uses = list(find_directive_uses("exercise"))
    assert [name for _page, _section, name, _body in uses] == [e.id for e in load_course()]
    for (page, section, _name, _body), exercise in zip(uses, load_course(), strict=True):
        assert page == pages.get_chapter_page(exercise.chapter), exercise.id
        assert 1 <= int(exercise.section.partition(".")[2]) <= section, exercise.id


def test_there_are_enough_quizzes_each_well_formed_and_named_once():
    quizzes = list(find_directive_uses("quiz"))
    assert len(quizzes) >= 56
    assert max(Counter(name for _page, _section, name, _body in quizzes).values()) == 1
    correct_index_counts = Counter()
    for _page, _section, name, body in quizzes:
        options = quiz.parse_quiz(body)[1]
        assert len({option.text for option in options}) == len(options) >= 3, name
        correct_index_counts[[option.is_correct for option in options].index(True)] += 1
    assert max(correct_index_counts.values()) < len(quizzes) / 2


def find_unsupported_decimals(text, cell_text):
    """Return the decimals in `text` that round no number in `cell_text`, a formula or a table."""
    prose_decimals, sources = [], [cell_text]
    text = re.sub(
        r"(?i)\b(sections?|python|version) \d+\.\d+((,| and| to| or) \d+\.\d+)*", "", text
    )
    in_table = False
    for token in walk_tokens(text):
        in_table = token.type == "table_open" or (in_table and token.type != "table_close")
        if token.type.startswith("math") or in_table:
            sources.append(token.content)
        elif token.type == "text":
            prose_decimals += re.findall(DECIMAL, token.content)
    source_numbers = [
        float(number) for number in re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?", " ".join(sources))
    ]
    source_numbers += [100 * number for number in source_numbers]

    def is_supported(decimal):
        digits = len(decimal.partition(".")[2])
        return any(abs(float(decimal) - number) <= 0.501 * 10**-digits for number in source_numbers)

    return sorted({decimal for decimal in prose_decimals if not is_supported(decimal)})


def test_unsupported_decimal_is_detected():
    text = "In section 3.2 the cost is 4.48, or 12.5% of it, not 4.49. So $1/4 = 0.25$ is 0.25."
    assert find_unsupported_decimals(text, "4.483388 0.125") == ["4.49"]


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_prose_decimals_come_from_a_cell_formula_or_table(name):
    cell_text = [
        text
        for cell in list_cells(name, "code")
        for output in [{"text": cell.source}, *cell.outputs]
        for text in (output.get("text", ""), output.get("data", {}).get("text/plain", ""))
    ]
    # Quizzes and interactive figures have their own numbers, which have their own tests.
    text = [
        c.source for c in list_cells(name, "markdown") if not re.match(r"`+\{(quiz|play)", c.source)
    ]
    cell_text += ALLOWED_DECIMALS.get(name, [])
    assert find_unsupported_decimals("\n\n".join(text), " ".join(cell_text)) == []


def test_the_example_on_the_reference_page_runs():
    text = pages.get_source_path("reference").read_text("utf-8")
    namespace = {}
    exec(next(token.content for token in walk_tokens(text) if token.info == "python"), namespace)
    assert namespace["theta"].shape == (2,)
