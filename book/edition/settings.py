"""Read the title and the `edition` table of `_config.yml`. `docs/editions.md` is the guide."""

import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from autograder.core.errors import InputError
from autograder.core.i18n import LANGUAGES, _, get_language
from autograder.exercises.assignment_file import read_assignment
from autograder.exercises.catalogue import load_chapters, select_exercises

CONFIG_PATH = Path(__file__).parents[2] / "_config.yml"
DEFAULT_TITLE = "Linear regression"
_EDITION_KEYS = ("titles", "chapters", "withhold", "repository")
_REPOSITORY = re.compile(r"(?:https://github\.com/)?([\w-]+/[\w.-]+?)(?:\.git)?/?", re.ASCII)


@dataclass(frozen=True)
class Edition:
    """The settings that make a site differ from the whole course."""

    title: str
    titles: dict[str, str]
    """The title by language code, where it is not `title`."""
    chapters: frozenset[int] | None
    """The numbers of the chosen chapters, or None for all those in `_toc.yml`."""
    withheld_ids: frozenset[str]
    repository: str = ""
    """The public GitHub repository from which Colab opens the workbooks, as "owner/name"."""

    def get_title(self) -> str:
        """Return the title in the current language."""
        fallback = _("Linear regression") if self.title == DEFAULT_TITLE else self.title
        return self.titles.get(get_language(), fallback)


class _StrictLoader(yaml.BaseLoader):
    """Reads each scalar as text, and refuses a repeated key, whose first value would be lost."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys = [key.value for key, _value in node.value]
        if repeated := [key for key in keys if keys.count(key) > 1]:
            raise InputError(_("`{key}` is set twice. Merge the two.").format(key=repeated[0]))
        return super().construct_mapping(node, deep)


@cache
def load_edition() -> Edition:
    """Return the edition that the project's `_config.yml` describes."""
    return read_edition(CONFIG_PATH)


def read_edition(path: Path) -> Edition:
    """Return the edition in the YAML file at `path`, or raise `InputError` with the cause."""
    try:
        return _build_edition(yaml.load(path.read_text("utf-8-sig"), _StrictLoader), path.parent)
    except UnicodeDecodeError:
        cause = _("Save this file as UTF-8.")
    except yaml.YAMLError as error:
        cause = _("This is not valid YAML: {error}").format(error=error)
    except InputError as error:
        cause = str(error)
    raise InputError(f"{path}: {cause}")


def _build_edition(document: Any, directory: Path) -> Edition:
    config = _require_table(document, "_config.yml")
    _reject_misplaced_keys(config)
    table = _require_table(config.get("edition"), "edition", _EDITION_KEYS)
    titles = _require_table(table.get("titles"), "titles", LANGUAGES)
    chapters = [_parse_chapter(item) for item in _require_list(table, "chapters")]
    selectors = _require_list(table, "withhold")
    return Edition(
        _require_text(config.get("title", DEFAULT_TITLE), "title"),
        {language: _require_text(title, language) for language, title in titles.items()},
        frozenset(chapters) or None,
        frozenset(id_ for selector in selectors for id_ in _select_ids(selector, directory)),
        _parse_repository(table.get("repository", "")),
    )


def _parse_repository(value: Any) -> str:
    if isinstance(value, str) and (match := _REPOSITORY.fullmatch(value)):
        return match[1]
    if value:
        raise _build_type_error("repository", _("a GitHub repository, such as owner/name"), value)
    return ""


def _reject_misplaced_keys(table: dict[str, Any]) -> None:
    """Refuse a key of the edition outside `edition`, which would silently publish the answers."""
    for key, value in table.items():
        if key == "edition":
            continue
        for name in [key, *(value if isinstance(value, dict) else ())]:
            if difflib.get_close_matches(name.lower(), ["edition", "chapters", "withhold"], 1, 0.8):
                message = _(
                    "`{key}` is misplaced or misspelt. Write `edition:` without indentation, and "
                    "indent `titles`, `chapters` and `withhold` under it."
                )
                raise InputError(message.format(key=name))


def _build_type_error(key: str, expected: str, value: Any) -> InputError:
    message = _("`{key}` must be {expected}, but it is {value}.")
    return InputError(message.format(key=key, expected=expected, value=repr(value)))


def _require_table(value: Any, key: str, valid_keys: Collection[str] = ()) -> dict[str, Any]:
    if not isinstance(table := value or {}, dict):
        raise _build_type_error(key, _("lines of the form `key: value`"), value)
    if unknown_keys := [name for name in table if valid_keys and name not in valid_keys]:
        problem = _("{key} is not expected here.").format(key=repr(unknown_keys[0]))
        advice = _("Choose from: {known}.").format(known=", ".join(valid_keys))
        raise InputError(f"{problem} {advice}")
    return table


def _require_text(value: Any, key: str) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise _build_type_error(key, _("text in quotes"), value)
    return " ".join(value.split())


def _require_list(table: dict[str, Any], key: str) -> list[str]:
    items = table.get(key) or []
    if not (isinstance(items, list) and all(isinstance(item, str) for item in items)):
        raise _build_type_error(key, _("a list in square brackets, such as [1, 2, 3]"), items)
    return items


def _parse_chapter(text: str) -> int:
    if not (text.isdecimal() and int(text) in load_chapters()):
        message = _("`chapters` has {value}, but the chapters are numbered 1 to {last}.")
        raise InputError(message.format(value=repr(text), last=max(load_chapters())))
    return int(text)


def _select_ids(selector: str, directory: Path) -> list[str]:
    """Return the course's exercises in `selector`: an id, a chapter or a file in `directory`."""
    if not selector.lower().endswith(".toml"):
        return [exercise.id for exercise in select_exercises(selector)]
    assignment = read_assignment(directory / Path(selector).expanduser())
    exercises = assignment.exercises or assignment.available_exercises
    return [exercise.id for exercise in exercises if not exercise.is_private]
