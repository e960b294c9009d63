"""One run of `linreg grade`: grade a download, and write the output directory."""

from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from autograder.batch import carryover
from autograder.batch.adjustments import Adjustments, attach_adjustments, describe_adjustments
from autograder.batch.class_files import ClassFiles
from autograder.batch.class_list import ClassList
from autograder.batch.console import defer_interrupt, show_progress
from autograder.batch.copy_report import write_copies_page
from autograder.batch.fault_search import FaultSearch
from autograder.batch.history import History, clear_baselines, store_changes, store_settings
from autograder.batch.lateness import LatenessRule
from autograder.batch.output_directory import OutputDirectory
from autograder.batch.result_cache import ResultCache
from autograder.batch.scheduler import BatchScheduler
from autograder.batch.student_reports import StudentReports
from autograder.core.assignment import Assignment
from autograder.core.checksums import compute_digest
from autograder.core.gradebook import (
    Gradebook,
    Notice,
    Student,
    StudentRecord,
    build_listings,
    sum_points,
)
from autograder.core.i18n import _
from autograder.core.verdict import StudentResult
from autograder.evaluation.grader import Grader
from autograder.execution.host.selection import GradingLauncher
from autograder.lms import moodle
from autograder.lms.upload import Upload
from autograder.reports.summary import (
    format_notices,
    format_search_summary,
    format_summary,
    print_lines,
)
from autograder.submissions.download import Download, Submission


