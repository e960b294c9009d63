"""Find and load the checks files of private exercises in a learner's directory."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.exercises.catalogue import load_course, load_declarations
from autograder.handouts.migration import migrate_checks

CHECKS_FILE_NAME_SUFFIX = "_checks.py"
CHECKS_VARIABLE = "CHECKS_FILE"
"""The name of the global variable in which a workbook stores the name of its checks file."""
ASSIGNED_EXERCISES_PREFIX = "# Assigned: "
"""The prefix of the comment that lists the exercises of a workbook for part of a chapter."""

_CHECKS_ASSIGNMENT = re.compile(rf"""^{CHECKS_VARIABLE} *= *["'](.+?)["']""", re.MULTILINE)
_ASSIGNED_EXERCISES = re.compile(rf"^{ASSIGNED_EXERCISES_PREFIX}(\w+(?:,\w+)*)$", re.MULTILINE)
_LEGACY_CHECKS_NAME = "extra_checks.py"  # The checks file of commit c658d56, which has no manifest.
_MANIFEST_PREFIX = "# linreg manifest: "


class Manifest(NamedTuple):
    """The first line of a checks file: its origin, and the digests of unedited workbooks."""

    file_name: str
    """The name of the assignment's TOML file. The field names are stored as JSON keys."""
    path_digest: str
    """The digest of that file's absolute path."""
    exercise_ids: list[str]
    workbook_digests: dict[str, str]

    def format_header(self) -> str:
        """Return the line that `read_manifests` reads."""
        return f"{_MANIFEST_PREFIX}{json.dumps(self._asdict())}\n"


def parse_manifest(first_line: bytes) -> Manifest | None:
    """Return the manifest in a file's `first_line`, or None. Unknown keys are ignored."""
    with suppress(KeyError, TypeError, ValueError):
        if (line := first_line.decode("utf-8-sig")).startswith(_MANIFEST_PREFIX):
            fields = json.loads(line.removeprefix(_MANIFEST_PREFIX))
            return Manifest(*(fields[name] for name in Manifest._fields))
    return None


def read_manifests(directory: Path) -> dict[str, Manifest]:
    """Return the manifest of each checks file in `directory` by name, the newest last.

    Files are not imported: a learner's module may have the same suffix.
    """
    manifests = []
    for path in directory.glob(f"*{CHECKS_FILE_NAME_SUFFIX}"):
        with suppress(OSError), path.open("rb") as file:
            if manifest := parse_manifest(file.readline()):
                manifests.append((path.stat().st_mtime_ns, path.name, manifest))
    return {name: manifest for _mtime, name, manifest in sorted(manifests)}


def find_checks_name(sources: Iterable[str]) -> str | None:
    """Return the value assigned to `CHECKS_FILE` in the cell `sources`, or None."""
    return next((match[1] for text in sources if (match := _CHECKS_ASSIGNMENT.search(text))), None)


def find_assigned_ids(sources: Iterable[str]) -> str | None:
    """Return the comma-separated ids that a comment in the cell `sources` assigns, or None."""
    return next((match[1] for text in sources if (match := _ASSIGNED_EXERCISES.search(text))), None)


def get_checks_version(directory: Path) -> tuple[bytes, ...]:
    """Return a value that changes whenever a checks file in `directory` does."""
    return tuple(
        map(Path.read_bytes, filter(Path.is_file, directory.glob(f"*{CHECKS_FILE_NAME_SUFFIX}")))
    )


def load_course_and_private_exercises(
    directory: Path, checks_name: str | None = None
) -> tuple[Exercise, ...]:
    """Return the course's exercises, then the private ones in the learner's `directory`.

    If `checks_name` is None, all checks files are loaded, and the newest wins a duplicate id.
    """
    names = [_LEGACY_CHECKS_NAME] * (directory / _LEGACY_CHECKS_NAME).is_file()
    names += read_manifests(directory)
    if checks_name:
        if checks_name not in names:
            message = _("{file} is missing or damaged. Copy it from the handout again.")
            raise InputError(message.format(file=directory / checks_name))
        names = [checks_name]
    private_exercises = {}
    for index, name in enumerate(names):
        for exercise in load_declarations(directory / name, migrate_checks):
            exercise.chapter = -index  # Each checks file forms a chapter of its own.
            private_exercises[exercise.id] = exercise
    return (*load_course(), *private_exercises.values())
