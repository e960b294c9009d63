"""Read and validate an assignment's TOML file."""

import difflib
import math
import re
import tomllib
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from autograder.core.assignment import Assignment
from autograder.core.errors import InputError
from autograder.core.gradebook import DEFAULT_BOOK_URL
from autograder.core.i18n import LANGUAGES, _, set_language
from autograder.core.late_policy import LatePolicy
from autograder.core.limits import Limits
from autograder.core.questions import Question
from autograder.exercises.catalogue import load_course, load_private_exercises, select_exercises

Rule = tuple[Callable[[Any], bool], str]
"""A predicate for a key's value, and a description of the values that it accepts."""
_GRADES_COLUMNS = ("id", "name", "status", "score", "max_score", "late", "notes", "report")
# Page names are appended to it, so it has no query or fragment.
_BOOK_URL = re.compile(r"https?://[\w\[][^\s\\?#]*", re.IGNORECASE)


def load_assignment(
    path: Path | None, only: str | None = None, seed: int | None = None, language: str | None = None
) -> Assignment:
    """Return the assignment at `path`, or else the whole course, and switch to its language.

    `seed` and `language` override the file. `only` holds exercise ids and chapter numbers.
    """
    assignment = read_assignment(path) if path else Assignment(load_course())
    if language := language or assignment.language:
        set_language(language)
    exercises = assignment.exercises
    if only is not None:
        selected = select_exercises(only, assignment.available_exercises)
        try:
            exercises = tuple(select_exercises(only, exercises or selected))
        except InputError:
            message = _("`--only {only}` names an exercise outside the assignment: {assigned}.")
            assigned = ", ".join(exercise.id for exercise in exercises)
            raise InputError(message.format(only=only, assigned=assigned)) from None
    seed = assignment.seed if seed is None else seed
    return replace(assignment, exercises=exercises, language=language, seed=seed)


def read_assignment(path: Path) -> Assignment:
    """Return the assignment in the TOML file at `path`, or raise `InputError` with the cause."""
    try:
        return _build_assignment(tomllib.loads(path.read_text("utf-8-sig")), path)
    except OSError as error:
        cause = error.strerror
    except UnicodeDecodeError:
        cause = _("Save this file as UTF-8.")
    except tomllib.TOMLDecodeError as error:
        cause = _("This is not valid TOML: {error}").format(error=error)
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path}: {cause}")


def _build_assignment(settings: dict[str, Any], path: Path) -> Assignment:
    _validate_table(settings, _build_top_level_rules())
    points, limits = settings.get("points", {}), settings.get("limits", {})
    count_rule: Rule = (lambda v: type(v) is int and v > 0, _("a whole number above 0"))
    _validate_table(
        limits, {"seconds": _build_positive_rule()} | dict.fromkeys(Limits._fields, count_rule)
    )

    private_paths = tuple(path.parent / name for name in settings.get("private", []))
    private = [exercise for file in private_paths for exercise in load_private_exercises(file)]
    private_ids = Counter(exercise.id for exercise in private)
    if duplicates := [name for name, count in private_ids.items() if count > 1]:
        message = _("Two private exercises are called `{name}`. Rename one.")
        raise InputError(message.format(name=duplicates[0]))

    available, selectors = (*load_course(), *private), settings.get("exercises", [])
    ids = {e.id for selector in selectors for e in select_exercises(str(selector), available)}
    if private_ids.keys().isdisjoint(selectors):  # If none is named, all of them are assigned.
        ids.update(private_ids)
    exercises = tuple(exercise for exercise in available if exercise.id in ids)
    _validate_table(points, {e.id: _build_range_rule() for e in exercises or available})
    if exercises and not any(points.get(exercise.id, 1) for exercise in exercises):
        raise InputError(_("Every exercise has 0 points."))

    timeout_seconds = limits.pop("seconds", None)
    return Assignment(
        available,
        exercises,
        private_paths,
        Limits(**limits),
        language=settings.get("language"),
        seed=settings.get("seed"),
        title=settings.get("title", ""),
        due=_normalize_deadline(settings.get("due")),
        book_url=settings.get("book_url", DEFAULT_BOOK_URL),
        path=path,
        late_policy=_build_late_policy(settings),
        questions=_build_questions(settings.get("questions", []), [e.id for e in available]),
    ).override_exercises(points, timeout_seconds)


def _build_late_policy(settings: dict[str, Any]) -> LatePolicy | None:
    if (late := settings.get("late")) is None:
        return None
    rules = {
        "grace_minutes": _build_range_rule(525_600),
        "percent_per_day": _build_range_rule(100),
        "cutoff_days": _build_range_rule(),
        "extensions": _build_top_level_rules()["late"],
    }
    _validate_table(late, rules)
    _require_keys(settings, ["due"], "[late]")
    extensions = late.get("extensions", {})
    _validate_table(extensions, dict.fromkeys(extensions, _build_time_rule()))
    deadlines = {key: str(_normalize_deadline(due)) for key, due in extensions.items()}
    return LatePolicy(**late | {"extensions": deadlines})


