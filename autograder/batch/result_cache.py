"""Cache each student's result until one of its inputs changes."""

import json
import sys
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import asdict, replace

from autograder.batch.libraries import LibraryIndex, TooManyFilesError
from autograder.batch.output_directory import OutputDirectory
from autograder.batch.records import parse_listings, parse_verdict
from autograder.core.assignment import Assignment
from autograder.core.checksums import compute_digest
from autograder.core.gradebook import FileDisposition, Student, StudentRecord
from autograder.core.i18n import get_language
from autograder.core.paths import list_package_files
from autograder.core.verdict import StudentResult
from autograder.execution.host.selection import Sandbox
from autograder.submissions.download import Submission
from autograder.submissions.filenames import normalize_code_filename
from autograder.submissions.unpacking import UnpackedSubmission


class ResultCache:
    """The results of earlier runs into `output`.

    It is disabled with private exercises, whose code can read any file or variable. Unless
    `is_readable`, it is only written.
    """

    def __init__(
        self,
        output: OutputDirectory,
        assignment: Assignment,
        sandbox: Sandbox,
        is_readable: bool = True,
    ) -> None:
        self._is_readable = is_readable
        self._output, self._libraries = output, LibraryIndex()
        self.software_digest = self._context_digest = ""
        """A digest of this package, Python and the libraries, or "" if there are too many."""
        with suppress(TooManyFilesError):
            software = sys.version, self._libraries.describe_environment()
            sources = (path.read_bytes() for path in list_package_files())
            self.software_digest = _digest_inputs(software, sources)
        if self.software_digest and not assignment.private_paths:
            exercises = [(e.id, e.points, e.seconds) for e in assignment.exercises]
            settings = assignment.seed, assignment.limits, sandbox, get_language()
            self._context_digest = _digest_inputs((exercises, settings, self.software_digest), [])

    def compute_fingerprint(self, submission: UnpackedSubmission) -> str:
        """Return a digest of all that decides the result of `submission`, or "" if uncacheable."""
        if not self._context_digest:
            return ""
        files = submission.files
        sources = (file.data for file in files if normalize_code_filename(file.location.name))
        try:
            imports = self._libraries.describe_imports(sources)
        except TooManyFilesError:
            self._context_digest = ""
            return ""
        names = [(file.path, file.upload_id) for file in files]
        description = self._context_digest, imports, names, submission.dispositions
        return _digest_inputs(description, (file.data for file in files))

    def is_current(self, record: StudentRecord, submission: Submission) -> bool:
        """Return whether `record` has the result that `load_result` would give for `submission`."""
        if self._is_readable and record.fingerprint and not record.result.reason:
            with suppress(Exception):  # Grading meets the same error, and reports it.
                fingerprint = self.compute_fingerprint(UnpackedSubmission(submission))
                return fingerprint == record.fingerprint
        return False

    def load_result(self, student: Student, fingerprint: str) -> StudentRecord | None:
        """Return the record of `student` if it was stored with `fingerprint`."""
        entry = json.loads(self._output.load_value(f"student {student.id!a}") or "{}")
        if not (self._is_readable and fingerprint) or entry.get("fingerprint") != fingerprint:
            return None
        verdicts = list(map(parse_verdict, entry["result"].pop("exercises")))
        result = StudentResult(**entry["result"], exercises=verdicts)
        dispositions = [FileDisposition(**values) for values in entry["fates"]]
        listings = parse_listings(entry["listings"])
        return StudentRecord(
            student, result, dispositions, listings=listings, fingerprint=fingerprint
        )

    def store_result(self, record: StudentRecord) -> None:
        """Store `record` under its fingerprint. One that needs review is graded again next time."""
        if record.fingerprint and not record.result.reason:
            verdicts = [v.to_dict() | {"picture": v.picture} for v in record.result.exercises]
            entry = {
                "fingerprint": record.fingerprint,
                "result": vars(record.result) | {"exercises": verdicts},
                "fates": list(map(asdict, record.dispositions)),
                "listings": record.listings,
            }
            self._output.store_value(
                f"student {record.student.id!a}", json.dumps(entry, default=vars)
            )

    def load_search(self, record: StudentRecord) -> StudentRecord | None:
        """Return `record` with its faulty lines, if a search of the same result has finished."""
        entry = json.loads(self._output.load_value(f"search {record.student.id!a}") or "{}")
        if not self._is_readable or entry.get("digest") != _digest_result(record):
            return None
        verdicts = [
            replace(parse_verdict(values), picture=verdict.picture)
            for values, verdict in zip(entry["exercises"], record.result.exercises, strict=True)
        ]
        return replace(record, result=replace(record.result, exercises=verdicts))

    def store_search(self, record: StudentRecord, located: StudentResult) -> None:
        """Store `located`, which the search made of the result in `record`."""
        if record.fingerprint:
            entry = {"digest": _digest_result(record), "exercises": located.to_dict()["exercises"]}
            self._output.store_value(f"search {record.student.id!a}", json.dumps(entry))


def digest_work(submission: UnpackedSubmission) -> str:
    """Return a digest of the contents of the files in `submission`, whatever their names."""
    return compute_digest(
        " ".join(sorted(compute_digest(f.data) for f in submission.files)).encode()
    )[:16]


def _digest_result(record: StudentRecord) -> str:
    """Digest the scores too: a `record` that needs review is graded again, and may differ."""
    scores = [(v.status, v.score, v.mistakes) for v in record.result.exercises]
    return _digest_inputs((record.fingerprint, scores), [])


def _digest_inputs(description: object, contents: Iterable[bytes]) -> str:
    return compute_digest(ascii((description, list(map(compute_digest, contents)))).encode())
