"""`linreg check`: check a learner's own file."""

import json
import shutil
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from autograder.core.i18n import _
from autograder.core.verdict import StudentResult, Verdict
from autograder.execution.host.launcher import SubprocessLauncher
from autograder.reports.terminal import format_result, format_search_result


def add_arguments(parser: ArgumentParser) -> None:
    """Add the command's arguments to `parser`."""
    parser.add_argument("file", type=Path, metavar="FILE", help=_("a .py or .ipynb file"))
    parser.add_argument("--only", metavar="IDS", help=_("exercise ids or chapters, such as 3,4"))
    parser.add_argument("--json", action="store_true", help=_("print JSON"))
    parser.add_argument(
        "--hint", action="store_true", help=_("show the exact edit, if one is found")
    )


def run_command(options: Namespace) -> int:
    """Print the verdicts on `options.file`. The exit status is 0 only if all pass."""
    with SubprocessLauncher() as launcher:
        # Imported late, while the learner's process starts on another core.
        from autograder.evaluation.grader import Grader
        from autograder.local_search import locate_faults
        from autograder.submissions.local_file import read_local_submission

        program, exercises = read_local_submission(options.file, options.only)
        grader = Grader(exercises)
        result = grader.grade_program(options.file.stem, program, launcher)
    located_verdicts = (locate_faults(grader, program, verdict) for verdict in result.exercises)
    print_result = _print_json if options.json else _print_text
    print_result(result, located_verdicts, options.hint)
    return int(any(verdict.status != "passed" for verdict in result.exercises))


def _print_json(result: StudentResult, located_verdicts: Iterable[Verdict], hint: bool) -> None:
    exercises = [
        verdict.to_dict() | ({"edit_hint": verdict.edit_hint} if hint else {})
        for verdict in located_verdicts
    ]
    print(json.dumps(result.to_dict() | {"exercises": exercises}, indent=2))


def _print_text(result: StudentResult, located_verdicts: Iterable[Verdict], hint: bool) -> None:
    """Print `result` at once, then the faulty lines of `located_verdicts` as each search ends."""
    width, has_edit = min(shutil.get_terminal_size((100, 0)).columns, 120), False
    print(format_result(result, width), flush=True)
    if sys.stdout.isatty() and any(verdict.is_wrong for verdict in result.exercises):
        print(_("Looking for the faulty line…"), flush=True)
    for verdict, located in zip(result.exercises, located_verdicts, strict=True):
        has_edit |= bool(located.edit_hint)
        if text := format_search_result(verdict, located, hint, width):
            print(f"\n{text}", flush=True)
    if has_edit and not hint:
        print("\n" + _("To see the exact edit, run this again with `--hint`."))
