"""Recognize an unedited stub, and an answer whose name is misspelled."""

import ast
import difflib
import inspect
import re
from collections.abc import Iterable
from functools import cache, lru_cache

from autograder.parsing.statements import LEARNER_FILENAME

# What learners add to a name without changing its meaning: `computeCost`, `cost_fn`.
_NAME_AFFIX = re.compile(r"^(compute|calculate|calc|get|my)|(function|func|fxn|fn)$")


def _filter_body(body: Iterable[ast.stmt]) -> list[ast.stmt]:
    """Return `body` without docstrings, `...` and `pass`."""
    return [
        statement
        for statement in body
        if not isinstance(statement, ast.Pass)
        and not (isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant))
    ]


def is_empty_definition(tree: ast.stmt | None) -> bool:
    """Return whether `tree` is a function, or a class of functions, with only placeholders."""
    if isinstance(tree, ast.FunctionDef):
        return all(map(_is_placeholder, _filter_body(tree.body)))
    return isinstance(tree, ast.ClassDef) and all(map(is_empty_definition, _filter_body(tree.body)))


def _is_placeholder(tree: ast.stmt) -> bool:
    if isinstance(tree, ast.Return) and isinstance(tree.value, ast.Constant | None):
        return tree.value is None or tree.value.value in (None, ...)
    return isinstance(tree, ast.Raise) and "NotImplemented" in ast.unparse(tree)


@lru_cache(maxsize=256)  # Each slice of a program asks again.
def is_unedited_stub(tree: ast.stmt | None, starter: str) -> bool:
    """Return whether the definition `tree` is empty, or its body is still `starter`."""
    if starter and isinstance(tree, ast.FunctionDef | ast.ClassDef):
        return is_empty_definition(tree) or ast.compare(
            _build_module(tree.body), _parse_starter(starter)
        )
    return is_empty_definition(tree)


def _build_module(body: list[ast.stmt]) -> ast.Module:
    return ast.Module(_filter_body(body), [])


@cache
def _parse_starter(starter: str) -> ast.Module:
    return _build_module(ast.parse(inspect.cleandoc("\n" + starter), LEARNER_FILENAME).body)


def find_misspelled_name(exercise_id: str, names: Iterable[str]) -> str | None:
    """Return the first of `names` that is a misspelling of `exercise_id`."""
    other_names = (name for name in names if name != exercise_id)
    return next((n for n in other_names if find_closest_exercise_id(n) == exercise_id), None)


@lru_cache(maxsize=4096)
def find_closest_exercise_id(name: str) -> str | None:
    """Return the id of the course's exercise that `name` equals or resembles."""
    from autograder.exercises.catalogue import load_course

    ids = {_normalize_name(exercise.id): exercise.id for exercise in load_course()}
    key = _normalize_name(name)
    if exact_id := ids.get(key) or ids.get(_NAME_AFFIX.sub("", key)):
        return exact_id
    matches = difflib.get_close_matches(key, ids, n=1, cutoff=0.75 if len(key) < 6 else 0.85)
    return ids[matches[0]] if matches else None


def _normalize_name(name: str) -> str:
    return name.lower().replace("_", "")
