"""Infer the assigned exercises from those that the class attempted."""

from collections import Counter
from collections.abc import Collection, Sequence

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.submissions.answer_files import find_answer_files
from autograder.submissions.download import Submission
from autograder.submissions.unpacking import UnpackedSubmission


class AttemptCounts:
    """How many of `submissions` attempt each chapter of the `available` exercises."""

    def __init__(self, submissions: Sequence[Submission], available: Sequence[Exercise]) -> None:
        attempts = list(
            filter(None, (_find_attempted_exercises(s, available) for s in submissions))
        )
        self._available, self._student_count = available, len(attempts)
        self._attempted = set[Exercise]().union(*attempts)
        self._counts = Counter(c for attempt in attempts for c in {e.chapter for e in attempt})
        self._common_chapters = {c for c in self._counts if 2 * self._counts[c] >= len(attempts)}

    def infer_exercises(self) -> tuple[tuple[Exercise, ...], str]:
        """Return the exercises of each attempted chapter, and a warning if they may be wrong."""
        if not self._attempted:
            raise InputError(_("Nobody attempted any exercise. Name those set with `--only`."))
        exercises = tuple(e for e in self._available if e.chapter in self._counts)
        common = [e for e in exercises if e.chapter in self._common_chapters]
        text = _("Only {count} of {total} students attempted chapter {chapter}.")
        warnings = [
            text.format(count=self._counts[chapter], total=self._student_count, chapter=chapter)
            for chapter in sorted(self._counts.keys() - self._common_chapters)
        ]
        if unattempted_ids := [e.id for e in common if e not in self._attempted]:
            warnings.append(_("Nobody attempted {names}.").format(names=", ".join(unattempted_ids)))
        if warnings:
            likely = [e for e in common if e in self._attempted] or exercises
            text = _("So the totals may be wrong. Say what was set, as in `--only {ids}`.")
            warnings.append(text.format(ids=_format_only_option(likely, self._available)))
        return exercises, " ".join(warnings)

    def confirm_exercises(self, stored_ids: Collection[str]) -> tuple[Exercise, ...]:
        """Return the exercises with `stored_ids`, unless half the class did another chapter."""
        stored = tuple(exercise for exercise in self._available if exercise.id in stored_ids)
        if self._common_chapters <= {exercise.chapter for exercise in stored}:
            return stored
        return tuple(e for e in self._available if e.chapter in self._common_chapters)


def _find_attempted_exercises(
    submission: Submission, available: Sequence[Exercise]
) -> list[Exercise]:
    try:
        sources = find_answer_files(UnpackedSubmission(submission), available).sources
    except Exception:  # Grading meets the same error, and reports it for this student alone.
        return []
    return [exercise for exercise in available if sources[exercise.id]]


def _format_only_option(selected: Sequence[Exercise], available: Sequence[Exercise]) -> str:
    """Return `selected` as a value for `--only`, with whole chapters by number."""
    partial = {exercise.chapter for exercise in available if exercise not in selected}
    selectors = (e.id if e.chapter in partial else str(e.chapter) for e in selected)
    return ",".join(dict.fromkeys(selectors))
