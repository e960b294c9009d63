"""The directory in which the code of a handout runs: its checks and data, and the course's data."""

import base64
from collections.abc import Mapping
from contextlib import chdir
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.evaluation.grader import Grader
from autograder.evaluation.recorded import RecordedExercise
from autograder.handouts.checks_files import load_course_and_private_exercises, read_manifests
from autograder.parsing.data_files import read_course_data


class DamagedFileError(InputError):
    """A file cannot be read, for the reason `cause`."""

    def __init__(self, cause: object) -> None:
        advice = _("If the file is from your instructor, download it again.")
        super().__init__(f"{cause}\n{advice}")


class HandoutDirectory:
    """A temporary directory with `files`, which maps relative paths to contents."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._directory = TemporaryDirectory(prefix="linreg-handout-")
        self.path = Path(self._directory.name)
        self._graders: dict[str | None, Grader] = {}
        for name, data in {**read_course_data(), **files}.items():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(data)

    def get_grader(self, checks_name: str | None) -> Grader:
        """Return a grader of the course and the checks file `checks_name`, or raise InputError."""
        if checks_name not in self._graders:
            with chdir(self.path):  # So that messages name a file without this directory.
                self._graders[checks_name] = _load_grader(checks_name)
        return self._graders[checks_name]


@lru_cache(maxsize=1)
def get_directory(encoded_files: tuple[tuple[str, str], ...]) -> HandoutDirectory:
    """Return a directory with `encoded_files`, each a relative path and its content in Base64."""
    return HandoutDirectory({name: base64.b64decode(text) for name, text in encoded_files})


def _load_grader(checks_name: str | None) -> Grader:
    manifest = read_manifests(Path()).get(checks_name or "")
    message = _(
        "{file} is missing or damaged. Open it together with its workbook, or open the whole "
        "handout as a zip."
    ).format(file=checks_name)
    if checks_name and not manifest:
        raise InputError(message)
    try:
        exercises = load_course_and_private_exercises(Path(), checks_name)
    except InputError as error:
        if not isinstance(cause := error.__context__, ModuleNotFoundError):
            raise DamagedFileError(error) from None
        message = _(
            "The checks need `{name}`, which this Python lacks. Install it and the course, run "
            "`linreg serve`, and open the handout there."
        )
        raise InputError(message.format(name=cause.name)) from None
    # A file that is truncated between two statements still loads, without its last `results`.
    complete_ids = {
        e.id for e in exercises if isinstance(e, RecordedExercise) and hasattr(e, "results")
    }
    if manifest and not complete_ids.issuperset(manifest.exercise_ids):
        raise InputError(message)
    return Grader(exercises)
