"""The result of grading one exercise, and one student."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["passed", "failed", "error", "timeout", "not_attempted"]


@dataclass(frozen=True)
class Location:
    """A faulty `line` of `file`, or of its `cell` if it is a notebook. Both count from 1."""

    file: str
    cell: int | None
    line: int


@dataclass(frozen=True)
class Verdict:
    """Status, score and feedback for one exercise."""

    id: str
    status: Status
    score: float | None
    """None if the grader could not evaluate the answer, which then needs review."""
    max_score: float
    mistakes: list[str]
    """The ids of the diagnoses, both declared and general."""
    message: str
    """The feedback: text with `code` in backticks, and numbers from public cases only."""
    picture: str = ""
    """An SVG of the learner's curve beside the expected one, on a public case."""
    locations: list[Location] = field(default_factory=list)
    """The faulty lines. It is empty before the search, and if the search is unsure."""
    edit_hint: str = ""
    """A diff that makes the answer pass. It is shown only on request, and is never stored."""

    @property
    def is_wrong(self) -> bool:
        """Whether the answer was evaluated and did not pass, so that it has a fault to locate."""
        return self.score is not None and self.status in ("failed", "error", "timeout")

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that `results.json` holds."""
        fields = {k: v for k, v in vars(self).items() if k not in ("picture", "edit_hint")}
        return fields | {"locations": list(map(vars, self.locations))}


@dataclass(frozen=True)
class StudentResult:
    """The verdicts and the total score of one student."""

    id: str
    max_score: float
    exercises: list[Verdict] = field(default_factory=list)
    reason: str = ""
    """Why the submission needs review, or ""."""

    @property
    def status(self) -> Literal["graded", "needs_review"]:
        """Whether the score is final."""
        return "needs_review" if self.reason else "graded"

    @property
    def score(self) -> float | None:
        """The total, or None if the submission needs review."""
        return None if self.reason else round(sum(v.score or 0 for v in self.exercises), 2)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that `results.json` holds."""
        return {
            "id": self.id,
            "status": self.status,
            "score": self.score,
            "max_score": self.max_score,
            **({"reason": self.reason} if self.reason else {}),
            "exercises": [verdict.to_dict() for verdict in self.exercises],
        }
