"""A student's mark: the grader's scores, then people's adjustments, then the late penalty."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from autograder.core.gradebook import StudentRecord

TOTAL = ""
"""The item id of an adjustment to the total."""

MarkStatus = Literal["graded", "needs_review", "pending", "missing"]


@dataclass(frozen=True)
class Adjustment:
    """A person's `score` or `comment` for an exercise, a written question or the total."""

    score: float | None
    comment: str = ""
    work_digest: str = ""
    """The digest of the work that the person saw."""
    replaced: Adjustment | None = field(default=None, compare=False, repr=False)
    """The marking page's own adjustment, if this one takes precedence over it."""


@dataclass(frozen=True)
class Mark:
    """The scores that count. A total is None unless `status` is "graded"."""

    status: MarkStatus
    max_score: float
    item_scores: dict[str, float | None]
    """By exercise or question id."""
    score: float | None = None
    score_before_penalty: float | None = None

    @property
    def penalty(self) -> float:
        """The points lost for lateness."""
        return round((self.score_before_penalty or 0) - (self.score or 0), 2)


def compute_mark(record: StudentRecord) -> Mark:
    """Return the mark of `record`. An adjusted total is final, and has no late penalty."""
    overrides = {key: a.score for key, a in record.adjustments.items() if a.score is not None}
    total = overrides.pop(TOTAL, None)
    scores = {verdict.id: verdict.score for verdict in record.result.exercises}
    scores |= dict.fromkeys(record.question_points) | overrides
    max_score = round(record.result.max_score + sum(record.question_points.values()), 2)
    if total is not None:
        return Mark("graded", max_score, scores, total, total)
    if record.automatic_score is None and not _is_review_settled(record, overrides):
        return Mark("needs_review" if record.result.reason else "missing", max_score, scores)
    if record.unmarked_question_ids:
        return Mark("pending", max_score, scores)
    subtotal = round(sum(score or 0 for score in scores.values()), 2)
    penalty = max_score * record.lateness.percent / 100 if record.lateness else 0
    return Mark("graded", max_score, scores, round(max(subtotal - penalty, 0), 2), subtotal)


def _is_review_settled(record: StudentRecord, overrides: dict[str, float]) -> bool:
    """Whether `overrides` has a score for each exercise of `record` that is in doubt."""
    verdicts = record.result.exercises
    # A file that could not be read may hold the answer to any exercise that has none.
    has_unread_file = any(disposition.use == "refused" for disposition in record.dispositions)
    doubtful_ids = {v.id for v in verdicts if v.score is None and v.max_score}
    if has_unread_file or not doubtful_ids:
        answered_ids = {v.id for v in verdicts if v.status != "not_attempted"}
        doubtful_ids |= set(record.counted_ids) - answered_ids
    return bool(overrides.keys() & record.counted_ids) and doubtful_ids <= overrides.keys()
