"""Statistics of a class's scores and mistakes. They exclude the students who need review."""

import math
import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from autograder.core.exercise import Exercise
from autograder.core.gradebook import Gradebook, StudentRecord
from autograder.core.i18n import _

BIN_COUNT = 10
STRUGGLING_FRACTION = 0.5
"""A student with less of the exercises' points is flagged."""


@dataclass(frozen=True)
class ScoreDistribution:
    """The distribution of the total scores."""

    mean: float
    median: float
    minimum: float
    maximum: float
    histogram: list[int]
    """The number of students in each tenth of the points. A full score counts in the last."""


@dataclass(frozen=True)
class ExerciseStatistics:
    """The class's results on one exercise."""

    exercise: Exercise
    score_fraction: float
    """The mean share of its points. Only the class report of commit c658d56 shows it."""
    attempted_fraction: float | None
    """The same among those who attempted it, or None if nobody did."""
    status_counts: Counter[str]

    @property
    def difficulty_rank(self) -> float:
        """Lowest for the hardest exercise, and highest for one that nobody attempted."""
        return math.inf if self.attempted_fraction is None else self.attempted_fraction


@dataclass(frozen=True)
class MistakeStatistics:
    """One diagnosis on one exercise, and the records that have it."""

    exercise: Exercise
    id: str
    """Empty for wrong answers whose cause is unknown."""
    records: list[StudentRecord]

    @property
    def advice(self) -> str:
        """The declared advice. A general diagnosis has none, since its text varies."""
        return next((_(m.advice) for m in self.exercise.mistakes if m.id == self.id), "")

    @property
    def example_message(self) -> str:
        """The feedback of the first record."""
        return next(v.message for v in self.records[0].result.exercises if v.id == self.exercise.id)


def compute_score_distribution(gradebook: Gradebook) -> ScoreDistribution | None:
    """Return the distribution of the totals in `gradebook`, or None if nobody has a score."""
    if not (scores := [record.mark.score or 0 for record in gradebook.graded_records]):
        return None
    max_score = gradebook.max_score
    counts = Counter(min(int(round(BIN_COUNT * s / max_score, 6)), BIN_COUNT - 1) for s in scores)
    mean, median = statistics.fmean(scores), statistics.median(scores)
    histogram = [counts[index] for index in range(BIN_COUNT)]
    return ScoreDistribution(mean, median, min(scores), max(scores), histogram)


def summarize_exercises(gradebook: Gradebook) -> list[ExerciseStatistics]:
    """Return the class's results on each exercise of `gradebook`."""
    results = defaultdict(list)
    for record in gradebook.evaluated_records:
        for verdict in record.result.exercises:
            results[verdict.id].append((verdict.status, record.mark.item_scores[verdict.id] or 0))
    rows = []
    for exercise in (e for e in gradebook.exercises if e.points and results[e.id]):
        scores = results[exercise.id]
        attempted = [score for status, score in scores if status != "not_attempted"]
        rows.append(
            ExerciseStatistics(
                exercise,
                statistics.fmean(score for _status, score in scores) / exercise.points,
                statistics.fmean(attempted) / exercise.points if attempted else None,
                Counter(status for status, _score in scores),
            )
        )
    return rows


def list_flags(record: StudentRecord) -> list[str]:
    """Return the labels that call the instructor's attention to `record`."""
    verdicts, mark = record.result.exercises, record.mark
    points = sum(mark.item_scores[verdict.id] or 0 for verdict in verdicts)
    is_struggling = points < STRUGGLING_FRACTION * record.result.max_score
    flags = {
        _("Needs review"): mark.status == "needs_review",
        _("Pending"): mark.status == "pending",
        _("Not handed in"): mark.status == "missing",
        _("Late"): record.student.late,
        _("Struggling"): record.automatic_score is not None and is_struggling,
        _("Imports `solutions`"): any("borrowed-answer" in v.mistakes for v in verdicts),
    }
    return [label for label, is_set in flags.items() if is_set]


def rank_mistakes(gradebook: Gradebook) -> list[MistakeStatistics]:
    """Return the mistakes that cost points in `gradebook`, the most frequent first."""
    exercises, records = {e.id: e for e in gradebook.exercises}, defaultdict(list)
    for record in gradebook.evaluated_records:
        for verdict in record.result.exercises:
            if verdict.status != "passed" and verdict.max_score:
                undiagnosed = [] if verdict.status == "not_attempted" else [""]
                for mistake_id in verdict.mistakes or undiagnosed:
                    records[verdict.id, mistake_id].append(record)
    rows = [MistakeStatistics(exercises[e], m, records[e, m]) for e, m in records]
    return sorted(rows, key=lambda row: (-len(row.records), not row.id))
