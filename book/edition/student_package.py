"""The files of `autograder` and `solutions` that differ in what the students of an edition get."""

import ast
import inspect
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from pathlib import Path

import polib

import solutions
from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import LOCALE_DIRECTORY, _
from autograder.diagnosis.packages import require_packages
from autograder.exercises.catalogue import load_course
from autograder.parsing.private_module import Definition, find_global_reads
from autograder.parsing.solution_source import get_solution_source
from autograder.reference import SOLUTIONS_DIRECTORY
from book.edition import redaction
from book.extensions.code_translation import list_comments
from book.extensions.pages import PROJECT_ROOT

_EXERCISES_DIRECTORY = PROJECT_ROOT / "autograder" / "exercises"
_SOLUTION_ACCESS = re.compile(r"\bsolutions\.(\w+)")
_EXCLUDED_PATH = re.compile(r"/\.|/__pycache__/|\.(po|pyc|bak|orig|rej)$|[~#]$")


def is_package_file(path: Path) -> bool:
    """Return whether `path` belongs in a package. Bytecode or a backup may hold an answer."""
    return path.is_file() and not _EXCLUDED_PATH.search(path.relative_to(PROJECT_ROOT).as_posix())


@cache
def _build_call_graph() -> dict[str, set[str]]:
    """Return the global names that each function or class of `solutions` reads."""
    return {
        node.name: find_global_reads(ast.unparse(node))
        for path in SOLUTIONS_DIRECTORY.glob("*.py")
        for node in ast.parse(path.read_bytes()).body
        if isinstance(node, Definition)
    }


def find_withheld_callees(names: Iterable[str], withheld_ids: Collection[str]) -> list[str]:
    """Return those of `withheld_ids` that the `solutions` functions `names` are or call."""
    reached = set(names)
    pending = list(reached) if withheld_ids else []
    while pending:
        if (name := pending.pop()) not in withheld_ids:
            pending += (callees := _build_call_graph().get(name, set()) - reached)
            reached |= callees
    return sorted(reached.intersection(withheld_ids))


def list_recorded_exercises(withheld_ids: Collection[str]) -> list[Exercise]:
    """Return the exercises whose reference, cases or mistakes need one of `withheld_ids`."""

    def list_callees(exercise: Exercise) -> Iterator[str]:
        yield exercise.id
        path = _get_declaration_path(exercise)
        for file in (path, *path.parent.glob("shared.py")):
            yield from _SOLUTION_ACCESS.findall(file.read_text("utf-8"))

    return [e for e in load_course() if find_withheld_callees(list_callees(e), withheld_ids)]


@cache
def build_replacement_files(withheld_ids: frozenset[str]) -> dict[Path, bytes]:
    """Return, by path in the project, each file that is new or changed without `withheld_ids`."""
    if not withheld_ids:
        return {}
    withheld = [exercise for exercise in load_course() if exercise.id in withheld_ids]
    sources = _record_declarations(withheld_ids)
    modules = [path.read_text("utf-8") for path in SOLUTIONS_DIRECTORY.rglob("*.py")]
    imports = {pair for source in modules for pair in _list_imports(source)}
    for path in {exercise.answer_file for exercise in withheld}:
        source = redaction.redact_solutions(path.read_text("utf-8"), withheld_ids)
        exported_names = {name for origin, name in imports if origin == path.stem}
        sources[path] = redaction.remove_unused_statements(
            source, {*dir(solutions), *exported_names}
        )
    files = {path: source.encode() for path, source in sources.items()}
    files[SOLUTIONS_DIRECTORY / "withheld.py"] = (
        Path(__file__).with_name("withheld.py").read_bytes()
    )
    return files | dict(_filter_catalogues(withheld))


def _get_declaration_path(exercise: Exercise) -> Path:
    return Path(inspect.getfile(type(exercise)))


def _record_declarations(withheld_ids: frozenset[str]) -> dict[Path, str]:
    """Return the new source of each recorded declaration, and of its chapter's helpers."""
    exercises = list_recorded_exercises(withheld_ids)
    require_packages(exercises)
    sources = {path: path.read_text("utf-8") for path in _EXERCISES_DIRECTORY.glob("ch*/*.py")}
    paths = list(map(_get_declaration_path, exercises))
    for exercise, path in zip(exercises, paths, strict=True):
        sources[path] = redaction.record_declaration(sources[path], exercise)
    helper_paths = {helper for path in paths for helper in path.parent.glob("shared.py")}
    class_names = {type(exercise).__name__ for exercise in load_course()}
    for group in (paths, helper_paths):  # The declarations first, since they import the helpers.
        imports = {pair for source in sources.values() for pair in _list_imports(source)}
        for path in group:
            module = f"autograder.exercises.{path.parent.name}.{path.stem}"
            exported_names = class_names | {name for origin, name in imports if origin == module}
            sources[path] = redaction.remove_unused_statements(sources[path], exported_names)
    for exercise, path in zip(exercises, paths, strict=True):
        if names := find_withheld_callees(_SOLUTION_ACCESS.findall(sources[path]), withheld_ids):
            message = _("`{name}` cannot be withheld: the `measure` of `{id}` calls it.")
            raise InputError(message.format(name=names[0], id=exercise.id))
    return {path: sources[path] for path in (*paths, *helper_paths)}


@cache
def _list_imports(source: str) -> list[tuple[str | None, str]]:
    """Return the module and the name of each top-level `from` import in `source`."""
    nodes = [node for node in ast.parse(source).body if isinstance(node, ast.ImportFrom)]
    return [(node.module, alias.name) for node in nodes for alias in node.names]


def _filter_catalogues(withheld: list[Exercise]) -> Iterator[tuple[Path, bytes]]:
    """Yield each compiled catalogue without the explanations and comments of `withheld`."""
    messages = {inspect.cleandoc(exercise.explanation) for exercise in withheld}
    messages.update(*(list_comments(get_solution_source(exercise)) for exercise in withheld))
    for path in LOCALE_DIRECTORY.rglob("*.mo"):
        catalogue = polib.mofile(str(path))
        catalogue[:] = [entry for entry in catalogue if entry.msgid not in messages]
        yield path, catalogue.to_binary()
