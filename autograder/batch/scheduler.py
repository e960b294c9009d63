"""Grade submissions in parallel, and cache each result as it arrives."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from itertools import chain, islice, starmap
from typing import NamedTuple

from autograder.batch.copy_report import extract_answers, store_answers
from autograder.batch.listings import extract_listings
from autograder.batch.output_directory import OutputDirectory
from autograder.batch.result_cache import ResultCache, digest_work
from autograder.batch.student import describe_internal_error, grade_answer_files
from autograder.batch.worker_pool import WorkerPool
from autograder.copies.answers import Answer
from autograder.core.gradebook import FileDisposition, Student, StudentRecord, sum_points
from autograder.core.i18n import _
from autograder.core.questions import Question
from autograder.core.verdict import StudentResult
from autograder.evaluation.grader import Grader
from autograder.execution.host.launcher import Launcher
from autograder.submissions.answer_files import find_answer_files
from autograder.submissions.download import Submission
from autograder.submissions.unpacking import UnpackedSubmission
from autograder.submissions.written_answers import add_written_answers


class PendingSubmission(NamedTuple):
    """A submission that has been read, and whose result is not cached."""

    student: Student
    fingerprint: str
    contents: UnpackedSubmission


class GradedSubmission(NamedTuple):
    """A worker's `record`, and the `answers` to compare for copies if they could be extracted."""

    record: StudentRecord
    answers: dict[str, Answer] | None


class BatchScheduler:
    """Distributes `submissions` among workers. A failure on one does not affect the others."""

    def __init__(
        self,
        submissions: Sequence[Submission],
        grader: Grader,
        launcher: Launcher,
        cache: ResultCache,
        output: OutputDirectory,
        questions: Sequence[Question] = (),
    ) -> None:
        self._output, self._questions = output, questions
        self.cached_count = 0
        self._submissions = {submission.student: submission for submission in submissions}
        self._grader, self._launcher, self._cache = grader, launcher, cache
        self._is_preloaded = False

    @contextmanager
    def start_grading(self, worker_count: int) -> Iterator[Iterator[StudentRecord]]:
        """Start `worker_count` workers, and provide an iterator of the records as they finish."""
        worker_count = min(worker_count, len(self._submissions))
        with closing(WorkerPool(worker_count, self._grade_in_worker)) as pool:
            steps = (self._schedule_student(student, pool) for student in self._submissions)
            first_steps = list(islice(steps, worker_count))
            remaining = starmap(self._accept_result, pool.drain_results())
            yield chain(*first_steps, chain.from_iterable(steps), remaining)

    def _schedule_student(
        self, student: Student, pool: WorkerPool[PendingSubmission, GradedSubmission | str]
    ) -> list[StudentRecord]:
        """Submit `student` to `pool` unless cached, and return the records that are finished."""
        try:
            contents = UnpackedSubmission(self._submissions[student])
            fingerprint = self._cache.compute_fingerprint(contents)
            if record := self._cache.load_result(student, fingerprint):
                self.cached_count += 1
                return [self._describe_work(record, contents)]
        except Exception as error:
            return [self._build_ungraded_record(student, describe_internal_error(error))]
        if not self._is_preloaded:  # Before the first fork, so that the workers share the keys.
            self._grader.preload_answer_keys()
            self._is_preloaded = True
        finished = pool.submit_item(PendingSubmission(student, fingerprint, contents))
        return list(starmap(self._accept_result, finished))

    def _describe_work(self, record: StudentRecord, contents: UnpackedSubmission) -> StudentRecord:
        """Return `record` with the digest of `contents` and its written answers."""
        record = replace(record, work_digest=digest_work(contents))
        return add_written_answers(record, contents, self._questions)

    def _grade_in_worker(self, pending: PendingSubmission) -> GradedSubmission | str:
        """Return the record for `pending`, or the reason why the grader failed on it."""
        student, fingerprint, contents = pending
        try:
            answers = find_answer_files(contents, self._grader.exercises)
            result = grade_answer_files(student.id, answers, self._grader, self._launcher)
        except Exception as error:
            return describe_internal_error(error)
        listings, compared = {}, None
        with suppress(Exception):  # A mark does not depend on them.
            listings = extract_listings(result, answers, contents.files, self._grader.exercises)
            compared = extract_answers(result, answers, self._grader.exercises)
        record = StudentRecord(
            student, result, answers.dispositions, listings=listings, fingerprint=fingerprint
        )
        return GradedSubmission(record, compared)

    def _accept_result(
        self, pending: PendingSubmission, outcome: GradedSubmission | str | None
    ) -> StudentRecord:
        if not isinstance(outcome, GradedSubmission):
            reason = outcome or describe_internal_error(ChildProcessError("the worker was killed"))
            return self._build_ungraded_record(pending.student, reason)
        record = self._describe_work(outcome.record, pending.contents)
        if outcome.answers is not None:  # First, so that each cached result has its answers.
            store_answers(self._output, record, outcome.answers)
        # Not stored by the worker: a result is invalid if Ctrl+C killed the sandbox meanwhile.
        self._cache.store_result(outcome.record)
        return record

    def _build_ungraded_record(self, student: Student, reason: str) -> StudentRecord:
        submission = self._submissions[student]
        ungraded = [
            FileDisposition(e.path, "ignored", _("Not graded.")) for e in submission.entries
        ]
        result = StudentResult(student.id, sum_points(self._grader.exercises), reason=reason)
        return StudentRecord(student, result, ungraded + submission.dispositions)
