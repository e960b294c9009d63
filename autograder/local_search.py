"""Locate faults on the learner's own machine, in a restricted process."""

import atexit
import re
from contextlib import suppress
from functools import cache

from autograder.core.verdict import Verdict
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.host.launcher import SubprocessLauncher
from autograder.execution.host.session import SandboxSession
from autograder.parsing.program import Program

# An object's address, and the name of a temporary directory.
_VOLATILE_TEXT = re.compile(r"0x[0-9a-fA-F]+|[^\s'\"]*tmp\w{8}")


def locate_faults(
    grader: Grader, program: Program, verdict: Verdict, keep_spare: bool = False
) -> Verdict:
    """Return `verdict` with the faulty lines of `program`, or unchanged if the search fails.

    With `keep_spare`, a process is left waiting for the next search.
    """
    if not verdict.is_wrong:
        return verdict
    exercise = next(exercise for exercise in grader.exercises if exercise.id == verdict.id)
    launcher, located = _get_launcher(), verdict
    with suppress(Exception):  # The verdict is final, and no failure of the search may lose it.
        with SandboxSession(launcher, program.files) as session:
            submission = SubmissionGrader(grader, ProgramRunner(program, session))
            # The restrictions, or state that `program` lacks, may cause a different failure.
            if _is_same_failure(submission.grade_exercise(exercise), verdict):
                located = submission.locate_faults(exercise, verdict)
        if keep_spare:
            launcher.start_spare(exercise.needs)
    return located


@cache
def _get_launcher() -> SubprocessLauncher:
    launcher = SubprocessLauncher(restricted=True)
    atexit.register(launcher.__exit__)
    return launcher


def _is_same_failure(rerun: Verdict, original: Verdict) -> bool:
    if (rerun.status, rerun.mistakes) != (original.status, original.mistakes):
        return False
    # A timeout interrupts any line of a loop, and a random result differs in each run.
    if original.status == "timeout" or "not-repeatable" in original.mistakes:
        return True
    return _VOLATILE_TEXT.sub("", rerun.message) == _VOLATILE_TEXT.sub("", original.message)
