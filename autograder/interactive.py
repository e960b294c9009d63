"""Checks that run in the learner's own process: in a notebook, and in the page."""

import ast
import inspect
import sys
import textwrap
from collections import ChainMap
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.core.i18n import _
from autograder.core.verdict import Verdict
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.protocol import Task, TaskResult
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.observer import import_modules, run_task
from autograder.execution.sandbox.runner import InProcessRunner
from autograder.execution.sandbox.watchdog import Watchdog
from autograder.exercises.catalogue import select_exercises
from autograder.handouts.checks_files import (
    CHECKS_VARIABLE,
    get_checks_version,
    load_course_and_private_exercises,
)
from autograder.live_source import list_functions, recover_program, resolve_location
from autograder.local_search import locate_faults
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from autograder.parsing.stubs import find_closest_exercise_id, is_unedited_stub
from autograder.reports.notebook import DisplayedVerdict, VerdictDisplay
from autograder.reports.terminal import format_edit_hint


def check(answer: Any, exercise: str | None = None, *, hint: bool = False) -> Verdict:
    """Check the function `answer`, as in `check(cost)`, and display the verdict.

    `exercise` defaults to the function's name. Otherwise: `check(my_attempt, "cost")`.
    The faulty line follows a wrong verdict, and with `hint`, so does the exact edit.
    """
    caller_globals = sys._getframe(1).f_globals
    if isinstance(answer, str):
        exercise, answer = answer, caller_globals.get(answer)
    elif not callable(answer):
        raise InputError(_("Pass the function itself, as in `check(cost)`, without calling it."))
    try:
        grader = _get_grader(caller_globals.get(CHECKS_VARIABLE))
        exercise_id = exercise or _infer_exercise_id(answer, caller_globals, grader)
        selected, *others = select_exercises(str(exercise_id), grader.exercises)
        if others:
            message = _("`check` takes one exercise. Choose from: {known}.")
            raise InputError(message.format(known=", ".join(e.id for e in [selected, *others])))
    except InputError as error:
        raise error.with_traceback(None) from None
    # A function with a misspelt name is not the answer: grading would not find it either.
    if exercise or caller_globals.get(selected.id) is answer or answer.__name__ == selected.id:
        overrides = {selected.id: answer}
    else:
        overrides = {selected.id: None, answer.__name__: answer}
    variables = next((f.__globals__ for f in list_functions(answer)), caller_globals)
    verdict = SubmissionGrader(grader, _KernelRunner(variables, overrides)).grade_exercise(selected)
    if not verdict.is_wrong:
        VerdictDisplay(verdict)
        return DisplayedVerdict(**vars(verdict))
    display = VerdictDisplay(verdict, _("Looking for the faulty line…"))
    with suppress(KeyboardInterrupt, OSError):
        program = recover_program(selected.id, answer, variables)
        verdict = locate_faults(grader, program, verdict, keep_spare=True)
    footer = format_edit_hint(verdict)
    if footer and not hint:
        footer = _("To see the exact edit, add `hint=True` to this `check`.")
        verdict = replace(verdict, edit_hint="")  # Printing the verdict would show it.
    display.show_faults(verdict, footer)
    return DisplayedVerdict(**vars(verdict))


def mark_cells(cells: dict[str, str], exercise_id: str) -> Verdict:
    """Check the exercise `exercise_id` in `cells`, which maps each cell's label to its source."""
    program = Program([Cell(label, source) for label, source in cells.items()])
    submission = SubmissionGrader(_get_grader(), ProgramRunner(program, InProcessRunner()))
    return submission.grade_exercise(select_exercises(exercise_id)[0])


def _get_grader(checks_name: str | None = None) -> Grader:
    return _build_grader(Path.cwd(), checks_name, get_checks_version(Path.cwd()))


@cache
def _build_grader(directory: Path, checks_name: str | None, _version: object) -> Grader:
    """`_version` keys the cache, so that a running kernel sees replaced checks."""
    return Grader(load_course_and_private_exercises(directory, checks_name))


def _infer_exercise_id(answer: Any, caller_globals: dict[str, Any], grader: Grader) -> str:
    name: str = getattr(answer, "__name__", "")
    ids = [e.id for e in grader.exercises if e.id == name]
    ids += [e.id for e in grader.exercises if caller_globals.get(e.id) is answer]
    return ids[0] if ids else find_closest_exercise_id(name) or name


class _KernelRunner:
    """The `SubmissionRunner` for a notebook's `variables`, with `overrides` taking precedence."""

    def __init__(self, variables: dict[str, Any], overrides: dict[str, Any]) -> None:
        self.program = Program([])
        self._variables, self._visible_names = variables, ChainMap(overrides, variables)

    def has_answer(self, exercise: Exercise) -> bool:
        answer = self._visible_names.get(exercise.id)
        return callable(answer) and not is_unedited_stub(
            _parse_definition(answer), exercise.starter
        )

    def list_function_names(self) -> list[str]:
        return [name for name, value in self._visible_names.items() if inspect.isfunction(value)]

    def find_dependency_names(self, exercise: Exercise) -> set[str]:
        return set()

    def run_task(self, exercise: Exercise, task: Task) -> TaskResult:
        import_modules(task.needs)
        namespace = Namespace(self._variables, resolve_location)
        return run_task(task, self._visible_names.get(exercise.id), namespace, Watchdog())


def _parse_definition(answer: Any) -> ast.stmt | None:
    """Return the syntax tree of the function or class `answer`, if its source is available."""
    if isinstance(answer, type):  # `inspect` cannot find a class that a notebook defined.
        methods = [_parse_definition(m) for m in vars(answer).values() if inspect.isfunction(m)]
        node = ast.parse("class Answer: pass").body[0]
        vars(node)["body"] = methods
        return node
    try:
        return ast.parse(textwrap.dedent(inspect.getsource(answer))).body[0]
    except OSError, TypeError, SyntaxError:
        return None
