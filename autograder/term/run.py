"""One run of `linreg term`: write the term's `grades.csv` and `index.html`."""

import os
import statistics
from collections.abc import Mapping, Sequence
from pathlib import Path

from autograder.batch.output_directory import TERM_KEY, open_output_directory
from autograder.core.checksums import append_html_checksum
from autograder.core.errors import InputError
from autograder.core.gradebook import Notice, build_listings, escape_formula, format_points
from autograder.core.i18n import _
from autograder.exercises.catalogue import load_course
from autograder.reports.exports import encode_csv
from autograder.reports.pages import render_template
from autograder.reports.summary import format_notices, print_lines
from autograder.term.assignments import GradedAssignment, read_assignments
from autograder.term.students import join_students
from autograder.term.totals import TermMark, compute_term_mark, find_persistent_mistakes

LMS_ROUNDING_PERCENT = 0.5


def write_term(
    directories: Sequence[Path], output_path: Path, weights: Mapping[str, float], drop_count: int
) -> None:
    """Join `directories` into `output_path`. An assignment that `weights` lacks has weight 1."""
    if any(output_path.glob("results*.json")):
        message = _("{path} holds an assignment's marks. Give the term an `--out` of its own.")
        raise InputError(message.format(path=output_path))
    # A pattern such as marks/* also matches the output of an earlier run.
    assignments = read_assignments([d for d in directories if d.resolve() != output_path.resolve()])
    weights = _resolve_weights(assignments, weights, drop_count)
    students = join_students(assignments)
    marks = [compute_term_mark(student, weights, drop_count) for student in students]
    notices = _describe_term(assignments, marks, weights, drop_count)
    page = render_template(
        "term.html",
        marks=marks,
        notices=notices,
        weights=weights,
        means={name: _compute_mean(marks, name) for name in weights},
        urls={
            a.name: Path(os.path.relpath(a.directory.resolve(), output_path.resolve())).as_posix()
            for a in assignments
        },
        mistakes=find_persistent_mistakes(students),
        advice={(e.id, m.id): m for e in load_course() for m in e.mistakes},
    )
    with open_output_directory(output_path) as output:
        output.commit_values({TERM_KEY: ""})
        names = [
            output.write_file("grades.csv", _render_grades_csv(marks, list(weights))),
            output.write_file("index.html", append_html_checksum(page)),
        ]
        output.remove_superseded_files()
    print_lines(format_notices(*notices))
    print_lines(_("Wrote {path}").format(path=output_path / name) for name in names)


def _resolve_weights(
    assignments: Sequence[GradedAssignment], weights: Mapping[str, float], drop_count: int
) -> dict[str, float]:
    """Return the weight of each of `assignments`, by name. `weights` may name its directory."""
    resolved = {assignment.name: 1.0 for assignment in assignments}
    names = {assignment.directory.resolve(): assignment.name for assignment in assignments}
    for key, weight in weights.items():
        if not (name := key if key in resolved else names.get(Path(key).resolve())):
            message = _("`--weight` names {name}, which is not one of {known}.")
            raise InputError(message.format(name=repr(key), known=", ".join(resolved)))
        resolved[name] = weight
    if drop_count >= sum(map(bool, resolved.values())):
        raise InputError(_("With these weights and `--drop-lowest`, no assignment would count."))
    return resolved


def _compute_mean(marks: Sequence[TermMark], name: str) -> float | None:
    percents = [percent for mark in marks if (percent := mark.percents.get(name)) is not None]
    return statistics.fmean(percents) if percents else None


def _describe_term(
    assignments: Sequence[GradedAssignment],
    marks: Sequence[TermMark],
    weights: Mapping[str, float],
    drop_count: int,
) -> list[Notice]:
    summary = _("Students: {count}. Weights: {weights}. Lowest marks dropped: {dropped}.").format(
        count=len(marks),
        weights=", ".join(f"{name} = {weight:g}" for name, weight in weights.items()),
        dropped=drop_count,
    )
    absent = {
        m.student.id: [n for n in m.missing_names if n not in m.student.records] for m in marks
    }
    absent_text = _("Counted as 0, having no row in these assignments. Check for another id:")
    adjusted_text = _(
        "These have adjustments that count here, but are not yet in their own files. "
        "Grade them again:"
    )
    differences = [
        f"{mark.student.id}: {name}: {format_points(lms)}% ≠ {format_points(percent)}%"
        for mark in marks
        for name, percent in mark.percents.items()
        if (lms := mark.student.lms_percents.get(name)) is not None
        if percent is not None and abs(lms - percent) > LMS_ROUNDING_PERCENT
    ]
    differences_text = _(
        "The LMS's export had the first mark, and the second counts here. To keep the LMS's, "
        "put it in that assignment's adjustments.csv:"
    )
    return [
        Notice(summary),
        *build_listings(
            (absent_text, [f"{key}: {', '.join(names)}" for key, names in absent.items() if names]),
            (
                _("No total yet, since work is unmarked or needs review:"),
                [m.student.id for m in marks if _get_status(m) == "pending"],
            ),
            (differences_text, differences),
            (adjusted_text, [a.name for a in assignments if a.has_new_adjustments]),
        ),
    ]


def _get_status(mark: TermMark) -> str:
    if mark.score is not None:
        return "graded"
    return "pending" if None in mark.percents.values() else "excused"


def _render_grades_csv(marks: Sequence[TermMark], names: Sequence[str]) -> bytes:
    header = ["id", "name", "status", "score", "max_score", *names, "dropped", "missing", "notes"]
    rows = (
        [
            mark.student.id,
            mark.student.name,
            _get_status(mark),
            *map(format_points, [mark.score, 100]),
            *(
                format_points(mark.percents[name]) if name in mark.percents else "EX"
                for name in names
            ),
            *map("; ".join, [mark.dropped_names, mark.missing_names, mark.warnings]),
        ]
        for mark in marks
    )
    return encode_csv(
        list(map(escape_formula, header)), (list(map(escape_formula, row)) for row in rows)
    )
