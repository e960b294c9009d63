"""In-page exercises, quiz answers, and the progress and handout pages. See `docs/browser.md`."""

from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from autograder.core.i18n import get_language
from autograder.exercises.catalogue import load_course
from autograder.parsing.solution_source import build_preamble
from book.editor.archive import write_site_archive
from book.editor.cells import add_cell_editors
from book.editor.progress import ProgressDirective
from book.editor.runtime import EDITOR_DIRECTORY, write_runtime
from book.extensions.javascript import register_bundle
from book.extensions.markup import build_element
from book.extensions.pages import get_root_prefix, list_pages
from book.extensions.quiz import read_answer_key

RUNTIME_URL = "_static/python/"


class HandoutDirective(SphinxDirective):
    """The element in which `js/handout.js` opens a handout."""

    def run(self) -> list[nodes.Node]:
        return [build_element("div.course-handout")]


def build_settings() -> dict[str, Any]:
    """Return what the scripts import as "settings"."""
    exercises = load_course()
    preamble = build_preamble(exercise for exercise in exercises if not exercise.needs)
    return {
        "language": get_language(),
        "exerciseIds": [exercise.id for exercise in exercises],
        "preamble": preamble,
        "libraryImports": {
            exercise.id: sorted(
                set(build_preamble([exercise]).splitlines()) - set(preamble.splitlines())
            )
            for exercise in exercises
            if exercise.needs
        },
        "quizzes": dict(item for page in list_pages() for item in read_answer_key(page).items()),
        "runtimeUrl": get_root_prefix() + RUNTIME_URL,
    }


def _write_shared_runtime(app: Sphinx) -> None:
    if not get_root_prefix():  # All languages use the copy at the site's root.
        write_runtime(Path(app.outdir, RUNTIME_URL))


def _write_archive(app: Sphinx, error: Exception | None) -> None:
    if not error:
        write_site_archive(Path(app.outdir, get_root_prefix()).resolve())


def setup(app: Sphinx) -> None:
    app.add_directive("course-progress", ProgressDirective)
    app.add_directive("course-handout", HandoutDirective)
    app.connect("builder-inited", _write_shared_runtime)
    app.connect("doctree-read", add_cell_editors)
    app.connect("build-finished", _write_archive, priority=900)  # After the search index.
    scripts = {"exercise-editor": "editor.js", "quiz": "quiz.js", "course-progress": "progress.js"}
    scripts |= {"cell-editor": "cell.js", "course-handout": "handout.js"}
    register_bundle(app, EDITOR_DIRECTORY, scripts, build_settings)
