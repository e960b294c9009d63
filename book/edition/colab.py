"""The files that Colab opens from GitHub, and the links to them. See `docs/editions.md`."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.core.i18n import LANGUAGES, _, get_language, set_language
from autograder.handouts.workbooks import get_workbook_name, write_workbooks
from book.edition.settings import load_edition
from book.edition.wheel import build_wheel
from book.extensions import pages

_BRANCH = "colab"
_WHEEL_NAME = "linreg_course.whl"  # No version, so that a saved workbook finds a later package.


def get_package_url() -> str:
    """Return the URL of the students' wheel, or "" if the edition names no repository."""
    repository = load_edition().repository
    return repository and f"https://raw.githubusercontent.com/{repository}/{_BRANCH}/{_WHEEL_NAME}"


def format_colab_link(chapter: int) -> str:
    """Return Markdown that links to the workbook of `chapter`, or "" without a repository."""
    if not (repository := load_edition().repository):
        return ""
    path = f"{repository}/blob/{_BRANCH}/{get_language()}/{get_workbook_name(chapter)}"
    url = f"https://colab.research.google.com/github/{path}"
    return _("Or [open the workbook in Colab]({url}), with nothing to install.").format(url=url)


def write_colab_branch(directory: Path) -> None:
    """Replace `directory` with the students' wheel, and the edition's workbooks by language."""
    exercises = pages.list_edition_exercises()
    if directory.exists():  # An earlier wheel may hold an answer that is now withheld.
        shutil.rmtree(directory)
    for language in LANGUAGES:
        set_language(language)
        write_workbooks(directory / language, exercises, package_url=get_package_url())
        shutil.rmtree(directory / language / "data")
    set_language(None)
    with TemporaryDirectory() as staging:
        wheel_path = build_wheel(Path(staging), load_edition().withheld_ids)
        shutil.copyfile(wheel_path, directory / _WHEEL_NAME)