@dataclass(frozen=True)
class BatchRun:
    """The validated inputs of a run."""

    assignment: Assignment
    seed: int
    download: Download
    output: OutputDirectory
    history: History
    class_list: ClassList
    adjustments: Adjustments
    upload: Upload | None
    revision: str
    inference_warning: str
    reads_cache: bool = True

    @property
    def title(self) -> str:
        """The heading of the reports."""
        return self.assignment.title or _("Linear regression")

    @cached_property
    def _lateness_rule(self) -> LatenessRule:
        return LatenessRule(self.assignment)

    def grade_class(
        self, launcher: GradingLauncher, worker_count: int, locates_faults: bool
    ) -> Gradebook:
        """Grade with `worker_count` workers and `launcher`, write the files, print a summary.

        The marks come first, then the reports, the possible copies and, if `locates_faults`, the
        search for the faulty lines. No file changes until every student is graded.
        Return the marks.
        """
        assignment, output, history = self.assignment, self.output, self.history
        launcher.configure(assignment.required_modules, assignment.limits)  # First: it may raise.
        settings = carryover.build_settings(assignment, self.inference_warning)
        store_settings(output, history, settings, self.seed)
        grader = Grader(assignment.exercises, self.seed)
        cache = ResultCache(output, assignment, launcher.sandbox, self.reads_cache)
        context = cache.software_digest, self.seed, settings
        context_digest = cache.software_digest and compute_digest(ascii(context).encode())[:32]
        search = FaultSearch(self.download.submissions, grader, launcher, cache)
        unchanged, changed = self._split_submissions(cache, context_digest)
        scheduler = BatchScheduler(changed, grader, launcher, cache, output, assignment.questions)
        with scheduler.start_grading(worker_count) as graded:
            records = [
                search.add_record(self._complete_record(record, context_digest))
                for record in chain(unchanged, show_progress(graded, _("Grading"), len(changed)))
            ]
        student_ids = self.class_list.submitted | self.class_list.kept
        reports = StudentReports(output, history, assignment, self.title, student_ids)
        gradebook = self._build_gradebook(records, reports, context_digest)
        files = ClassFiles(output, self.upload, settings, cache.software_digest)
        names, notices = list[str](), list[Notice]()
        try:
            with defer_interrupt():
                names, notices = self._write_files(gradebook, files, reports)
                print_lines(format_summary(gradebook, len(unchanged) + scheduler.cached_count))
                print_lines(format_notices(*notices))
            notices.append(copies := write_copies_page(output, gradebook, cache.software_digest))
        finally:
            if names:
                with defer_interrupt():
                    self._print_names([*names, files.write_class_report(gradebook, notices)])
        print_lines([f"{copies.text} {output.path / copies.link}" if copies.link else copies.text])
        if locates_faults and search.pending_records:
            self._add_locations(search, worker_count, gradebook, files, reports, notices)
        clear_baselines(output)
        return gradebook

    def _split_submissions(
        self, cache: ResultCache, context_digest: str
    ) -> tuple[list[StudentRecord], list[Submission]]:
        """Return the earlier records that grading would give again, and the other submissions."""
        unchanged, changed = [], []
        for submission in self.download.submissions:
            earlier = self.history.records.get(submission.student.id)
            if (
                earlier
                and earlier.context_digest == context_digest
                and cache.is_current(earlier, submission)
            ):
                unchanged.append(earlier)
            else:
                changed.append(submission)
        return unchanged, changed

    def _build_gradebook(
        self, graded: list[StudentRecord], reports: StudentReports, context_digest: str
    ) -> Gradebook:
        """Return the class: the `graded` records and the kept ones, each added to `reports`."""
        assignment, records = self.assignment, list(map(reports.add_graded_record, graded))
        for record in self.class_list.kept.values():
            if record.context_digest not in ("", context_digest):  # It now mixes two contexts.
                record = replace(record, context_digest="")
            record = carryover.drop_exercises(record, assignment.exercises)
            records.append(reports.add_kept_record(self._apply_assignment(record)))
        records.sort(key=lambda record: record.student.id)
        return Gradebook(
            self.title,
            self.seed,
            assignment.exercises,
            records,
            self.download.unowned_paths,
            assignment.questions,
        )

    def _write_files(
        self, gradebook: Gradebook, files: ClassFiles, reports: StudentReports
    ) -> tuple[list[str], list[Notice]]:
        """Write the marks of `gradebook`, then its feedback. Return the file names, and notices."""
        earlier_records = self.history.records
        reports.remove_outdated_reports()
        if changed := [r for r in gradebook.records if r != earlier_records.get(r.student.id)]:
            files.remove_pages(gradebook)
            store_changes(self.output, self.history, changed)
        names, notices = files.write_marks(gradebook)
        reports.write_outdated_reports()
        names += files.write_marking_pages(gradebook)
        archive_names, archive_notices = files.write_archive(gradebook)
        return names + archive_names, self._describe_run(gradebook) + notices + archive_notices

    def _print_names(self, names: list[str]) -> None:
        """Print the edited files that this run wrote beside, and then the written `names`."""
        output = self.output
        edited = [f"{old} → {new}" for old, new in output.written_names.items() if old != new]
        text = _("These files hold edits, so they stay as they are, with the new ones beside them:")
        print_lines(format_notices(*build_listings((text, edited))))
        print_lines(_("Wrote {path}").format(path=output.path / name) for name in names)

    def _describe_run(self, gradebook: Gradebook) -> list[Notice]:
        notices = []
        if warning := self.inference_warning:
            notices.append(Notice(warning + " " + _("Other exercises need another `--out`.")))
        notices += carryover.describe_changes(self.history, gradebook)
        submitted = self.class_list.submitted
        outdated_ids = [
            record.student.id
            for record in gradebook.records
            if record.student.id in submitted and record.student.submitted
            if submitted[record.student.id].student.submitted
            not in (None, record.student.submitted)
        ]
        text = _("The worksheet has a newer submission than these files. Download them again:")
        notices += build_listings((text, outdated_ids))
        notices += describe_adjustments(gradebook.records)
        return notices + self._lateness_rule.describe_lateness(gradebook.records)

    def _add_locations(
        self,
        search: FaultSearch,
        worker_count: int,
        gradebook: Gradebook,
        files: ClassFiles,
        reports: StudentReports,
        notices: list[Notice],
    ) -> None:
        """Run `search`, and rewrite the `reports` and `files` of `gradebook` that hold feedback."""
        text = _(
            "The marks are written, and Ctrl+C will not lose them. "
            "Students to search for faulty lines: {count}."
        )
        student_count = len(search.pending_records)
        print_lines([text.format(count=student_count)])
        records = {record.student.id: record for record in gradebook.records}
        try:
            with closing(search.search_records(worker_count)) as located:
                for record in show_progress(located, _("Searching"), student_count):
                    records[record.student.id] = reports.update_report(record)
        finally:
            with defer_interrupt():
                gradebook = replace(gradebook, records=list(records.values()))
                files.write_archive(gradebook)
                files.write_results(gradebook)
                files.write_class_report(gradebook, notices)
        print_lines(format_search_summary(gradebook, sorted(search.pending_records)))

    def _apply_assignment(self, record: StudentRecord) -> StudentRecord:
        """Return `record` with this run's points, late policy and adjustments."""
        assignment, student_id = self.assignment, record.student.id
        result, max_score = record.result, sum_points(assignment.exercises)
        record = record.replace_fields(
            result=StudentResult(result.id, max_score, result.exercises, result.reason),
            counted_ids=[exercise.id for exercise in assignment.exercises if exercise.points],
            question_points={question.id: question.points for question in assignment.questions},
        )
        return attach_adjustments(
            self._lateness_rule.apply_policy(record),
            self.adjustments.get(student_id, {}),
            self.history.records.get(student_id),
        )

    def _complete_record(self, record: StudentRecord, context_digest: str) -> StudentRecord:
        """Return the graded `record` with its student's identity, and this run's settings."""
        identity = self.class_list.submitted[record.student.id]
        record = record.replace_fields(
            student=self._resolve_time(identity.student, record.work_digest),
            layout_name=identity.layout_name,
            enrollments=identity.enrollments,
            batch_number=identity.batch_number,
            is_carried_over=False,
            seed=self.seed,
            revision=self.revision,
            context_digest=record.fingerprint and context_digest,
        )
        return self._apply_assignment(record)

    def _resolve_time(self, student: Student, work_digest: str) -> Student:
        """Return `student` with the time of `work_digest`. Moodle's files have none."""
        earlier = self.history.records.get(student.id)
        if self.download.layout is not moodle.LAYOUT or not (earlier and earlier.student.submitted):
            return student
        if earlier.work_digest == work_digest:
            return replace(student, submitted=earlier.student.submitted)
        return student if self.upload else replace(student, submitted=None)
