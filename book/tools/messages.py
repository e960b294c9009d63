"""Update and compile a language's gettext catalogues: `python -m book.tools.messages zh`."""

import argparse
import difflib
import inspect
import re
from collections.abc import Iterator

import polib
from babel.messages.extract import extract_from_dir

from autograder.core.exercise import Exercise
from autograder.core.i18n import LOCALE_DIRECTORY
from autograder.evaluation.reference_key import ReferenceKey
from autograder.exercises.catalogue import load_chapters, load_course
from autograder.parsing.solution_source import get_solution_source
from autograder.parsing.stub_source import list_stub_docstrings
from book.extensions.code_translation import list_comments
from book.extensions.pages import PROJECT_ROOT, load_toc
from book.extensions.reference import read_public_api
from hatch_build import compile_catalogues

_EXTRACTORS = {"**.py": "python", "**.js": "javascript", "**.html": "jinja2.ext:babel_extract"}
# Code, formulas and format fields, which a translation must keep.
_INVARIANT = re.compile(r"```[^`]*```|`[^`]+`|\$\$.*?\$\$|\$[^$]+\$|\{\w+(?:[!:][^{}]+)?\}", re.S)


def _extract_exercise_messages(exercise: Exercise) -> Iterator[str]:
    yield exercise.title
    yield from map(inspect.cleandoc, [exercise.statement, *exercise.hints, exercise.explanation])
    yield from list_stub_docstrings(exercise)
    yield from list_comments(get_solution_source(exercise))
    for measurements in ReferenceKey(exercise, 0).expected:
        yield from (name for name in measurements if " " in name)
    yield from (mistake.advice for mistake in exercise.mistakes)


def extract_messages() -> dict[str, str]:
    """Return each English message, with the name of the first catalogue that needs it."""
    catalogs: dict[str, str] = {}

    def add_messages(catalog: str, *messages: object) -> None:
        for message in messages:
            if message and isinstance(message, str):
                catalogs.setdefault(message, catalog)

    for package, catalog in [("autograder", "messages"), ("book", "site")]:
        matches = extract_from_dir(PROJECT_ROOT / package, _EXTRACTORS.items())
        add_messages(catalog, *(message for _file, _line, message, *_rest in matches))
    add_messages("site", *(part["caption"] for part in load_toc()["parts"]))
    for number, chapter in load_chapters().items():
        add_messages(f"ch{number:02}", chapter.TITLE)
        for exercise in (exercise for exercise in load_course() if exercise.chapter == number):
            add_messages(f"ch{number:02}", *_extract_exercise_messages(exercise))
    for _name, docstring, definitions in read_public_api():
        add_messages("site", docstring, *(definition.docstring for definition in definitions))
    return catalogs


def read_entries(language: str) -> dict[str, polib.POEntry]:
    """Return the entries of all the catalogues of `language`, by English message."""
    paths = sorted((LOCALE_DIRECTORY / language).glob("*.po"))
    return {entry.msgid: entry for path in paths for entry in polib.pofile(path)}


def find_entry_problem(message: str, entry: polib.POEntry | None) -> str:
    """Return what is wrong with `entry` as the translation of `message`, or ""."""
    if entry is None or not entry.msgstr:
        return "missing"
    if entry.fuzzy:
        return "stale"
    mismatches = _find_invariants(message) ^ _find_invariants(entry.msgstr)
    return f"differs in {', '.join(sorted(mismatches))}" if mismatches else ""


def _find_invariants(text: str) -> set[str]:
    invariants = _INVARIANT.findall(re.sub(r"\\text\{[^}]*\}", "", text))
    return {"".join(invariant.split()) for invariant in invariants}


def list_catalog_problems(language: str) -> list[str]:
    """Return a line for each entry of `language` that is missing, stale, mismatched or unused."""
    catalogs, entries = extract_messages(), read_entries(language)
    problems = [
        f"{catalog}.po: {problem}: {message[:60]!r}"
        for message, catalog in catalogs.items()
        if (problem := find_entry_problem(message, entries.get(message)))
    ]
    return problems + [f"unused: {text[:60]!r}" for text in entries if text not in catalogs]


def update_catalogs(language: str, names: list[str]) -> None:
    """Rewrite the catalogues in `names`, or all. An edited message keeps a fuzzy translation."""
    catalogs, entries = extract_messages(), read_entries(language)
    obsolete = [text for text, entry in entries.items() if text not in catalogs and entry.msgstr]
    for name in names or sorted(set(catalogs.values())):
        catalog = polib.POFile(wrapwidth=0)
        catalog.metadata = {"Language": language, "Content-Type": "text/plain; charset=UTF-8"}
        for message in (message for message in catalogs if catalogs[message] == name):
            entry = entries.get(message) or polib.POEntry(msgid=message)
            if not entry.msgstr and (close := difflib.get_close_matches(message, obsolete, 1, 0.7)):
                entry.msgstr, entry.flags = entries[close[0]].msgstr, ["fuzzy"]
            catalog.append(entry)
        path = LOCALE_DIRECTORY / language / f"{name}.po"
        path.parent.mkdir(exist_ok=True)
        catalog.save(str(path))
        problem_count = sum(bool(find_entry_problem(entry.msgid, entry)) for entry in catalog)
        print(f"{path.relative_to(PROJECT_ROOT)}: {problem_count} of {len(catalog)} to translate")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", help="a language code, such as zh")
    parser.add_argument("names", nargs="*", help="only these catalogues, such as ch03")
    options = parser.parse_args()
    update_catalogs(options.language, options.names)
    compile_catalogues()
