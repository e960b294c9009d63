"""Keep each student's answers in the state database, and write `copies.html` from them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from autograder.batch.output_directory import OutputDirectory
from autograder.copies.answers import Answer, extract_answer
from autograder.core import checksums
from autograder.core.exercise import Exercise
from autograder.core.gradebook import Gradebook, Notice, StudentRecord, build_listings
from autograder.core.i18n import _, get_language
from autograder.core.verdict import StudentResult
from autograder.submissions.answer_files import AnswerFiles

if TYPE_CHECKING:  # Imported after the marks are written.
    from autograder.copies.course_material import CourseMaterial

PAGE_NAME = "copies.html"
SMALL_CLASS_SIZE = 200
"""In a smaller class, the page warns that rarity is less certain."""


def extract_answers(
    result: StudentResult, files: AnswerFiles, exercises: Sequence[Exercise]
) -> dict[str, Answer]:
    """Return the answer in `files` to each of `exercises` that `result` shows as attempted."""
    return {
        exercise.id: extract_answer(exercise, sources[0].program, verdict, exercises)
        for exercise, verdict in zip(exercises, result.exercises, strict=False)
        if verdict.status != "not_attempted" and (sources := files.sources[exercise.id])
    }


def store_answers(
    output: OutputDirectory, record: StudentRecord, answers: dict[str, Answer]
) -> None:
    """Store the `answers` of `record` in `output`, for the runs that do not grade it again."""
    output.store_value(_build_key(record), json.dumps(answers))


def write_copies_page(
    output: OutputDirectory, gradebook: Gradebook, software_digest: str
) -> Notice:
    """Compare the work of everyone in `gradebook`, write the page, and return a line on it.

    The page is kept if neither its inputs nor `software_digest` changed.
    """
    from autograder.copies.course_material import build_exercise_material, build_question_material

    try:
        materials = [
            *map(build_exercise_material, gradebook.exercises),
            *map(build_question_material, gradebook.questions),
        ]
        handouts = [
            (m.id, m.handout_words, sorted(m.starter_features), m.has_starter) for m in materials
        ]
        course_digest = _extend_digest(software_digest, handouts)
        records = gradebook.submitted_records
        stored_answers = {r.student.id: output.load_value(_build_key(r)) for r in records}
        students = [(r.name, r.report_path, r.written_answers) for r in records]
        digest = _extend_digest(
            course_digest, [get_language(), gradebook.title, stored_answers, students]
        )
        name = output.select_name(PAGE_NAME, bytes)
        cached, page = output.load_cached(PAGE_NAME, digest), output.read_file(name)
        if cached and page and cached["page"] == checksums.compute_digest(page):
            return Notice(cached["summary"], link=name)
        output.remove_unedited_file(name)
        with _reuse_features(output, materials, course_digest):
            page, summary = _compare_class(gradebook, materials, stored_answers)
    except Exception as error:  # The rest of the run does not depend on it.
        output.remove_unedited_file(PAGE_NAME)
        text = _("The search for copies failed, and the marks stand: {error}")
        return Notice(text.format(error=f"{type(error).__name__}: {error}"[:300]))
    cached = {"page": checksums.compute_digest(page), "summary": summary}
    output.store_cached(PAGE_NAME, digest, cached)
    return Notice(summary, link=output.write_file(PAGE_NAME, page))


def _extend_digest(digest: str, inputs: object) -> str:
    """Return a digest of `digest` and `inputs`. An empty `digest` disables caching, and stays."""
    return digest and checksums.compute_digest(json.dumps([digest, inputs]).encode())


@contextmanager
def _reuse_features(
    output: OutputDirectory, materials: list[CourseMaterial], digest: str
) -> Iterator[None]:
    """Load the feature caches of `materials` that were stored with `digest`, then store them."""
    from autograder.copies.features import Feature

    for material in materials:
        for key, rows in (output.load_cached(f"features {material.id}", digest) or {}).items():
            material.feature_cache[key] = {Feature(*feature): spans for feature, spans in rows}
    yield
    for material in materials:
        entries = {key: list(rows.items()) for key, rows in material.feature_cache.items()}
        output.store_cached(f"features {material.id}", digest, entries)


def _compare_class(
    gradebook: Gradebook, materials: list[CourseMaterial], stored_answers: dict[str, str | None]
) -> tuple[bytes, str]:
    from autograder.copies.groups import find_copies
    from autograder.copies.page import render_copies_page

    answers, unstored_ids = {}, []
    for record in gradebook.submitted_records:
        if (stored := stored_answers[record.student.id]) is None:
            unstored_ids.append(record.student.id)
        code = {key: Answer(*values) for key, values in json.loads(stored or "{}").items()}
        answers[record.student.id] = code | {
            key: Answer(text) for key, text in record.written_answers.items()
        }
    findings = find_copies(materials, answers)
    text = _(
        "The code of these students was not compared, because .linreg/state.db does not hold it. "
        "Grade their files again to include it:"
    )
    notices = build_listings((text, unstored_ids))
    if findings.groups and len(answers) < SMALL_CLASS_SIZE:
        text = _(
            "In a class this small, a common way to answer can look rare. "
            "Be most careful with a match in only one or two exercises."
        )
        notices.append(Notice(text))
    page = checksums.append_html_checksum(render_copies_page(gradebook, findings, notices))
    summary = _("Students with possible copies: {count}.").format(count=len(findings.student_ids))
    if unstored_ids:
        summary += " " + _("Code not compared: {count}.").format(count=len(unstored_ids))
    return page, summary


def _build_key(record: StudentRecord) -> str:
    """The digest keeps another version of the work from being compared in place of this one."""
    return f"answers {record.student.id!a} {record.work_digest}"
