"""Split a page's prose into segments, the units of translation.

A segment is a Markdown cell or a plot's alt text, or one section of a Markdown file.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from book.extensions import pages

MARKDOWN_PARSER = MarkdownIt().enable("table").use(colon_fence_plugin).use(dollarmath_plugin)
_GENERATED_DIRECTIVE = re.compile(r"`+\{(exercise|implementation)\} \w+\s*`+")


def rewrite_segments(page: str, transform: Callable[[str], str]) -> str:
    """Return the source of `page`, with `transform` applied to each segment."""
    path = pages.get_source_path(page)
    if path.suffix == ".md":
        return "\n\n".join(map(transform, _split_sections(path.read_text("utf-8")))) + "\n"
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = transform(cell.source.strip())
        elif "alt" in (image := cell.metadata.get("mystnb", {}).get("image", {})):
            image.alt = transform(image.alt.strip())
    return str(nbformat.writes(notebook))


def list_segments(page: str) -> list[str]:
    """Return the English segments of `page` that need translating, in order."""
    segments: list[str] = []

    def collect_segment(segment: str) -> str:
        segments.append(segment)
        return segment

    rewrite_segments(page, collect_segment)
    return [text for text in segments if text and not _GENERATED_DIRECTIVE.fullmatch(text)]


def _split_sections(markdown: str) -> list[str]:
    lines = markdown.split("\n")
    headings = (token for token in MARKDOWN_PARSER.parse(markdown) if token.type == "heading_open")
    boundaries = sorted({0, len(lines), *(token.map[0] for token in headings if token.map)})
    return ["\n".join(lines[start:end]).strip() for start, end in pairwise(boundaries)]


def find_directives(markdown: str) -> Iterator[tuple[str, str, str, slice]]:
    """Yield the name, argument, body and line slice of each outermost directive in `markdown`."""
    for token in MARKDOWN_PARSER.parse(markdown):
        match = re.fullmatch(r"\{([\w-]+)\}\s*(.*)", token.info.strip())
        if match and token.map:
            yield match[1], match[2], token.content, slice(*token.map)
