"""Run a cell, and call its answer on the public example. Only these runs show printed output."""

import re
import traceback
from collections.abc import Collection
from contextlib import suppress
from functools import partial
from types import ModuleType
from typing import Any

from autograder.core.exercise import Answer, Exercise
from autograder.core.i18n import _
from autograder.evaluation.grader import Grader, SubmissionGrader
from autograder.evaluation.recorded import RecordedExercise
from autograder.execution.protocol import Failure
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.observer import observe_case
from autograder.execution.sandbox.runtime_patches import disable_interaction
from autograder.execution.sandbox.script_loader import ScriptLoader
from autograder.execution.sandbox.watchdog import TimeLimitExceeded
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from book.editor.cell_session import execute_source
from book.editor.watchdog import WATCHDOG


def _get_substitute(exercise: Exercise) -> Answer:
    """Return the reference of `exercise`, or a function that raises if it needs withheld code."""

    def reject_call(*args: Any, **kwargs: Any) -> None:
        message = _(
            "Solve `{name}` first: your instructor has withheld code that would stand in for it."
        )
        raise LookupError(message.format(name=exercise.id))

    return reject_call if isinstance(exercise, RecordedExercise) else exercise.answer


def _list_packages(exercise: Exercise) -> set[str]:
    return {module.partition(".")[0] for module in exercise.needs}


def _load_names(
    cells: dict[str, str], exercise: Exercise, names: Collection[str], grader: Grader
) -> tuple[Namespace, list[Exercise]]:
    """Define `names` from `cells`, or else from the references of the exercises before `exercise`.

    Also return the earlier exercises that `cells` define, and whose reference is not withheld.
    A cell that times out is left out.
    """
    earlier_exercises = [
        earlier
        for earlier in grader.list_earlier_exercises(exercise)
        if _list_packages(earlier) <= _list_packages(exercise)
    ]
    module = ModuleType("__main__")
    vars(module).update({e.id: _get_substitute(e) for e in earlier_exercises})
    script = Program([Cell(label, code) for label, code in cells.items()]).build_script(names)
    loader = ScriptLoader(script, module)
    try:
        with loader.activate(), disable_interaction():
            WATCHDOG.run(loader.load, exercise.seconds)
    except TimeLimitExceeded as error:
        if lines := loader.namespace.list_submitted_lines(traceback.walk_tb(error.__traceback__)):
            label, _line = lines[0]
            note = _("The code of {name} takes too long, so this run leaves it out.")
            print(note.format(name=label))
            other_cells = {key: code for key, code in cells.items() if key != label}
            return _load_names(other_cells, exercise, names, grader)
    bound_names = {name for statement in script.statements for name in statement.bound_names}
    replaceable = [e for e in earlier_exercises if not isinstance(e, RecordedExercise)]
    return loader.namespace, [e for e in replaceable if e.id in bound_names]


def _run_example(exercise: Exercise, namespace: Namespace) -> Failure | None:
    """Call the answer in `namespace` on the example of `exercise`, and print its result."""
    answer = namespace.variables.get(exercise.id)
    if not callable(answer):
        return None

    def call_and_print(*args: Any, **kwargs: Any) -> Any:
        result = answer(*args, **kwargs)
        print(_("On the example, {name} returns:").format(name=exercise.id), repr(result), sep="\n")
        return result

    is_class = isinstance(answer, type)
    target = answer if is_class else call_and_print
    failure = observe_case(exercise.observe, target, exercise.example.arguments, namespace).failure
    if is_class and not failure:
        print(_("On the example, {name} raises no error.").format(name=exercise.id))
    return failure


def run_cell(
    cells: dict[str, str], exercise: Exercise, grader: Grader, submission: SubmissionGrader
) -> Failure | None:
    """Run the cell of `exercise` as a notebook would, and then the example.

    The reference replaces each earlier answer that raises or times out in `submission`.
    """
    source = cells[exercise.id]
    earlier_cells = {label: code for label, code in cells.items() if label != exercise.id}
    names = re.findall(r"\w+", source)
    namespace, dependencies = _load_names(earlier_cells, exercise, names, grader)
    for earlier in dependencies:
        if submission.grade_exercise(earlier).status not in ("passed", "failed"):
            namespace.variables[earlier.id] = earlier.answer
            note = _("Your {name} raises an error or never returns, so this run uses ours.")
            print(note.format(name=earlier.id))
    return execute_source(source, exercise.id, namespace) or _run_example(exercise, namespace)


def replay_example(
    cells: dict[str, str], exercise: Exercise, grader: Grader, submission: SubmissionGrader
) -> None:
    """Call the answer to `exercise` in `cells` on the example, for what it prints.

    As in a check, the reference replaces each earlier answer that does not pass in `submission`.
    """
    namespace, dependencies = _load_names(cells, exercise, [exercise.id], grader)
    for earlier in dependencies:
        if submission.grade_exercise(earlier).status != "passed":
            namespace.variables[earlier.id] = earlier.answer
    if callable(answer := namespace.variables.get(exercise.id)):
        arguments = exercise.example.arguments
        call = partial(observe_case, exercise.observe, answer, arguments, namespace)
        with suppress(TimeLimitExceeded):
            WATCHDOG.run(call, exercise.seconds)
