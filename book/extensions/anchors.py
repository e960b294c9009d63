"""Give each section and glossary term an anchor that is the same in every language."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx

from book.extensions import prose
from book.extensions.localization import is_omitted_from_draft


class Heading(NamedTuple):
    """A heading of a page. Only an English one has its real `anchor`."""

    level: int
    title: str
    anchor: str


def list_headings(segments: list[str]) -> list[Heading]:
    """Return the headings in `segments`, which are the prose of one page."""
    tokens = prose.MARKDOWN_PARSER.parse("\n\n".join(segments))
    headings, counts = [], Counter[str]()
    for token, content in pairwise(tokens):
        if token.type == "heading_open" and token.level == 0:
            name = nodes.make_id(content.content) or "section"
            counts[name] += 1
            anchor = name if counts[name] == 1 else f"{name}-{counts[name]}"
            headings.append(Heading(int(token.tag[1]), content.content, anchor))
    return headings


def _assign_ids(app: Sphinx, doctree: nodes.document) -> None:
    page = app.env.docname
    if is_omitted_from_draft(app, page):
        return
    # A section that a directive generates has no name, and sets its own id.
    sections = [
        node for node in doctree.findall(nodes.section) if node["names"] or node["dupnames"]
    ]
    for section, heading in zip(sections, list_headings(prose.list_segments(page)), strict=True):
        section["ids"] = [heading.anchor]
    if page == "glossary":  # A translated term quotes its English, and `make_id` keeps only ASCII.
        for term in doctree.findall(nodes.term):
            english = term.astext().rpartition("（")[2]
            term["ids"] = [f"term-{nodes.make_id(english)}"]


def setup(app: Sphinx) -> None:
    app.connect("doctree-read", _assign_ids, priority=100)  # Before the outline is collected.
