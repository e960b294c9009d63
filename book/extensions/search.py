"""Write the search index: one record for each section, exercise, glossary term and function."""

import re
from collections.abc import Iterator
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from book.extensions import javascript, pages

_SCRIPT_DIRECTORY = pages.BOOK_DIRECTORY / "search"
_EXCLUDED_CLASSES = {"label", "letter", "cell", "explanation", "exercise-editor", "exercise-help"}
_EXCLUDED_CLASSES |= {"course-progress", "withheld"}
_TEX_SYNTAX = re.compile(r"\\(text|frac|left|right|mathrm|operatorname)\b|[\\{}^]")


def _get_kind(node: nodes.Node) -> str:
    """Return what `node` is if it has a record of its own, and otherwise ""."""
    if isinstance(node, nodes.section):
        return "section"
    if isinstance(node, nodes.definition_list_item) and node[0]["ids"]:  # type: ignore[index]
        return "term"
    classes = node["classes"] if isinstance(node, nodes.Element) else []
    return next((kind for kind in ("exercise", "entry") if kind in classes), "")


def _extract_text(node: nodes.Node) -> str:
    """Return the prose that a reader sees in `node`, without that of nested records."""
    if isinstance(
        node,
        nodes.raw | nodes.literal_block | nodes.math_block | nodes.comment | nodes.system_message,
    ):
        return " "
    if isinstance(node, nodes.math):
        return _TEX_SYNTAX.sub("", node.astext())
    if not isinstance(node, nodes.Element):
        return node.astext()
    if _EXCLUDED_CLASSES.intersection(node["classes"]):
        return " "
    text = "".join(_extract_text(child) for child in node.children if not _get_kind(child))
    return text if isinstance(node, nodes.Inline) else f"{text} "


def _generate_records(page: str, doctree: nodes.document) -> Iterator[dict[str, str]]:
    page_title = ""
    for node in doctree.findall(nodes.Element):
        if not (kind := _get_kind(node)):
            continue
        title = _extract_text(node[0]).strip()
        page_title = page_title or title
        anchor = (node[0] if kind == "term" else node)["ids"][0]  # type: ignore[index]
        definitions = (
            strong for strong in node.findall(nodes.strong) if _find_record_node(strong) is node
        )
        yield {
            "url": f"{page}.html#{anchor}",
            "kind": kind,
            "page": page_title,
            "title": title,
            "terms": "\n".join(map(_extract_text, definitions)),
            "text": " ".join(_extract_text(node).strip().removeprefix(title).split()),
        }


def _find_record_node(node: nodes.Node) -> nodes.Node:
    """Return the nearest ancestor of `node` that has a record."""
    return node if _get_kind(node) or not node.parent else _find_record_node(node.parent)


def _get_records(app: Sphinx) -> dict[str, list[dict[str, str]]]:
    """Return the records of each page. Sphinx keeps them between builds."""
    records: dict[str, Any] = vars(app.env).setdefault("search_records", {})
    return records


def _collect_records(app: Sphinx, doctree: nodes.document) -> None:
    _get_records(app)[app.env.docname] = list(_generate_records(app.env.docname, doctree))


def _replace_sphinx_search(app: Sphinx) -> None:
    vars(app.builder)["search"] = False  # Its index cannot tell a page's sections apart.
    app.config.html_additional_pages["search"] = "search.html"


def _write_search_script(app: Sphinx, error: Exception | None) -> None:
    """Bundle the index with the script, so that search also works from a file."""
    if error:
        return
    records = [record for page in pages.list_pages() for record in _get_records(app).get(page, [])]
    javascript.run_esbuild(
        _SCRIPT_DIRECTORY / "results.js",
        javascript.write_settings_module(app, _SCRIPT_DIRECTORY, {"records": records}),
        f"--outfile={app.outdir}/_static/search.js",
        "--charset=utf8",
    )


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", _replace_sphinx_search)
    app.connect("doctree-read", _collect_records)
    app.connect("build-finished", _write_search_script)
