"""Each student's weighted total, and the signs that they need help."""

import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from autograder.core.i18n import _
from autograder.reports.class_statistics import STRUGGLING_FRACTION
from autograder.term.students import TermStudent

DECLINE_PERCENT = 20
"""A student is flagged if both of their last two marks are this far below their earlier mean."""


@dataclass(frozen=True)
class TermMark:
    """The marks of `student`, out of 100."""

    student: TermStudent
    percents: dict[str, float | None]
    """By assignment, in order and without the excused ones. None while it has no mark."""
    dropped_names: list[str]
    score: float | None
    """None while an assignment that counts has no mark, or if none counts."""

    @property
    def missing_names(self) -> list[str]:
        """The assignments that count as 0 because nothing was handed in."""
        records = self.student.records
        return [n for n in self.percents if n not in records or records[n].mark.status == "missing"]

    @property
    def warnings(self) -> list[str]:
        """The reasons to think that the student is falling behind."""
        percents = [percent for percent in self.percents.values() if percent is not None]
        earlier, latest, threshold = percents[:-2], percents[-2:], 100 * STRUGGLING_FRACTION
        has_declined = earlier and statistics.fmean(earlier) - max(latest) >= DECLINE_PERCENT
        warnings = {
            _("Under half for the term"): self.score is not None and self.score < threshold,
            _("Under half in the last two"): len(latest) == 2 and max(latest) < threshold,
            _("Marks are falling"): has_declined,
            _("Did not hand in the latest"): set(list(self.percents)[-1:])
            & set(self.missing_names),
        }
        return [label for label, is_set in warnings.items() if is_set]


def compute_term_mark(
    student: TermStudent, weights: Mapping[str, float], drop_count: int
) -> TermMark:
    """Return the mean of `student`'s percentages by `weights`, without the `drop_count` worst."""
    percents = {
        name: _compute_percent(student, name)
        for name in weights
        if name not in student.excused_names
    }
    counted = {name: percent for name, percent in percents.items() if weights[name]}
    known = {name: percent for name, percent in counted.items() if percent is not None}
    if not known or len(known) < len(counted):
        return TermMark(student, percents, [], None)
    kept_names, score = _select_best_assignments(known, weights, max(len(known) - drop_count, 1))
    return TermMark(student, percents, [n for n in known if n not in kept_names], round(score, 2))


def _compute_percent(student: TermStudent, name: str) -> float | None:
    record = student.records.get(name)
    if record is None or record.mark.status == "missing":
        return 0
    return None if record.mark.score is None else 100 * record.mark.score / record.mark.max_score


def _select_best_assignments(
    percents: Mapping[str, float], weights: Mapping[str, float], count: int
) -> tuple[list[str], float]:
    """Return the `count` names of `percents` with the highest weighted mean, and that mean.

    With unequal weights, the lowest percentage is not always the best one to drop. This is
    Dinkelbach's iteration: keep those that add most above the current mean, until it stops rising.
    """
    best_names, best_mean = list[str](), -1.0
    while True:
        names = sorted(percents, key=lambda n: weights[n] * (best_mean - percents[n]))[:count]
        mean = statistics.fmean([percents[n] for n in names], [weights[n] for n in names])
        if mean <= best_mean:
            return best_names, best_mean
        best_names, best_mean = names, mean


def find_persistent_mistakes(
    students: Sequence[TermStudent],
) -> dict[str, list[tuple[TermStudent, dict[str, list[str]]]]]:
    """Return, by mistake id, who made it in several assignments, and in which exercises of each.

    The mistake that most students repeat comes first.
    """
    repeats = defaultdict(list)
    for student in students:
        occurrences: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for name, record in student.records.items():
            for verdict in (v for v in record.result.exercises if v.is_wrong):
                for mistake_id in verdict.mistakes:
                    occurrences[mistake_id][name].append(verdict.id)
        for mistake_id, exercise_ids in occurrences.items():
            if len(exercise_ids) > 1:
                repeats[mistake_id].append((student, dict(exercise_ids)))
    return dict(sorted(repeats.items(), key=lambda item: -len(item[1])))
