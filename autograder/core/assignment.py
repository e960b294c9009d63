"""An assignment: its exercises, their points and the limits under which they run."""

import copy
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.core.exercise import Exercise
from autograder.core.gradebook import DEFAULT_BOOK_URL
from autograder.core.late_policy import LatePolicy
from autograder.core.limits import Limits
from autograder.core.questions import Question


@dataclass(frozen=True)
class Assignment:
    """The settings that a handout and its grading share."""

    available_exercises: tuple[Exercise, ...]
    """The course's exercises and the private ones."""
    exercises: tuple[Exercise, ...] = ()
    """The assigned exercises. Empty if none is named."""
    private_paths: tuple[Path, ...] = ()
    limits: Limits = field(default_factory=Limits)
    timeout_seconds: float | None = None
    """Processor time for one case, if it overrides that of each exercise."""
    language: str | None = None
    seed: int | None = None
    title: str = ""
    due: datetime | None = None
    book_url: str = DEFAULT_BOOK_URL
    """The root of the book's site, which the reports link to."""
    path: Path | None = None
    """The assignment file, if there is one."""
    late_policy: LatePolicy | None = None
    questions: tuple[Question, ...] = ()

    @property
    def required_modules(self) -> set[str]:
        """The modules besides NumPy that the assigned exercises need."""
        return {name for exercise in self.exercises for name in exercise.needs}

    def override_exercises(
        self, points: Mapping[str, float], timeout_seconds: float | None
    ) -> Assignment:
        """Return a copy with `points`, by exercise id, and `timeout_seconds` for every case."""

        def copy_exercise(original: Exercise) -> Exercise:
            exercise = copy.copy(original)
            exercise.points = points.get(exercise.id, exercise.points)
            exercise.seconds = timeout_seconds or exercise.seconds
            return exercise

        return replace(
            self,
            available_exercises=tuple(map(copy_exercise, self.available_exercises)),
            exercises=tuple(map(copy_exercise, self.exercises)),
            timeout_seconds=timeout_seconds,
        )


def generate_seed() -> int:
    """Return a seed that no student can guess, and that every JSON reader keeps exact."""
    return secrets.randbits(48)