def _build_questions(tables: list[dict[str, Any]], used_ids: list[str]) -> tuple[Question, ...]:
    """Return the questions in `tables`. Their ids differ from `used_ids`, in any case."""
    text_rule: Rule = (lambda v: type(v) is str and bool(v.strip()), _("text in quotes"))
    used = {key.casefold() for key in [*used_ids, *_GRADES_COLUMNS]}
    rules: dict[str, Rule] = {
        "id": (
            lambda v: (
                type(v) is str
                and bool(re.fullmatch(r"[A-Za-z]\w*", v, re.ASCII))
                and v.casefold() not in used
            ),
            _('a name that no exercise, question or column has, such as "why_square"'),
        ),
        "prompt": text_rule,
        "points": _build_range_rule(),
        "rubric": (lambda v: _is_list_of(v, dict), _("a list of items, each with text and points")),
    }
    points_rule: Rule = (lambda v: type(v) in (int, float) and math.isfinite(v), _("a number"))
    for table in tables:
        _validate_table(table, rules)
        _require_keys(table, ["id", "prompt", "points"], "[[questions]]")
        used.add(table["id"].casefold())
        for item in table.get("rubric", []):
            _validate_table(item, {"text": text_rule, "points": points_rule})
            _require_keys(item, ["text", "points"], "rubric")
        texts = [table["prompt"], *(item["text"] for item in table.get("rubric", []))]
        if any(re.search(r"[\b\f\x1b]|\t(?:heta|op|ext|imes)", text) for text in texts):
            message = _("TOML has read a backslash in `{id}` as an escape. Use single quotes.")
            raise InputError(message.format(id=table["id"]))
    return tuple(map(Question.from_dict, tables))


def _build_positive_rule() -> Rule:
    return lambda v: type(v) in (int, float) and 0 < v < math.inf, _("a number above 0")


def _build_range_rule(maximum: float = 1_000_000) -> Rule:
    description = _("a number from 0 to {maximum:,}").format(maximum=maximum)
    return lambda v: type(v) in (int, float) and 0 <= v <= maximum, description


def _build_time_rule() -> Rule:
    return lambda v: isinstance(v, date), _("a time without quotes, such as 2030-03-01T17:00:00")


def _require_keys(table: Mapping[str, Any], keys: list[str], owner: str) -> None:
    if missing_keys := [key for key in keys if key not in table]:
        raise InputError(_("`{owner}` needs `{key}`.").format(owner=owner, key=missing_keys[0]))


def _build_top_level_rules() -> dict[str, Rule]:
    table_rule: Rule = (lambda v: type(v) is dict, _("a table, with its name in square brackets"))
    return {
        "title": (lambda v: type(v) is str, _("text in quotes")),
        "exercises": (
            lambda v: _is_list_of(v, str, int),
            _('a list of ids and chapter numbers, such as [3, "gradient"]'),
        ),
        "private": (lambda v: _is_list_of(v, str), _('a list of files, such as ["extra.py"]')),
        "language": (LANGUAGES.__contains__, " / ".join(f'"{code}"' for code in LANGUAGES)),
        "seed": (lambda v: type(v) is int and v >= 0, _("a whole number, 0 or more")),
        "due": _build_time_rule(),
        "book_url": (
            lambda v: type(v) is str and bool(_BOOK_URL.fullmatch(v)),
            _('an http or https address without ? or #, such as "https://example.org/linreg/"'),
        ),
        "points": table_rule,
        "limits": table_rule,
        "late": table_rule,
        "questions": (lambda v: _is_list_of(v, dict), _("tables, each headed [[questions]]")),
    }


def _is_list_of(value: Any, *item_types: type) -> bool:
    return type(value) is list and bool(value) and all(type(item) in item_types for item in value)


def _validate_table(table: Mapping[str, Any], rules: Mapping[str, Rule]) -> None:
    for key, value in table.items():
        if key not in rules:
            raise InputError(_describe_unknown_key(key, rules))
        is_valid, expected = rules[key]
        if not is_valid(value):
            message = _("`{key}` must be {expected}, but it is {value}.")
            raise InputError(message.format(key=key, expected=expected, value=repr(value)))


def _describe_unknown_key(key: str, valid_keys: Collection[str]) -> str:
    if key in _build_top_level_rules():
        return _("Move `{key}` above the first table.").format(key=key)
    message = _("{key} is not expected here.").format(key=repr(key))
    if similar_keys := difflib.get_close_matches(key.lower(), valid_keys, n=1):
        return message + " " + _("Did you mean `{name}`?").format(name=similar_keys[0])
    return message + " " + _("Choose from: {known}.").format(known=", ".join(valid_keys))


def _normalize_deadline(due: date | None) -> datetime | None:
    """Return `due` without a time zone, like the times in an LMS's file names."""
    if isinstance(due, datetime):
        return due.replace(tzinfo=None)
    return datetime.combine(due, time.max) if due else None
