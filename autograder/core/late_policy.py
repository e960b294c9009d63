"""What late work costs."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Lateness:
    """The days that have begun since a student's deadline, and the share of the points lost."""

    day_count: int = 0
    percent: float = 0
    is_past_cutoff: bool = False


@dataclass(frozen=True)
class LatePolicy:
    """The field names are keys of `[late]` in the assignment's file."""

    grace_minutes: float = 0
    percent_per_day: float = 0
    """Of the assignment's points."""
    cutoff_days: float | None = None
    extensions: dict[str, str] = field(default_factory=dict)
    """A student's own deadline in ISO format, by id."""

    def compute_lateness(self, submitted: datetime, deadline: datetime) -> Lateness:
        """Return the lateness of work `submitted` against `deadline`. Grace only forgives."""
        delay = submitted - deadline
        if delay <= timedelta(minutes=self.grace_minutes):
            return Lateness()
        days = delay / timedelta(days=1)
        is_past_cutoff = self.cutoff_days is not None and days > self.cutoff_days
        percent = 100 if is_past_cutoff else min(100, math.ceil(days) * self.percent_per_day)
        return Lateness(math.ceil(days), percent, is_past_cutoff)
