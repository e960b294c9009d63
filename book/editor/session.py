"""Run, Check and the search for a faulty line, in Pyodide or a kernel. Messages are JSON."""

import io
import json
import re
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from typing import Any

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _, set_language
from autograder.core.verdict import Location, Verdict
from autograder.diagnosis.packages import diagnose_missing_package, find_missing_package
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.review import WITHHELD_DEPENDENCY
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.protocol import Failure
from autograder.execution.sandbox.observer import import_modules
from autograder.execution.sandbox.runner import InProcessRunner
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from autograder.reports.notebook import render_verdict_html
from book.editor.cell_session import IS_KERNEL, CellSession
from book.editor.examples import replay_example, run_cell
from book.editor.handout_directory import get_directory
from book.editor.watchdog import WATCHDOG

MAX_OUTPUT_LENGTH = 20_000
_OUTPUT_NAMES = re.compile(r"print|stdout|stderr")
_GRADER = Grader(load_course())  # At import, which happens while the reader types.
_CELL_SESSION = CellSession()


class OutputStream(io.TextIOBase):
    """An unbuffered stream to the page, so that output survives the worker's termination."""

    def __init__(self, send_output: Callable[[str], object]) -> None:
        self._send_output = send_output
        self._length = 0

    def write(self, text: str) -> int:
        """Send `text`, truncated once the output reaches `MAX_OUTPUT_LENGTH` characters."""
        remaining = MAX_OUTPUT_LENGTH - self._length
        self._length += len(text)
        if len(text) < remaining:
            self._send_output(text)
        elif remaining > 0:
            notice = _("Output past {limit:,} characters is not shown.")
            self._send_output(f"{text[:remaining]}\n{notice.format(limit=MAX_OUTPUT_LENGTH)}")
        return len(text)


def _format_failure(failure: Failure) -> str:
    if failure.exception_type == "NotImplementedError":
        message = _("Replace `raise NotImplementedError` with your own code, then run it again.")
        return f"{message}\n{failure.traceback}"
    if failure.exception_type in ("EOFError", "StdinNotImplementedError"):
        return _("The page cannot answer `input()`. Write the value in your code instead.")
    if failure.exception_type == "ModuleNotFoundError" and IS_KERNEL:
        return f"{diagnose_missing_package(failure.missing_name).advice}\n{failure.traceback}"
    if failure.exception_type == "ModuleNotFoundError":
        message = _("This page has NumPy and the standard library, but not `{name}`.")
        return f"{message.format(name=failure.missing_name)}\n{failure.traceback}"
    return f"{failure.exception_type}: {failure.message}\n{failure.traceback}".strip()


def _find_description(verdict: Verdict, location: Location) -> str:
    """Return what the message of `verdict` says about `location`, or else its general advice."""
    template = _("{location}, line {line}: {description}")
    if location.file == verdict.id:
        template = _("Line {line}: {description}")
    prefix = template.format(location=location.file, line=location.line, description="")
    lines = verdict.message.split("\n")
    descriptions = [line for line in lines if line.startswith(prefix)]
    return "\n".join(descriptions) or prefix + lines[0].removeprefix(verdict.id).lstrip(":： ")


def _locate_faults(
    grader: Grader,
    submission: SubmissionGrader,
    program: Program,
    exercise: Exercise,
    verdict: Verdict,
) -> dict[str, Any]:
    """Return the response to "locate": the feedback of `verdict` with its faulty lines."""
    if IS_KERNEL:  # Edited code must not run with the kernel's access to the reader's files.
        from autograder.local_search import locate_faults

        verdict = locate_faults(grader, program, verdict, keep_spare=True)
    else:
        verdict = submission.locate_faults(exercise, verdict)
    faults = [
        {"cell": location.file, "line": location.line, "text": _find_description(verdict, location)}
        for location in dict.fromkeys(verdict.locations)
    ]
    return {"html": render_verdict_html(verdict), "faults": faults, "editHint": verdict.edit_hint}


def handle_request(request_json: str, send_output: Callable[[str], object]) -> str:
    """Return the JSON response to `request_json`, passing printed text to `send_output`.

    A wrong answer's "check" responds with `wrongVerdict`, which a "locate" request must include.
    That request runs edited code, so its worker must not be used for "run" or "check" afterwards.
    """
    request = json.loads(request_json)
    set_language(request["language"])
    output = OutputStream(send_output)
    if request["action"] == "cell":
        with redirect_stdout(output), redirect_stderr(output):
            failure = _CELL_SESSION.run_cells(request["cells"])
        return json.dumps({"error": failure and _format_failure(failure)})
    if request["action"] == "preview" or "files" in request:
        return _handle_handout_request(request, output)
    return _handle_exercise_request(request, _GRADER, output)


def _handle_handout_request(request: dict[str, Any], output: OutputStream) -> str:
    """Open a handout's `files`, preview a written `text`, or act on an exercise among `files`."""
    from book.editor.handout import open_handout  # A chapter does not need the Markdown parser.
    from book.editor.workbook import render_markdown

    if request["action"] == "preview":
        return json.dumps({"html": render_markdown(request["text"])})
    try:
        if request["action"] == "open":
            return json.dumps({"handout": open_handout(request["files"])})
        directory = get_directory(tuple(request["files"].items()))
        grader = directory.get_grader(request["checksName"])
    except InputError as error:
        return json.dumps({"error": str(error)})
    with chdir(directory.path):
        return _handle_exercise_request(request, grader, output)


def _handle_exercise_request(request: dict[str, Any], grader: Grader, output: OutputStream) -> str:
    cells, (exercise,) = request["cells"], select_exercises(request["exercise"], grader.exercises)
    if module := find_missing_package(exercise):
        return json.dumps({"error": diagnose_missing_package(module).advice})
    import_modules(exercise.needs)
    program = Program([Cell(label, source) for label, source in cells.items()])
    runner = ProgramRunner(program, InProcessRunner(WATCHDOG))
    submission = SubmissionGrader(grader, runner)
    if request["action"] == "locate":
        verdict = Verdict(**request["wrongVerdict"])
        return json.dumps(_locate_faults(grader, submission, program, exercise, verdict))
    with redirect_stdout(output), redirect_stderr(output):
        if request["action"] == "run":
            failure = run_cell(cells, exercise, grader, submission)
            return json.dumps({"error": failure and _format_failure(failure)})
        verdict = submission.grade_exercise(exercise)
        if verdict.score is not None and _OUTPUT_NAMES.search(cells[exercise.id]):
            replay_example(cells, exercise, grader, submission)
    # Without a status, the page does not store the answer as wrong.
    status = None if WITHHELD_DEPENDENCY in verdict.mistakes else verdict.status
    response = {"status": status, "html": render_verdict_html(verdict)}
    return json.dumps(response | {"wrongVerdict": vars(verdict) if verdict.is_wrong else None})
