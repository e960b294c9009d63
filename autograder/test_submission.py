"""Each exercise as a test of `--submission FILE`, whose failure is the diagnosis."""

from collections.abc import Callable, Iterator

import pytest

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _, set_language
from autograder.core.verdict import Verdict
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.host.session import SandboxSession
from autograder.local_search import locate_faults
from autograder.parsing.program import Program
from autograder.pytest_plugin import LAUNCHER
from autograder.reports.terminal import escape_control_characters, format_verdict
from autograder.submissions.local_file import read_local_submission

_SUBMISSION = pytest.StashKey[tuple[Program, list[Exercise]]]()


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """Parametrize `metafunc` with each exercise that the file is checked on."""
    config = metafunc.config
    try:
        set_language(config.getoption("linreg_lang"))
        if not (name := config.getoption("submission")):
            raise InputError(_("Name the file to check, with --submission FILE."))
        path = config.invocation_params.dir / name
        config.stash[_SUBMISSION] = read_local_submission(path, config.getoption("linreg_only"))
    except InputError as error:
        raise pytest.Collector.CollectError(escape_control_characters(str(error))) from None
    exercises = config.stash[_SUBMISSION][1]
    metafunc.parametrize("exercise", exercises, ids=[exercise.id for exercise in exercises])


@pytest.fixture(scope="module")
def grade_exercise(pytestconfig: pytest.Config) -> Iterator[Callable[[Exercise], Verdict]]:
    """A function that grades one exercise, so that `-k` and `-x` skip the others."""
    program, exercises = pytestconfig.stash[_SUBMISSION]
    grader = Grader(exercises)
    with SandboxSession(pytestconfig.stash[LAUNCHER], program.files) as session:
        submission = SubmissionGrader(grader, ProgramRunner(program, session))
        yield lambda exercise: locate_faults(grader, program, submission.grade_exercise(exercise))


def test_exercise(exercise: Exercise, grade_exercise: Callable[[Exercise], Verdict]) -> None:
    """The answer to `exercise` passes."""
    verdict = grade_exercise(exercise)
    if verdict.status != "passed":
        pytest.fail(escape_control_characters(format_verdict(verdict)), pytrace=False)
