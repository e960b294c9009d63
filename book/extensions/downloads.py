"""The site's downloads: each page as a notebook, each workbook with its data, and the wheel."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from autograder.core.formatting import format_names
from autograder.core.i18n import _, get_language
from autograder.exercises.catalogue import load_course
from autograder.handouts.workbooks import write_workbooks
from autograder.serving.site_files import ARCHIVE_PATH
from book.edition.colab import get_package_url
from book.edition.settings import load_edition
from book.edition.student_package import find_withheld_callees
from book.edition.wheel import build_wheel, list_wheel_sources
from book.extensions import pages
from book.extensions.exercise import get_workbook_url
from book.extensions.localization import is_omitted_from_draft
from book.extensions.markup import MarkdownDirective, build_code_block, build_element
from book.extensions.portable_markdown import convert_myst
from book.extensions.translation import translate_page

_SOLUTIONS_IMPORT = re.compile(r"^from solutions\S* import (\([^)]*\)|.*)", re.MULTILINE)


def _write_notebook(page: str, path: Path) -> None:
    """Write `page` to `path`, translated and without the site's directives and links."""
    notebook = nbformat.reads(translate_page(get_language(), page), 4)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = convert_myst(cell.source)
    notice = _("This notebook needs the course's package: see the website's page on setting up.")
    notebook.cells[0].source += f"\n\n> {notice}"
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    imported_names = re.findall(r"\w+", " ".join(_SOLUTIONS_IMPORT.findall(code)))
    if names := find_withheld_callees(imported_names, load_edition().withheld_ids):
        notice = _(
            "This notebook needs {names}, whose code your instructor has withheld. To run it, add "
            "a cell with your own answers after the first code cell."
        ).format(names=format_names(names))
        notebook.cells[0].source += f"\n\n> {notice}"
    path.parent.mkdir(exist_ok=True)
    nbformat.write(notebook, path)


def _write_downloads(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    """Write the notebook and the workbook of `page`, and add their URLs to `context`."""
    if pages.get_source_path(page).suffix != ".ipynb" or is_omitted_from_draft(app, page):
        return
    context["notebook_url"] = f"notebooks/{page}-chapter.ipynb"
    _write_notebook(page, Path(app.outdir, context["notebook_url"]))
    if exercises := [e for e in load_course() if e.chapter == pages.get_chapter_number(page)]:
        context["workbook_url"] = get_workbook_url(exercises[0].chapter)
        with TemporaryDirectory() as directory:  # `write_workbooks` never overwrites a file.
            write_workbooks(Path(directory), exercises, package_url=get_package_url())
            archive_path = Path(app.outdir, context["workbook_url"])
            shutil.make_archive(str(archive_path.with_suffix("")), "zip", directory)


class WheelDownloadDirective(MarkdownDirective):
    """`{package}`: builds the course's wheel, and shows its link and the command to install it."""

    def run(self) -> list[nodes.Node]:
        directory = f"{pages.get_root_prefix()}package"
        output_directory = Path(self.env.app.outdir, directory)
        wheel_name = build_wheel(output_directory, load_edition().withheld_ids).name
        for path in list_wheel_sources():
            self.env.note_dependency(str(path))
        url = f"{directory}/{quote(wheel_name)}"
        link = build_element("a.button", _("Download the package"), href=url, download="")
        url = pages.get_root_prefix() + ARCHIVE_PATH
        site_link = build_element("a.button", _("Download the site"), href=url, download="")
        command = f'python -m pip install jupyterlab "./{wheel_name}[all]"'
        return [build_element("p", link, " ", site_link), build_code_block(command, "text")]


def setup(app: Sphinx) -> None:
    app.add_directive("package", WheelDownloadDirective)
    app.connect("html-page-context", _write_downloads)
