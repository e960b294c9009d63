"""A graded class as `grades.csv` and `results.json`."""

import csv
import io
import json
from collections.abc import Callable, Iterable
from typing import Any

from autograder.core.gradebook import Gradebook, StudentRecord, escape_formula, format_points
from autograder.reports.feedback_text import list_mark_notes

FORMAT_VERSION = 1


def render_grades_csv(gradebook: Gradebook) -> bytes:
    """Return one row for each student of `gradebook`. One who needs review has no scores."""
    ids, records = list(gradebook.item_points), gradebook.records
    optional: dict[str, Callable[[StudentRecord], float | None]] = {}
    if any(record.adjustments for record in records):
        optional["automatic_score"] = lambda record: record.automatic_score
    if any(record.lateness for record in records):
        optional["score_before_penalty"] = lambda record: record.mark.score_before_penalty
        optional["days_late"] = lambda record: (
            record.lateness.day_count if record.lateness else None
        )
    header = ["id", "name", "status", "score", "max_score", *ids, "late", "notes", "report"]
    rows = (
        [*_build_row(record, ids), *(format_points(get(record)) for get in optional.values())]
        for record in records
    )
    return encode_csv([*header, *optional], rows)


def encode_csv(header: list[str], rows: Iterable[list[str]]) -> bytes:
    """Return `header` and `rows` as a CSV file that Excel opens as UTF-8."""
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode("utf-8-sig", "replace")


def _build_row(record: StudentRecord, item_ids: list[str]) -> list[str]:
    mark = record.mark
    scores = {} if mark.status == "needs_review" else mark.item_scores
    return [
        escape_formula(record.student.id),
        escape_formula(record.name),
        mark.status,
        *map(format_points, [mark.score, mark.max_score, *map(scores.get, item_ids)]),
        "late" if record.student.late else "",
        escape_formula(
            " ".join([record.review_reason, *record.notes, *list_mark_notes(record)]).strip()
        ),
        record.report_path,
    ]


def render_results_json(gradebook: Gradebook, **extra_fields: Any) -> bytes:
    """Return `gradebook` as `results.json`, with `extra_fields` as the last keys."""
    results = {
        "format": FORMAT_VERSION,
        "seed": gradebook.seed,
        "students": [serialize_record(record) for record in gradebook.records],
        "unowned_files": list(gradebook.unowned_paths),
    }
    return encode_json(results | extra_fields)


def encode_json(value: object) -> bytes:
    """Return `value` in the layout of `results.json`."""
    return (json.dumps(value, ensure_ascii=False, indent=1) + "\n").encode("utf-8", "replace")


def serialize_record(record: StudentRecord) -> dict[str, Any]:
    """Return `record` as an element of `students` in `results.json`, with the scores that count."""
    student, mark = record.student, record.mark
    exercises = [verdict.to_dict() for verdict in record.result.exercises]
    for entry in exercises:
        if (adjustment := record.adjustments.get(entry["id"])) and adjustment.score is not None:
            entry.update(score=adjustment.score, automatic_score=entry["score"])
    fields: dict[str, Any] = {
        "id": student.id,
        "status": mark.status,
        "score": mark.score,
        "max_score": mark.max_score,
        "exercises": exercises,
        "name": record.name,
        "late": student.late,
        "submitted": student.submitted and student.submitted.isoformat(),
        "attempts": student.attempts,
        "files": [{"path": d.path, "use": d.use, "note": d.note} for d in record.dispositions],
        "report": record.report_path,
        "carried_over": record.is_carried_over,
        "layout": record.layout_name,
        "seed": record.seed,
    }
    optional_fields = {
        "reason" if record.review_reason else "settled_reason": record.result.reason,
        "questions": [
            {
                "id": key,
                "score": mark.item_scores[key],
                "max_score": points,
                "answer": record.written_answers.get(key, ""),
            }
            for key, points in record.question_points.items()
        ],
        "adjustments": [
            {"exercise": key, "score": a.score, "comment": a.comment, "work_digest": a.work_digest}
            for key, a in record.adjustments.items()
        ],
        "missing": record.is_missing,
        "enrolled": list(map(vars, record.enrollments)),
        "extension": student.extension and student.extension.isoformat(),
        "attachment": student.attachment,
        "work_digest": record.work_digest,
        "counted_exercises": [] if exercises else list(record.counted_ids),
        "batch": record.batch_number,
        "revision": record.revision,
    }
    if record.name != student.name:
        fields["download_name"] = student.name
    if record.adjustments:
        fields["automatic_score"] = record.automatic_score
    if record.lateness:
        fields |= {
            "lateness": vars(record.lateness),
            "score_before_penalty": mark.score_before_penalty,
        }
    return fields | {key: value for key, value in optional_fields.items() if value}
