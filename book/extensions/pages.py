"""The book's pages and languages."""

from argparse import ArgumentTypeError
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _, get_language
from autograder.exercises.catalogue import load_course
from book.edition.settings import load_edition

BOOK_DIRECTORY = Path(__file__).parents[1]
PROJECT_ROOT = BOOK_DIRECTORY.parent
SITE_DIRECTORY = PROJECT_ROOT / "_build" / "html"
TOC_PATH = PROJECT_ROOT / "_toc.yml"

LOCALES = {"en": "en", "zh": "zh_CN"}
"""Sphinx's locale for each language code. The code also names the language's directories."""


@cache
def load_toc() -> Any:
    """Return the parsed table of contents."""
    return yaml.safe_load(TOC_PATH.read_text("utf-8"))


@cache
def load_edition_toc() -> Any:
    """Return the table of contents with only the edition's chapters, and no empty part."""
    chosen, parts, listed = load_edition().chapters, [], set[int | None]()
    for part in load_toc()["parts"]:
        numbered = [(get_chapter_number(e["file"]), e) for e in part.get("chapters") or []]
        listed.update(number for number, _entry in numbered)
        if entries := [e for n, e in numbered if n is None or chosen is None or n in chosen]:
            parts.append(part | {"chapters": entries})
    if missing := [number for number in sorted(chosen or ()) if number not in listed]:
        message = _("`chapters` in _config.yml has {number}, which _toc.yml does not list.")
        raise InputError(message.format(number=missing[0]))
    return load_toc() | {"parts": parts}


def list_pages() -> list[str]:
    """Return the name of each page of the edition in reading order, such as "03_cost"."""
    chapters = (chapter for part in load_edition_toc()["parts"] for chapter in part["chapters"])
    return [load_toc()["root"], *(chapter["file"] for chapter in chapters)]


def list_omitted_pages() -> list[str]:
    """Return the name of each page in `book/` that the edition leaves out."""
    paths = [*BOOK_DIRECTORY.glob("*.md"), *BOOK_DIRECTORY.glob("*.ipynb")]
    return sorted({path.stem for path in paths}.difference(list_pages()))


def list_edition_exercises() -> list[Exercise]:
    """Return the exercises of the edition's chapters."""
    chapters = set(map(get_chapter_number, list_pages()))
    return [exercise for exercise in load_course() if exercise.chapter in chapters]


def get_chapter_number(page: str) -> int | None:
    """Return the number that the name `page` starts with, or None if it is not a chapter."""
    prefix = page.partition("_")[0]
    return int(prefix) if prefix.isdecimal() else None


def validate_page(page: str) -> str:
    """Return the command-line argument `page` if it is in the table of contents."""
    if page not in list_pages():
        raise ArgumentTypeError(f"there is no page {page}; choose from {', '.join(list_pages())}")
    return page


def get_chapter_page(chapter: int) -> str:
    """Return the page name of the chapter numbered `chapter`."""
    return next(page for page in list_pages() if get_chapter_number(page) == chapter)


def get_exercise_url(exercise: Exercise) -> str:
    """Return the URL of `exercise` in its chapter, relative to any page."""
    return f"{get_chapter_page(exercise.chapter)}.html#exercise-{exercise.id}"


def get_source_path(page: str) -> Path:
    """Return the English source of `page`: a notebook or a Markdown file."""
    notebook_path = BOOK_DIRECTORY / f"{page}.ipynb"
    return notebook_path if notebook_path.exists() else BOOK_DIRECTORY / f"{page}.md"


def get_language_prefix(language: str) -> str:
    """Return the path from the site's root to the pages in `language`: "" or "zh/"."""
    return "" if language == "en" else f"{language}/"


def get_root_prefix() -> str:
    """Return the path from the pages being built to the site's root: "" or "../"."""
    return "../" if get_language_prefix(get_language()) else ""
