"""Grade the one submission in a Gradescope container, and write its `results.json`."""

import json
import os
import sys
from functools import partial
from pathlib import Path

from autograder.batch.fault_search import is_searchable, locate_submission_faults
from autograder.batch.student import describe_internal_error, grade_answer_files
from autograder.batch.worker_pool import start_fork
from autograder.core.assignment import Assignment
from autograder.core.atomic_write import write_atomically
from autograder.core.gradebook import Student
from autograder.core.i18n import _, set_language
from autograder.core.verdict import StudentResult
from autograder.diagnosis import packages
from autograder.evaluation.grader import Grader
from autograder.execution.host.errors import SandboxError
from autograder.execution.host.fork_server import ForkServer
from autograder.execution.host.selection import find_confinement_error
from autograder.execution.host.unprivileged import USER_ID, restrict_directory
from autograder.exercises.assignment_file import read_assignment
from autograder.lms.gradescope import serialize_result
from autograder.submissions.answer_files import find_answer_files
from autograder.submissions.download import Submission
from autograder.submissions.listing import list_source
from autograder.submissions.unpacking import UnpackedSubmission

SEARCH_TIMEOUT_SECONDS = 60
"""Gradescope discards the results of a run that exceeds its own timeout."""
_PYTHON_DIRECTORY_NAMES = ("python", "venv")  # From `setup.sh`. A submission imports from them.


class _ResultsFile:
    """The `results.json` under `root`, with `visibility` for each exercise."""

    def __init__(self, root: Path, visibility: str) -> None:
        self._path, self._visibility = root / "results" / "results.json", visibility
        self.is_written = False

    def write_result(self, result: StudentResult) -> None:
        """Replace the file atomically with `result`."""
        self._path.parent.mkdir(exist_ok=True)
        write_atomically(self._path, serialize_result(result, self._visibility).encode())
        self.is_written = True

    def write_review(self, reason: str) -> None:
        """Write that the submission needs review for `reason`, unless its marks are written."""
        if not self.is_written:
            self.write_result(StudentResult("", 0, reason=reason))


def main(root: Path) -> None:
    """Write the results, whatever goes wrong. `root` is `/autograder`."""
    settings = json.loads((root / "source" / "settings.json").read_text("utf-8"))
    results = _ResultsFile(root, settings["visibility"])
    try:
        assignment = read_assignment(root / "source" / "assignment.toml")
        set_language(assignment.language)
        _grade_submission(root, assignment, results, settings["unconfined"])
    except Exception as error:
        results.write_review(describe_internal_error(error))


def _grade_submission(
    root: Path, assignment: Assignment, results: _ResultsFile, is_unconfined_allowed: bool
) -> None:
    """Grade under the first that works: Landlock, an unprivileged user, or no confinement."""
    packages.require_packages(assignment.exercises)
    run_grader = partial(_run_grader, root / "submission", assignment, results)
    reasons = []
    if confinement_error := find_confinement_error():
        message = _(
            "This container cannot confine students' code ({reason}). To rely on the container "
            "alone, the instructor writes the zip again with `--unconfined`."
        )
        reasons.append(message.format(reason=confinement_error.rstrip(".。")))
    else:
        try:
            return run_grader(ForkServer())
        except SandboxError as error:
            reasons.append(str(error))
    if os.geteuid() == 0:
        try:
            (root / "results").mkdir(exist_ok=True)
            restrict_directory(root, _PYTHON_DIRECTORY_NAMES)
            return run_grader(ForkServer(user_id=USER_ID))
        except SandboxError as error:
            reasons.append(f"uid={USER_ID}: {error}")
    if is_unconfined_allowed:
        return run_grader(ForkServer(confined=False))
    return results.write_review("\n".join(reasons))


def _run_grader(
    directory: Path, assignment: Assignment, results: _ResultsFile, launcher: ForkServer
) -> None:
    """Write the marks of `directory` to `results`, and then again with the faulty lines."""
    with launcher, list_source(directory) as entries:
        grader = Grader(assignment.exercises, assignment.seed or 0)
        launcher.configure(assignment.required_modules, assignment.limits)
        submission = UnpackedSubmission(Submission(Student(""), entries))
        answers = find_answer_files(submission, assignment.exercises)
        result = grade_answer_files("", answers, grader, launcher)
        results.write_result(result)

        def add_locations() -> None:
            results.write_result(locate_submission_faults(result, submission, grader, launcher))

        if any(map(is_searchable, result.exercises)):
            # In a fork, so that no failure of the search changes this process's exit status.
            search = start_fork(add_locations)
            search.join(SEARCH_TIMEOUT_SECONDS)
            search.kill()
            search.join()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
