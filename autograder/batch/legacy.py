"""Read an output directory of commit c658d56, which stored neither settings nor checksums."""

import csv
import html
import json
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.batch.output_directory import OutputDirectory
from autograder.batch.records import parse_record
from autograder.core.checksums import compute_digest
from autograder.core.exercise import Exercise
from autograder.core.gradebook import AssignmentSettings, Gradebook, StudentRecord
from autograder.core.i18n import LANGUAGES, get_language, set_language
from autograder.exercises import catalogue
from autograder.reports import exports
from autograder.reports.report_paths import assign_report_paths

_RESULTS_KEYS = ["format", "seed", "students", "unowned_files"]
# What `results.json` cannot reproduce of a page, and the course's text, which has changed since.
_UNCOMPARED_PARTS = re.compile(
    "|".join(
        [
            r"\A.*?<main>\n|</main>\n</body>\n</html>\s*\Z",
            r'<img src="data:image/svg\+xml;base64,[\w+/=]*" alt="[^"]*">\n',
            r'(?<=</dl>\n\n)<section class="callout">\n.*?</section>\n',
            r"(?<=<h3>)[^<]* (?=<code>)",
            r'(?<=<p class="mark">\n)<span class="quiet">[^<]*</span> ·\n',
            r"(?<=</p>\n</div>\n)<p>[^\n]*</p>\n(?=<p class=\"people\">|<details>)",
            r'(?<=</code>) <span class="quiet">[\d.]*</span>(?=</td>)',
        ]
    ).encode(),
    re.DOTALL,
)


def recover_records(
    output: OutputDirectory, known_ids: Collection[str], reports: set[str], seed: int | None
) -> Iterator[StudentRecord]:
    """Yield the students of an interrupted run: those with a cached result and one of `reports`."""
    cached = {
        entry["result"]["id"]: entry for entry in map(json.loads, output.load_values("student "))
    }
    if cached.keys() <= set(known_ids):
        return
    for student_id, page in assign_report_paths(sorted({*cached, *known_ids}), {}).items():
        if student_id not in known_ids and page in reports:
            entry = cached[student_id]
            fields = {**entry["result"], "files": entry["fates"], "report": page}
            yield parse_record(fields, seed)


def infer_settings(directory: Path, records: Mapping[str, StudentRecord]) -> AssignmentSettings:
    """Return the settings that `records` and the pages in `directory` show."""
    points: dict[str, float | None] = {}
    for record in records.values():
        points = points or {verdict.id: verdict.max_score for verdict in record.result.exercises}
    if not points:  # No student could be graded, so only the columns name the exercises.
        header = _read_text(directory / "grades.csv").partition("\n")[0]
        points = dict.fromkeys(next(csv.reader([header]), [])[5:-3])
    for name in ("index.html", *(record.report_path for record in records.values())):
        heading = r'<html lang="(\w+)">.*?<p class="eyebrow">(.*?)</p>'
        match = re.search(heading, _read_text(directory / name), re.DOTALL)
        if match and match[1] in LANGUAGES:
            return AssignmentSettings(points, html.unescape(match[2]), match[1])
    return AssignmentSettings(points)


def find_unedited_files(
    directory: Path, results_name: str, results: Mapping[str, Any], records: Sequence[StudentRecord]
) -> dict[str, str]:
    """Return the digest of each file that can be generated again from `results`, by name."""
    settings = infer_settings(directory, {record.student.id: record for record in records})
    exercises = _build_exercises(settings)
    if any(v.id not in settings.points for record in records for v in record.result.exercises):
        return {}
    records = [replace(record, has_legacy_notes=True) for record in records]
    unowned_paths = results.get("unowned_files", [])
    gradebook = Gradebook(settings.title, results["seed"], exercises, records, unowned_paths)
    current_language = get_language()
    set_language(settings.language)
    try:
        names = list(_list_reproducible_files(directory, results_name, results, gradebook))
    finally:
        set_language(current_language)
    return {name: compute_digest((directory / name).read_bytes()) for name in names}


def _list_reproducible_files(
    directory: Path, results_name: str, results: Mapping[str, Any], gradebook: Gradebook
) -> Iterator[str]:
    from autograder.reports import pages

    grades = exports.render_grades_csv(gradebook)
    for path in directory.glob("grades*.csv"):
        if path.read_bytes() == grades:
            yield path.name
    index = pages.render_class_report(gradebook, [], "c658d56/class.html")
    for path in directory.glob("index*.html"):
        if _read_page_body(path) == index.strip():
            yield path.name
    # `results.json` is unedited if it is consistent, and another file confirms each student.
    is_confirmed = _is_consistent(_read_bytes(directory / results_name), results, gradebook)
    rows = set(_read_bytes(directory / "grades.csv").split(b"\r\n"))
    for record, row in zip(gradebook.records, grades.split(b"\r\n")[1:], strict=False):
        expected = pages.render_template(
            "c658d56/student.html", record=record, title=gradebook.title
        )
        actual = _read_page_body(directory / record.report_path)
        if actual == expected.strip():
            yield record.report_path
        else:
            feedback = re.findall(rb"<(?:p|pre)>(.*?)</", expected)
            is_confirmed &= row in rows and (not actual or all(f in actual for f in feedback))
    if is_confirmed:
        yield results_name


def _is_consistent(data: bytes, results: Mapping[str, Any], gradebook: Gradebook) -> bool:
    """Return whether `data` has the layout, the keys and the totals that a run wrote."""
    return (
        list(results) == _RESULTS_KEYS
        and data == exports.encode_json(results)
        and all(
            _is_subset(student, json.loads(json.dumps(exports.serialize_record(record))))
            for student, record in zip(results["students"], gradebook.records, strict=True)
        )
    )


def _is_subset(stored: Any, generated: Any) -> bool:
    """Return whether two JSON values are equal, apart from keys that only `generated` has."""
    if isinstance(stored, dict) and isinstance(generated, dict):
        return all(key in generated and _is_subset(stored[key], generated[key]) for key in stored)
    if isinstance(stored, list) and isinstance(generated, list):
        pairs = zip(stored, generated, strict=False)
        return len(stored) == len(generated) and all(_is_subset(*pair) for pair in pairs)
    return bool(stored == generated)


def _build_exercises(settings: AssignmentSettings) -> list[Exercise]:
    """Return the exercises of `settings`. A private one has only its id and points."""
    classes = {exercise.id: type(exercise) for exercise in catalogue.load_course()}
    exercises = []
    for exercise_id, points in settings.points.items():
        exercise = classes.get(exercise_id, Exercise)()
        vars(exercise).update(id=exercise_id)
        exercise.points = points or exercise.points
        exercises.append(exercise)
    return exercises


def _read_page_body(path: Path) -> bytes:
    return _UNCOMPARED_PARTS.sub(b"", _read_bytes(path)).strip()


def _read_bytes(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _read_text(path: Path) -> str:
    return _read_bytes(path).decode("utf-8-sig", "replace")
