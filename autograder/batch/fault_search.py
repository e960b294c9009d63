"""Search for the faulty lines of students whose marks are final."""

from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

from autograder.batch.listings import find_submitted_path
from autograder.batch.result_cache import ResultCache
from autograder.batch.worker_pool import WorkerPool
from autograder.core.gradebook import StudentRecord
from autograder.core.verdict import StudentResult, Verdict
from autograder.evaluation.grader import Grader
from autograder.execution.host.launcher import Launcher
from autograder.submissions.answer_files import find_answer_files
from autograder.submissions.download import Submission
from autograder.submissions.unpacking import UnpackedSubmission


def is_searchable(verdict: Verdict) -> bool:
    """Return whether `verdict` is wrong, and not a timeout.

    Most edits of an endless loop are endless too, so its search takes several times as long as its
    grading. The feedback already quotes the line at which it was stopped.
    """
    return verdict.is_wrong and verdict.status != "timeout"


def locate_submission_faults(
    result: StudentResult, contents: UnpackedSubmission, grader: Grader, launcher: Launcher
) -> StudentResult:
    """Return `result` with the faulty lines of `contents`. Only messages and locations change."""
    sources = find_answer_files(contents, grader.exercises).sources
    verdicts = {verdict.id: verdict for verdict in result.exercises}
    for source in dict.fromkeys(sources[v.id][0] for v in result.exercises if is_searchable(v)):
        selected = [v for v in result.exercises if is_searchable(v) and sources[v.id][0] is source]
        partial_result = replace(result, exercises=selected)
        for located in grader.locate_faults(partial_result, source.program, launcher).exercises:
            locations = [
                replace(location, file=find_submitted_path(location.file, source, contents.files))
                for location in located.locations
            ]
            verdicts[located.id] = replace(
                verdicts[located.id], message=located.message, locations=locations
            )
    return replace(result, exercises=list(verdicts.values()))


class _PendingSearch(NamedTuple):
    result: StudentResult
    contents: UnpackedSubmission


class FaultSearch:
    """Collects the records of `submissions` that have a wrong answer, and searches them later."""

    def __init__(
        self,
        submissions: Sequence[Submission],
        grader: Grader,
        launcher: Launcher,
        cache: ResultCache,
    ) -> None:
        self.pending_records: dict[str, StudentRecord] = {}
        """By student id, the records whose search has not finished."""
        self._submissions = {submission.student.id: submission for submission in submissions}
        self._grader, self._launcher, self._cache = grader, launcher, cache

    def add_record(self, record: StudentRecord) -> StudentRecord:
        """Return `record` with the lines of an earlier search. Without one, queue it."""
        if any(map(is_searchable, record.result.exercises)):
            if located := self._cache.load_search(record):
                return located
            self.pending_records[record.student.id] = record
        return record

    def search_records(self, worker_count: int) -> Generator[StudentRecord]:
        """Yield each pending record with its lines. One whose search fails stays pending."""
        self._grader.preload_answer_keys()
        with closing(WorkerPool(worker_count, self._search_in_worker, always_forks=True)) as pool:
            for student_id, record in list(self.pending_records.items()):
                try:
                    contents = UnpackedSubmission(self._submissions[student_id])
                except OSError:
                    continue
                if self._cache.compute_fingerprint(contents) == record.fingerprint:
                    finished = pool.submit_item(_PendingSearch(record.result, contents))
                    yield from (self._accept_result(result) for _, result in finished if result)
            yield from (self._accept_result(result) for _, result in pool.drain_results() if result)

    def _search_in_worker(self, pending: _PendingSearch) -> StudentResult | None:
        with suppress(Exception):
            return locate_submission_faults(*pending, self._grader, self._launcher)
        return None

    def _accept_result(self, located: StudentResult) -> StudentRecord:
        record = self.pending_records.pop(located.id)
        self._cache.store_search(record, located)
        return replace(record, result=located)
