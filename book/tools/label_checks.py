"""Check that a page's code cells, printed labels and figures are translated."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from book.extensions import pages
from book.extensions.code_translation import find_texts
from book.extensions.translated_cells import read_code_cells, read_labels, read_translated_cells

_WORD = re.compile(r"[A-Za-z]{2,}")
_FORMULA = re.compile(r"\$[^$]*\$")
_FIELD_FORMULA_OR_ESCAPE = re.compile(rf"\{{[^{{}}]*\}}|{_FORMULA.pattern}|\\[nt]")


def list_label_problems(language: str, page: str) -> list[str]:
    """Return a line for each text of the code cells of `page` that is untranslated or unused."""
    english_cells = read_code_cells(pages.get_source_path(page))
    cells = read_translated_cells(language, page)
    if english_cells and not cells:
        problems = [f"its outputs are out of date: run book.tools.execute on book/{page}.ipynb"]
    else:
        problems = list(_find_problems(english_cells, cells, read_labels(language, page)))
    return [f"{language}/{page}.toml: {problem}" for problem in problems]


def _find_problems(
    english_cells: list[Any], cells: list[Any], labels: dict[str, str]
) -> Iterator[str]:
    printed_text, figure_text = _read_output_texts(cells)
    output_text = f"{printed_text}\n{figure_text}"
    texts = [
        (cell.source[span], is_comment)
        for cell in english_cells
        for span, is_comment in find_texts(cell.source)
    ]
    missing_texts = dict.fromkeys(
        text
        for text, is_comment in texts
        if text not in labels and (_WORD.search(text) if is_comment else _occurs(text, output_text))
    )
    yield from (f"no entry for {text!r}" for text in missing_texts)

    known_words = set(_WORD.findall(" ".join([*labels.values(), *missing_texts])))
    for label in dict.fromkeys(figure_text.splitlines()):
        if not known_words.issuperset(_WORD.findall(_FORMULA.sub("", label))):
            yield f"no entry for the figure's label {label!r}"

    for text, translation in labels.items():
        if text not in dict(texts) and translation not in output_text:
            yield f"{text!r} is unused"

    for output in (output for cell in cells for output in cell.outputs):
        if output.get("name") == "stderr":
            yield f"a cell warns: {output.text[:200]}"

    expected, actual = (
        Counter(re.findall(r"\d+\.\d{1,6}", text))
        for text in (_read_output_texts(english_cells)[0], printed_text)
    )
    if expected != actual:
        yield f"the printed numbers differ from the English in {', '.join(expected ^ actual)}"


def _occurs(literal: str, output_text: str) -> bool:
    """Return whether `literal` has words outside its fields, and all occur in `output_text`."""
    parts = [part.strip() for part in _FIELD_FORMULA_OR_ESCAPE.split(literal) if _WORD.search(part)]
    patterns = (rf"(?<![A-Za-z]){re.escape(part)}(?![A-Za-z])" for part in parts)
    return bool(parts) and all(re.search(pattern, output_text) for pattern in patterns)


def _read_output_texts(cells: list[Any]) -> tuple[str, str]:
    """Return the text that `cells` print, and the text that describes their figures."""
    printed_texts: list[str] = []
    figure_texts: list[str] = []
    for output in (output for cell in cells for output in cell.outputs):
        data = output.get("data", {})
        texts = figure_texts if "image/png" in data else printed_texts
        texts.append(output.get("text") or data.get("text/plain", ""))
    return "\n".join(printed_texts), "\n".join(figure_texts)
