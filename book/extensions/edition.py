"""Apply an edition's title and its choice of pages. See `docs/editions.md`."""

import re
from pathlib import Path, PurePosixPath
from typing import Any

import yaml
from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment

from autograder.core.i18n import _
from book.edition.outputs import prepare_site_directory
from book.edition.settings import load_edition
from book.extensions import pages


def _configure_edition(app: Sphinx, config: Config) -> None:
    """Give Sphinx the chosen pages. A new `build_id` makes it read each of them again."""
    config.build_id = prepare_site_directory(Path(app.outdir, pages.get_root_prefix()).resolve())
    omitted_names = [pages.get_source_path(page).name for page in pages.list_omitted_pages()]
    config.exclude_patterns = [*config.exclude_patterns, *omitted_names]
    toc_path = Path(app.doctreedir, "toc.yml")
    toc_path.parent.mkdir(parents=True, exist_ok=True)
    toc_path.write_text(yaml.safe_dump(pages.load_edition_toc()), "utf-8")
    config.external_toc_path = str(toc_path)


def _set_home_title(app: Sphinx, doctree: nodes.document) -> None:
    title = load_edition().get_title()
    if app.env.docname == pages.list_pages()[0] and title != _("Linear regression"):
        next(doctree.findall(nodes.title))[:] = [nodes.Text(title)]


def _unlink_omitted_pages(app: Sphinx, doctree: nodes.document) -> None:
    omitted_pages = pages.list_omitted_pages()
    for link in list(doctree.findall(addnodes.pending_xref)):
        if PurePosixPath(link["reftarget"].partition("#")[0]).stem in omitted_pages:
            link.replace_self(link.children)


def _unlink_raw_html(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if omitted_pages := "|".join(map(re.escape, pages.list_omitted_pages())):
        link = rf'(?s)<a [^>]*href="(?:{omitted_pages})\.html[^>]*>(.*?)</a>'
        context["body"] = re.sub(link, r"\1", context.get("body", ""))


def _restore_chapter_numbers(app: Sphinx, env: BuildEnvironment) -> list[str]:
    """Number each chapter in `env` by its file name, where Sphinx has counted the chosen ones."""
    for page, numbers in env.toc_secnumbers.items():
        if (chapter := pages.get_chapter_number(page)) is not None:
            numbers.update({k: (chapter, *number[1:]) for k, number in numbers.items() if number})
            for node in (env.titles[page], *env.tocs[page].findall(nodes.reference)):
                if number := node.get("secnumber"):
                    node["secnumber"] = [chapter, *number[1:]]
    return []


def setup(app: Sphinx) -> None:
    app.add_config_value("build_id", "", "env")
    app.connect("config-inited", _configure_edition, priority=200)  # After the language is set.
    app.connect("doctree-read", _set_home_title, priority=200)
    app.connect("doctree-read", _unlink_omitted_pages, priority=200)
    app.connect("env-get-updated", _restore_chapter_numbers, priority=900)
    app.connect("html-page-context", _unlink_raw_html)
