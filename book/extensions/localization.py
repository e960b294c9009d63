"""Read the pages of `book/` in the language that Sphinx is configured for."""

from pathlib import Path

from docutils import nodes
from nbformat.v4 import new_markdown_cell, new_notebook, writes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.config import Config

from autograder.core.i18n import LOCALE_DIRECTORY, _, get_language, set_language
from book.extensions import pages, prose, translation


def is_omitted_from_draft(app: Sphinx, page: str) -> bool:
    """Return whether `app` builds a draft of pages other than `page`."""
    return bool(app.config.draft_pages) and page not in app.config.draft_pages


def _configure_language(app: Sphinx, config: Config) -> None:
    set_language(config.language[:2])
    app.srcdir = type(app.srcdir)(pages.BOOK_DIRECTORY)  # So that no URL starts with "book/".
    config.nb_code_prompt_show = _("Show the code")
    config.nb_code_prompt_hide = _("Hide the code")


def _move_notebook_output(app: Sphinx) -> None:
    """Keep MyST-NB's intermediate files, which a rebuild needs, beside the doctrees.

    The default is the parent of `app.outdir`, which for a translation is the published site.
    """
    environment, directory = vars(app.env), str(Path(app.doctreedir, "jupyter_execute"))
    environment["mystnb_config"] = environment["mystnb_config"].copy(output_folder=directory)


def _translate_source(app: Sphinx, page: str, source: list[str]) -> None:
    """Replace `source[0]` with its translation, or with its title if a draft omits `page`."""
    if is_omitted_from_draft(app, page):
        title = prose.list_segments(page)[0].partition("\n")[0]
        is_markdown = pages.get_source_path(page).suffix == ".md"
        source[0] = title if is_markdown else writes(new_notebook(cells=[new_markdown_cell(title)]))
        return
    language = get_language()
    dependencies = [*Path(__file__).parent.glob("*.py"), *LOCALE_DIRECTORY.glob(f"{language}/*.po")]
    if language != "en":
        source[0] = translation.translate_page(language, page)
        dependencies += (pages.BOOK_DIRECTORY / language).glob(f"**/{page}.*")
    for path in dependencies:
        app.env.note_dependency(str(path))


def _translate_toc_captions(app: Sphinx, doctree: nodes.document) -> None:
    for toctree in doctree.findall(addnodes.toctree):
        toctree["caption"] = toctree["caption"] and _(toctree["caption"])


def _label_setup_cells(app: Sphinx, doctree: nodes.document) -> None:
    for cell in doctree.findall(nodes.container):
        if "tag_hide-cell" in cell["classes"]:
            cell["prompt_show"] = _("Show the set-up code")


def setup(app: Sphinx) -> None:
    app.add_config_value("draft_pages", [], "env")
    app.connect("config-inited", _configure_language, priority=100)
    app.connect("builder-inited", _move_notebook_output, priority=600)
    app.connect("source-read", _translate_source)
    app.connect("doctree-read", _translate_toc_captions, priority=400)
    app.connect("doctree-read", _label_setup_cells)
