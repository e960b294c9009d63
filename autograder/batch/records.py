"""Parse the student records that `results.json` and the state database hold."""

import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from autograder.core.gradebook import (
    REPORTS_DIRECTORY,
    CodeBlock,
    CodeListing,
    EnrolledStudent,
    FileDisposition,
    Student,
    StudentRecord,
)
from autograder.core.late_policy import Lateness
from autograder.core.marks import Adjustment
from autograder.core.verdict import Location, StudentResult, Verdict

PARSE_ERRORS = (AttributeError, KeyError, TypeError, ValueError)


def parse_record(values: Mapping[str, Any], default_seed: int | None) -> StudentRecord:
    """Return the record in `values`, or raise one of `PARSE_ERRORS`. Unknown keys are ignored."""
    if not re.fullmatch(rf"{REPORTS_DIRECTORY}/[\w~.-]+\.html", values["report"]):
        raise ValueError(f"report {values['report']!r} is not a page in {REPORTS_DIRECTORY}/")
    times = {
        key: datetime.fromisoformat(values[key])
        for key in ("submitted", "extension")
        if values.get(key)
    }
    name = values.get("download_name", values.get("name", ""))
    student = _build_dataclass(Student, {**values, **times, "name": name})
    verdicts = list(map(parse_verdict, values["exercises"]))
    scores = [verdict.score or 0 for verdict in verdicts]
    if not isinstance(student.id, str) or not all(type(s) in (int, float) for s in scores):
        raise TypeError(f"student {student.id!r} must have a string id and numeric scores")
    questions = values.get("questions", [])
    max_score = round(values["max_score"] - sum(q["max_score"] for q in questions), 2)
    reason = values.get("settled_reason", values.get("reason", ""))
    return StudentRecord(
        student,
        StudentResult(student.id, max_score, verdicts, reason),
        [_build_dataclass(FileDisposition, file) for file in values["files"]],
        report_path=values["report"],
        layout_name=values.get("layout", ""),
        seed=values.get("seed", default_seed),
        revision=values.get("revision", ""),
        is_carried_over=values.get("carried_over", False),
        batch_number=values.get("batch", 0),
        listings=parse_listings(values.get("listings", {})),
        fingerprint=values.get("fingerprint", ""),
        context_digest=values.get("context_digest", ""),
        is_missing=values.get("missing", False),
        enrollments=[_build_dataclass(EnrolledStudent, e) for e in values.get("enrolled", [])],
        work_digest=values.get("work_digest", ""),
        counted_ids=values.get("counted_exercises", [v.id for v in verdicts if v.max_score]),
        question_points={question["id"]: question["max_score"] for question in questions},
        written_answers={q["id"]: q["answer"] for q in questions if q["answer"]},
        adjustments={
            entry["exercise"]: _build_dataclass(Adjustment, entry)
            for entry in values.get("adjustments", [])
        },
        lateness=_build_dataclass(Lateness, values["lateness"]) if "lateness" in values else None,
    )


def parse_verdict(values: Mapping[str, Any]) -> Verdict:
    """Return the grader's own verdict in `values`. An earlier version stored no `locations`."""
    locations = [_build_dataclass(Location, location) for location in values.get("locations", [])]
    score = values.get("automatic_score", values["score"])
    return _build_dataclass(Verdict, {**values, "locations": locations, "score": score})


def parse_listings(values: Mapping[str, Any]) -> dict[str, CodeListing]:
    """Return the listings in `values`, by exercise id."""
    return {
        key: CodeListing([CodeBlock(**b) for b in listing["blocks"]], listing["omitted_line_count"])
        for key, listing in values.items()
    }


def _build_dataclass[T](cls: type[T], values: Mapping[str, Any]) -> T:
    names = vars(cls)["__dataclass_fields__"]
    return cls(**{name: value for name, value in values.items() if name in names})
