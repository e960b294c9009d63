"""Write each student's report, unless the one on disk is up to date."""

from collections.abc import Collection, Iterable
from dataclasses import replace
from itertools import batched

from autograder.batch.history import History, store_record
from autograder.batch.output_directory import OutputDirectory
from autograder.core.assignment import Assignment
from autograder.core.checksums import append_html_checksum
from autograder.core.filenames import get_base_name
from autograder.core.gradebook import StudentRecord
from autograder.reports.report_paths import assign_report_paths

_BATCH_SIZE = 50
"""How many reports share a transaction."""


class StudentReports:
    """The reports in `output` on `student_ids`, under `title`. `history` has their last records.

    An outdated report is removed before its record is stored. So a report that exists shows the
    stored record, at whatever point a run was killed.
    """

    def __init__(
        self,
        output: OutputDirectory,
        history: History,
        assignment: Assignment,
        title: str,
        student_ids: Collection[str],
    ) -> None:
        self._output, self._assignment, self._title = output, assignment, title
        self._earlier_records, self._existing_paths = history.records, output.list_reports()
        base_paths = {key: get_base_name(r.report_path) for key, r in history.records.items()}
        self._base_paths = assign_report_paths(student_ids, base_paths)
        # A student who was missing, and has now handed work in under another id.
        self._obsolete_paths = [
            record.report_path for key, record in history.records.items() if key not in student_ids
        ]
        self._outdated_records: list[StudentRecord] = []

    def add_graded_record(self, record: StudentRecord) -> StudentRecord:
        """Return `record`, whose files this run read, with the path of its report."""
        record = self._assign_path(record)
        if not (
            record.context_digest
            and record.report_path in self._existing_paths
            and record == self._earlier_records.get(record.student.id)
        ):
            self._outdated_records.append(record)
        return record

    def add_kept_record(self, record: StudentRecord) -> StudentRecord:
        """Return `record` with the path of its report, which stays unless its mark changed."""
        earlier = self._earlier_records.get(record.student.id, record)
        if record.report_path not in self._existing_paths or _has_changed_report(earlier, record):
            self._outdated_records.append(record := self._assign_path(record))
        return record

    def remove_outdated_reports(self) -> None:
        """Remove the unedited reports that this run replaces, or whose student is gone."""
        for path in (*self._obsolete_paths, *(r.report_path for r in self._outdated_records)):
            if path in self._existing_paths:
                self._output.remove_unedited_file(path)

    def write_outdated_reports(self) -> None:
        """Write the report of each added record that has none."""
        for records in batched(self._outdated_records, _BATCH_SIZE, strict=False):
            self._write_reports(records)

    def update_report(self, record: StudentRecord) -> StudentRecord:
        """Write the report on `record`, and store and return `record` with its path."""
        record = replace(record, report_path=self._write_reports([record])[0])
        store_record(self._output, record)
        return record

    def _assign_path(self, record: StudentRecord) -> StudentRecord:
        base_path = self._base_paths[record.student.id]
        path = self._output.select_name(base_path, lambda: self._render_report(record))
        return record if path == record.report_path else replace(record, report_path=path)

    def _write_reports(self, records: Iterable[StudentRecord]) -> list[str]:
        pages = {self._base_paths[r.student.id]: self._render_report(r) for r in records}
        return self._output.write_files(pages)

    def _render_report(self, record: StudentRecord) -> bytes:
        from autograder.reports.pages import render_student_report

        assignment = self._assignment
        page = render_student_report(
            record, assignment.exercises, self._title, assignment.book_url, assignment.questions
        )
        return append_html_checksum(page)


def _has_changed_report(earlier: StudentRecord, record: StudentRecord) -> bool:
    """Return whether the report on `record` differs from that on `earlier`, for the same work."""
    old, new = (
        (r.name, r.student.late, r.student.submitted, r.mark, r.adjustments, r.lateness)
        for r in (earlier, record)
    )
    return old != new
