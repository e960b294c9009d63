"""Apply an assignment's late policy, and report where it could not be applied."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from datetime import datetime

from autograder.core.assignment import Assignment
from autograder.core.gradebook import Notice, StudentRecord, build_listings, format_points
from autograder.core.i18n import _
from autograder.lms import canvas
from autograder.submissions.enrollment import normalize_id


class LatenessRule:
    """The `due` time and the late policy of `assignment`."""

    def __init__(self, assignment: Assignment) -> None:
        self._due, self._policy = assignment.due, assignment.late_policy
        extensions = self._policy.extensions if self._policy else {}
        self._extensions = {normalize_id(key): (key, time) for key, time in extensions.items()}

    def _find_extension_keys(self, record: StudentRecord) -> set[str]:
        """Return the extensions that name any id of `record`, or of a member of its team."""
        ids = [record.student.id, *(key for e in record.enrollments for key in e.other_ids)]
        return self._extensions.keys() & set(map(normalize_id, ids))

    def apply_policy(self, record: StudentRecord) -> StudentRecord:
        """Return `record` with its lateness, if there is a policy and its time is known."""
        student = record.student
        if not (self._due and self._policy and student.submitted):
            return record.replace_fields(lateness=None)
        times = [self._extensions[key][1] for key in self._find_extension_keys(record)]
        deadline = max(
            self._due, student.extension or self._due, *map(datetime.fromisoformat, times)
        )
        lateness = self._policy.compute_lateness(student.submitted, deadline)
        return record.replace_fields(
            student=replace(student, late=lateness.day_count > 0), lateness=lateness
        )

    def describe_lateness(self, records: Collection[StudentRecord]) -> list[Notice]:
        """Return notices on the penalties in `records`, and on the work that has no time."""
        if not self._policy:
            count = sum(record.student.late for record in records)
            text = _("Late, with no points taken off: {count}.").format(count=count)
            return [Notice(text)] if count else []
        penalties = [
            f"{r.student.id}: {format_points(r.mark.score_before_penalty)}"
            f" → {format_points(r.mark.score)}"
            for r in records
            if r.mark.penalty
        ]
        untimed = [r for r in records if not (r.lateness or r.is_missing)]
        flagged_text = _(
            "The LMS says only that these are late, and gives no time that can be read, so no "
            "points were taken off. Use the LMS's own late policy, or adjust their totals:"
        )
        # Canvas marks late work in its file names, so its other students were on time.
        unknown = [
            r.student.id
            for r in untimed
            if not r.student.late and r.layout_name != canvas.LAYOUT.name
        ]
        unknown_text = _(
            "These have no time of submission, so the late policy was not applied. For Moodle, "
            "pass the grading worksheet as `--gradebook`:"
        )
        used_keys = set[str]().union(*map(self._find_extension_keys, records))
        unused = [
            key
            for normalized, (key, _time) in self._extensions.items()
            if normalized not in used_keys
        ]
        owners = Counter(
            key
            for record in records
            for key in self._find_extension_keys(record)
            | {normalize_id(e.id) for e in record.enrollments}
        )
        ambiguous = [
            key for normalized, (key, _time) in self._extensions.items() if owners[normalized] > 1
        ]
        return build_listings(
            (
                _("These extensions fit several students or teams. Name them by another id:"),
                ambiguous,
            ),
            (_("Marks before and after the late penalty:"), penalties),
            (flagged_text, [record.student.id for record in untimed if record.student.late]),
            (unknown_text, unknown),
            (_("These extensions match no student so far. Check the ids:"), unused),
        )
