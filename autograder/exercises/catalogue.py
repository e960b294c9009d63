"""Load the course's exercises and private ones, and select among them."""

import ast
import difflib
import importlib
import importlib.util
import json
import pkgutil
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from types import ModuleType

from autograder import exercises
from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _

SECTIONS_PATH = Path(__file__).with_name("sections.json")
"""`python -m book.tools.sections` writes it from the chapters."""


def list_declared_exercises(module: ModuleType) -> list[Exercise]:
    """Return the exercises that `module` declares, in order."""
    return [
        member()
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Exercise)
        and member.__module__ == module.__name__
        and "id" in vars(member)
    ]


@cache
def load_chapters() -> dict[int, ModuleType]:
    """Return each chapter's package by number. It has `TITLE` and `EXERCISE_MODULES`."""
    return {
        int(info.name[2:4]): importlib.import_module(f"{exercises.__name__}.{info.name}")
        for info in pkgutil.iter_modules(exercises.__path__)
        if info.name.startswith("ch")
    }


@cache
def load_course() -> tuple[Exercise, ...]:
    """Return every exercise of the book, in the order taught."""
    return tuple(
        exercise
        for chapter in load_chapters().values()
        for name in chapter.EXERCISE_MODULES
        for exercise in list_declared_exercises(
            importlib.import_module(f"{chapter.__name__}.{name}")
        )
    )


@cache
def load_sections() -> dict[str, dict[str, str]]:
    """Return the "anchor" of each exercise's section and its title by language, by its number."""
    return dict(json.loads(SECTIONS_PATH.read_bytes()))


def load_declarations(
    path: Path, migrate: Callable[[ast.Module], None] | None = None
) -> list[Exercise]:
    """Execute the file at `path`, after `migrate` edits its tree, and return its exercises."""
    name = f"_linreg_private_{abs(hash(path.resolve()))}"
    spec = importlib.util.spec_from_file_location(name, path.resolve())
    if not (spec and spec.loader and path.is_file()):
        raise InputError(_("{file} is not a Python file of exercises.").format(file=path))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        # Not from cached bytecode, which misses an edit of equal size within the same second.
        tree = ast.parse(path.read_bytes(), str(spec.origin))
        if migrate:
            migrate(tree)
        exec(compile(tree, str(spec.origin), "exec"), vars(module))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == spec.origin]
        line = lines[-1] if lines else getattr(error, "lineno", 1)
        raise InputError(f"{path}:{line}: {type(error).__name__}: {error}") from None
    return list_declared_exercises(module)


def load_private_exercises(path: Path) -> list[Exercise]:
    """Return the instructor's exercises in `path`, or raise `InputError` if one is incomplete."""
    exercises_in_file = load_declarations(path)
    if not exercises_in_file:
        raise InputError(_("{file} declares no Exercise with an id.").format(file=path))
    for exercise in exercises_in_file:
        if any(exercise.id == builtin.id for builtin in load_course()):
            message = _("{file}: the course already has an exercise `{id}`. Choose another id.")
            raise InputError(message.format(file=path, id=exercise.id))
        missing_fields = [
            field for field in ("title", "statement", "example") if not hasattr(exercise, field)
        ]
        missing_fields += ["cases"] * (type(exercise).cases is Exercise.cases)
        missing_fields += [f"def {exercise.id}"] * (not exercise.is_private)
        if missing_fields:
            message = _("{file}: the exercise `{id}` lacks `{field}`.")
            raise InputError(message.format(file=path, id=exercise.id, field=missing_fields[0]))
    return exercises_in_file


def select_exercises(selection: str, available: Sequence[Exercise] | None = None) -> list[Exercise]:
    """Return those of `available` whose id or chapter is in the comma-separated `selection`."""
    available = load_course() if available is None else available
    selected_ids: set[str] = set()
    for token in selection.replace(",", " ").replace("，", " ").split() or [selection]:
        matches = {e.id for e in available if token == e.id or token.lstrip("0") == str(e.chapter)}
        if not matches:
            raise InputError(
                _describe_unknown_token(token, [exercise.id for exercise in available])
            )
        selected_ids |= matches
    return [exercise for exercise in available if exercise.id in selected_ids]


def _describe_unknown_token(token: str, ids: list[str]) -> str:
    message = _("There is no exercise or chapter {word}.").format(word=repr(token))
    if suggestions := difflib.get_close_matches(token, ids, n=1):
        return message + " " + _("Did you mean `{name}`?").format(name=suggestions[0])
    return message + " " + _("`linreg list` shows them all.")
