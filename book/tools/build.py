"""Build the site in every language: `python -m book.tools.build`."""

import argparse
import gc
import sys
from pathlib import Path

import sphinx.locale
from jupyter_book.sphinx import build_sphinx  # type: ignore[import-untyped]

from autograder.core.errors import InputError
from autograder.core.i18n import _, set_language
from book.edition.audit import find_quoted_answers
from book.edition.colab import write_colab_branch
from book.edition.settings import load_edition
from book.edition.student_package import build_replacement_files
from book.extensions import pages
from book.extensions.pages import SITE_DIRECTORY, validate_page
from hatch_build import compile_catalogues


def build_language(language: str, build_directory: Path, draft_pages: list[str]) -> None:
    """Build the site in `language`. Exit on an error, or on a warning if `draft_pages` is empty."""
    sphinx.locale.translators.clear()  # They hold the catalogues of the previous language.
    overrides = {"language": pages.LOCALES[language], "latex_individualpages": False}
    output_directory = build_directory / "html" / pages.get_language_prefix(language)
    doctree_directory = build_directory / "doctrees" / language
    has_failed = build_sphinx(
        pages.PROJECT_ROOT,
        output_directory,
        noconfig=True,
        path_config=pages.PROJECT_ROOT / "_config.yml",
        confoverrides=overrides | {"draft_pages": draft_pages},
        doctreedir=doctree_directory,
        warningiserror=not draft_pages,
        keep_going=True,
        quiet=True,
    )
    if has_failed:  # Sphinx would not read the faulty page again, and the next build would pass.
        (doctree_directory / "environment.pickle").unlink(missing_ok=True)
        sys.exit(f"The build for language {language} had errors or warnings.")
    print(output_directory / "index.html")


def _report_quoted_answers(withheld_ids: frozenset[str]) -> None:
    """Print where a published file spells out what one of `withheld_ids` returns."""
    set_language(None)
    message = _("Note: the withheld `{id}` returns `{expression}`, which is also in {files}.")
    for exercise_id, expression, paths in find_quoted_answers(withheld_ids):
        files = ", ".join(str(path.relative_to(pages.PROJECT_ROOT)) for path in paths)
        print(message.format(id=exercise_id, expression=expression, files=files))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "pages", nargs="*", type=validate_page, metavar="PAGE", help="draft these, as in 03_cost"
    )
    parser.add_argument("--out", type=Path, default=SITE_DIRECTORY.parent, help="writes OUT/html")
    parser.add_argument("--lang", choices=pages.LOCALES, help="build one language only")
    compile_catalogues()
    try:  # Before Sphinx, which would print a traceback.
        pages.list_pages()
        options, withheld_ids = parser.parse_args(), load_edition().withheld_ids
        build_replacement_files(withheld_ids)
    except InputError as error:
        sys.exit(str(error))
    gc.set_threshold(500_000)  # Otherwise garbage collection takes a fifth of a rebuild.
    for language in [options.lang] if options.lang else pages.LOCALES:
        build_language(language, options.out.resolve(), options.pages)
    if repository := load_edition().repository:
        write_colab_branch(directory := options.out.resolve() / "colab")
        message = _("For the Colab links, push {path} to the branch `colab` of {repository}.")
        print(message.format(path=directory, repository=repository))
    if withheld_ids:
        _report_quoted_answers(withheld_ids)


if __name__ == "__main__":
    main()
