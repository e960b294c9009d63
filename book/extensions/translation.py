"""The files `book/<language>/<page>.md`: translated segments, tagged by hashes of the English."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import nbformat

from book.extensions import pages, prose
from book.extensions.translated_cells import read_translated_cells

_TAG = re.compile(r"^<!-- ([0-9a-f]{8})(?: -->| (missing|stale)\n.*?\n-->)$", re.M | re.S)


@dataclass
class Translation:
    """One segment's translation. Its `status` is "missing", "stale" or "done"."""

    text: str = ""
    status: str = "missing"


def compute_tag(english: str) -> str:
    """Return the hash of the segment `english`, which ignores how its lines are wrapped."""
    return hashlib.sha256(" ".join(english.split()).encode()).hexdigest()[:8]


def read_english_segments(page: str) -> dict[str, str]:
    """Return the English segments of `page` by tag."""
    return {compute_tag(segment): segment for segment in prose.list_segments(page)}


def get_translation_path(language: str, page: str) -> Path:
    """Return the file that translates `page` into `language`."""
    return pages.BOOK_DIRECTORY / language / f"{page}.md"


def read_translations(language: str, page: str) -> dict[str, Translation]:
    """Return the translations of `page` into `language` by tag."""
    path = get_translation_path(language, page)
    try:
        preamble, *parts = _TAG.split(path.read_text("utf-8-sig") if path.exists() else "")
    except UnicodeDecodeError:
        raise ValueError(f"{path} must be saved as UTF-8.") from None
    if preamble.strip():
        raise ValueError(f"{path} has text above its first tag.")
    translations: dict[str, Translation] = {}
    for tag, status, text in zip(parts[::3], parts[1::3], map(str.strip, parts[2::3]), strict=True):
        if tag in translations:
            raise ValueError(f"{path} has the tag {tag} twice.")
        translations[tag] = Translation(text, status or ("done" if text else "missing"))
    return translations


def write_translations(language: str, page: str, translations: dict[str, Translation]) -> None:
    """Write the file of `page`, quoting the English of each of `translations` that is not done."""
    english, path = read_english_segments(page), get_translation_path(language, page)
    blocks = []
    for tag, translation in translations.items():
        quote = "" if translation.status == "done" else f"{translation.status}\n{english[tag]}\n"
        blocks.append(f"<!-- {tag} {quote}-->\n{translation.text}\n")
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(blocks), "utf-8")


def translate_page(language: str, page: str) -> str:
    """Return the source of `page` in `language`, with English for each part that is not done."""
    translations = read_translations(language, page)
    texts = {tag: entry.text for tag, entry in translations.items() if entry.status == "done"}
    source = prose.rewrite_segments(page, lambda english: texts.get(compute_tag(english), english))
    if not (translated_cells := read_translated_cells(language, page)):
        return source
    notebook = nbformat.reads(source, 4)
    code_cells = (cell for cell in notebook.cells if cell.cell_type == "code")
    for cell, translated_cell in zip(code_cells, translated_cells, strict=True):
        cell.source, cell.outputs = translated_cell.source, translated_cell.outputs
    return str(nbformat.writes(notebook))


def translate_segments(language: str, page: str) -> list[str]:
    """Return the segments of `page` in `language`, with English for each that has no text."""
    translations = read_translations(language, page)
    return [
        translations.get(compute_tag(english), Translation()).text or english
        for english in prose.list_segments(page)
    ]


def translate_title(language: str, page: str) -> str:
    """Return the title of `page` in `language`."""
    return translate_segments(language, page)[0].partition("\n")[0].removeprefix("# ")
