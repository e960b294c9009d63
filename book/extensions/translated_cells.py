"""A page's code cells in another language: the same code, with translated strings and comments.

`book/<language>/<page>.toml` maps each text to its translation. The build runs no code, so
`book.tools.execute` stores the outputs in `book/<language>/executed/<page>.ipynb`.
"""

import json
import tomllib
from pathlib import Path
from typing import Any

import nbformat

from book.extensions import pages
from book.extensions.code_translation import replace_texts

FONTS = {"zh": ["Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC"]}
"""Fonts of Linux, Windows and macOS, for each language that Matplotlib's own font lacks."""

_FONT_SETUP = """\
import matplotlib

matplotlib.rcParams["font.sans-serif"][:0] = {fonts}
matplotlib.rcParams["font.family"] = ["sans-serif", "DejaVu Sans"]

"""


def get_labels_path(language: str, page: str) -> Path:
    """Return the file that translates the strings and comments of `page` into `language`."""
    return pages.BOOK_DIRECTORY / language / f"{page}.toml"


def get_executed_path(language: str, page: str) -> Path:
    """Return the notebook with the outputs of `page` in `language`."""
    return pages.BOOK_DIRECTORY / language / "executed" / f"{page}.ipynb"


def read_labels(language: str, page: str) -> dict[str, str]:
    """Return the translation of each string and comment of `page`, by its English."""
    path = get_labels_path(language, page)
    try:
        return tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
    except ValueError as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None


def read_code_cells(path: Path) -> list[Any]:
    """Return the code cells of the notebook at `path`, or none if it is not a notebook."""
    cells = nbformat.read(path, 4).cells if path.suffix == ".ipynb" and path.exists() else []
    return [cell for cell in cells if cell.cell_type == "code"]


def translate_cell_sources(language: str, page: str) -> list[str]:
    """Return the source of each code cell of `page` in `language`. The first selects the font."""
    labels = read_labels(language, page)
    sources = [
        replace_texts(cell.source, lambda text, _is_comment: labels.get(text, text))
        for cell in read_code_cells(pages.get_source_path(page))
    ]
    if sources and language in FONTS:
        sources[0] = _FONT_SETUP.format(fonts=json.dumps(FONTS[language])) + sources[0]
    return sources


def read_translated_cells(language: str, page: str) -> list[Any]:
    """Return the executed code cells of `page` in `language`, or none if they are out of date."""
    cells = read_code_cells(get_executed_path(language, page))
    is_current = [cell.source for cell in cells] == translate_cell_sources(language, page)
    return cells if is_current else []
