"""Build `feedback.zip`, which returns each student's feedback in one upload to the LMS."""

import io
import json
import zipfile
from pathlib import Path, PurePosixPath

from autograder.core.checksums import PLACEHOLDER, insert_checksum
from autograder.core.gradebook import Gradebook, Notice, StudentRecord, build_listings
from autograder.core.i18n import _
from autograder.lms import canvas, moodle
from autograder.lms.export import Export
from autograder.lms.roster import build_roster
from autograder.reports.feedback_text import format_feedback

ARCHIVE_NAME = "feedback.zip"


def build_feedback_archive(
    gradebook: Gradebook, export: Export | None, directory: Path
) -> tuple[bytes | None, list[Notice]]:
    """Return the zip for the students with a mark, or None if no LMS can take one, and notices.

    `directory` holds the reports. Moodle needs its `export`: a download alone does not show
    whether an id is a participant's or a team's.
    """
    records = [r for r in gradebook.graded_records if not r.is_missing]
    layout_names = {record.layout_name for record in gradebook.records}
    if isinstance(export, moodle.MoodleExport):
        graded = {record.student: record for record in records}
        members = {
            export.build_feedback_path(row): (directory / graded[student].report_path).read_bytes()
            for row, student in build_roster(export, gradebook.submitted_records).owners.items()
            if student in graded
        }
        text = _(
            "In Moodle, upload upload.csv first, and then feedback.zip with “Upload multiple "
            "feedback files in a zip”."
        )
        return _zip_files(members), [Notice(text)]
    if canvas.LAYOUT.name in layout_names:
        members = {
            canvas.build_feedback_name(r.student): _render_attachment(r, gradebook.title, directory)
            for r in records
            if r.student.attachment
        }
        text = _(
            "In Canvas, upload feedback.zip with “Re-Upload Submissions”, once: each upload adds "
            "a comment."
        )
        omitted_text = _(
            "Not in feedback.zip, since Canvas has no script, notebook, zip or text file of theirs:"
        )
        omitted = [record.student.id for record in records if not record.student.attachment]
        return _zip_files(members), [Notice(text), *build_listings((omitted_text, omitted))]
    if moodle.LAYOUT.name in layout_names:
        text = _(
            "For an up-to-date feedback.zip, pass Moodle's grading worksheet as `--gradebook`."
        )
        return None, [Notice(text)]
    return None, []


def _render_attachment(record: StudentRecord, title: str, directory: Path) -> bytes:
    """Return the feedback in the format of the student's own file, whose name Canvas gives it."""
    text = format_feedback(record, title)
    match PurePosixPath(record.student.attachment).suffix.lower():
        case ".ipynb":
            # An indented block is shown as it is, whatever the student's code or output holds.
            source = "\n".join(f"    {line}" for line in text.splitlines())
            cell = {"cell_type": "markdown", "id": "feedback", "metadata": {}, "source": source}
            notebook = {"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 5}
            text = json.dumps(notebook)
        case ".py":
            text = "".join(f"# {line}".rstrip() + "\n" for line in text.splitlines())
        case ".zip":
            return _zip_files({"feedback.html": (directory / record.report_path).read_bytes()})
    return text.encode("utf-8", "replace")


def _zip_files(files: dict[str, bytes]) -> bytes:
    """Return a zip of `files`, by name. Equal files give equal bytes, with a checksum."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.comment = PLACEHOLDER.encode()
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED, compresslevel=1)
    return insert_checksum(buffer.getvalue())
