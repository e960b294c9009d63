"""Withhold a score where the grader, and not the learner, may be why an answer did not pass."""

import dataclasses
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from autograder.core.case import File
from autograder.core.exercise import Exercise
from autograder.core.formatting import format_names
from autograder.core.i18n import _
from autograder.core.verdict import Status, Verdict
from autograder.diagnosis.attempt import Attempt, Diagnosis
from autograder.diagnosis.exceptions import SYNTAX_ERROR, find_root_cause
from autograder.diagnosis.packages import diagnose_missing_package
from autograder.diagnosis.violations import BORROWED_ANSWER, OFF_LIMITS
from autograder.evaluation import evidence
from autograder.evaluation.scoring import build_verdict
from autograder.execution.protocol import ROUNDING, UNWRITTEN_FILE, Failure
from autograder.parsing.answers import find_non_python_cell_defining
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program

WITHHELD_DEPENDENCY = "withheld-dependency"
# No restriction of the grader's can cause these.
_CONCLUSIVE_IDS = frozenset([BORROWED_ANSWER, OFF_LIMITS, SYNTAX_ERROR])


def report_unfinished_setup(attempt: Attempt) -> Verdict:
    """Return the verdict where the statements that `attempt` depends on did not finish."""
    advice = _(
        "Code outside your answer can change its result, and that code crashed or took over "
        "{seconds:g} s, so the answer was not checked. Shorten it, or keep it away from the "
        "variables that your answer uses."
    ).format(seconds=attempt.task.setup_timeout_seconds)
    diagnosis = Diagnosis("setup-unfinished", advice)
    lines = evidence.indent_lines(attempt.task_result.detail)
    return _build_unscored_verdict(attempt.exercise, "timeout", diagnosis, lines)


def report_unexecuted_definition(
    exercise: Exercise, name: str, cell: Cell, status: Status
) -> Verdict:
    """Return the verdict where the function `name` is in `cell`, which is not executed."""
    advice = _(
        "`{name}` is written in {cell}, but that is a `{cell_type}` cell, which does not define "
        "it. Move it to a plain code cell."
    ).format(name=name, cell=cell.location, cell_type=cell.cell_type)
    return _build_unscored_verdict(exercise, status, Diagnosis("not-a-code-cell", advice))


def report_nested_definition(exercise: Exercise, enclosing_name: str) -> Verdict:
    """Return the verdict where the answer to `exercise` is only inside `enclosing_name`."""
    advice = _(
        "`{name}` is defined inside `{enclosing}`, so it cannot be called by its name. Define it "
        "at the top level, without indentation."
    ).format(name=exercise.id, enclosing=enclosing_name)
    diagnosis = Diagnosis("nested-definition", advice)
    return _build_unscored_verdict(exercise, "not_attempted", diagnosis)


def report_withheld_dependencies(verdict: Verdict, names: Sequence[str]) -> Verdict:
    """Return `verdict` without its score: the answers `names` may be why it did not pass."""
    if _CONCLUSIVE_IDS.intersection(verdict.mistakes):
        return verdict
    message = _(
        "{id}: not checked yet. It calls {names}, for which this work has no passing answer. Your "
        "instructor has withheld code that would stand in for it, so solve that first, and in a "
        "notebook or file, copy it in. If it is a helper of your own, rename it."
    ).format(id=verdict.id, names=format_names(names))
    return Verdict(verdict.id, "error", None, verdict.max_score, [WITHHELD_DEPENDENCY], message)


def apply_restrictions(verdict: Verdict, attempt: Attempt, program: Program) -> Verdict:
    """Return `verdict`, or one with no score if a restriction may have changed `attempt`."""
    if verdict.score is None or _CONCLUSIVE_IDS.intersection(verdict.mistakes):
        return verdict
    exercise, task_result = attempt.exercise, attempt.task_result
    failures = [*task_result.setup_failures]
    failures += (  # The text of an exception could quote a grading case.
        failure if index < attempt.key.public_count else failure._replace(message="")
        for index, result in enumerate(attempt.results)
        if (failure := result.failure)
    )
    name_errors = [failure for failure in failures if failure.exception_type == "NameError"]
    for name in dict.fromkeys(failure.missing_name for failure in name_errors):
        if cell := find_non_python_cell_defining(program.cells, name):
            return report_unexecuted_definition(exercise, name, cell, "error")
    failures += filter(None, (find_root_cause(f, task_result.unbound_names) for f in name_errors))
    if path := _find_withheld_file(exercise, program, failures):
        advice = _(
            "Your code may need {file}, which was submitted, but which the grader did not copy "
            "beside it."
        ).format(file=path)
        return _build_unscored_verdict(exercise, "error", Diagnosis("file-withheld", advice))
    lacks_file = any(failure.exception_type == "FileNotFoundError" for failure in failures)
    irrelevant = [""] if lacks_file else ["", UNWRITTEN_FILE]
    if any(mistake.id in verdict.mistakes for mistake in exercise.mistakes):
        irrelevant.append(ROUNDING)  # The results equal some that the host computed.
    blocked_failures = (
        failure
        for failure in failures
        if failure.restriction not in irrelevant or _has_foreign_path(failure, attempt, program)
    )
    if blocked := next(blocked_failures, None):
        lines = evidence.describe_exception(blocked)
        return _build_unscored_verdict(exercise, "error", _diagnose_restriction(blocked), lines)
    return verdict


def _has_foreign_path(failure: Failure, attempt: Attempt, program: Program) -> bool:
    """Whether `failure` is about a missing path that the learner's machine may have.

    The path has the base name of a file of `program`, or the code names its top directory, which
    is absolute or was not submitted.
    """
    if failure.exception_type != "FileNotFoundError":
        return "non-existent directory" in failure.message  # An `OSError` from pandas.
    if any(isinstance(value, File) for value in attempt.key.cases[0].arguments.values()):
        return False  # The answer must open the path that it is passed.
    message = _normalize_paths(failure.message)
    names = (re.escape(PurePosixPath(path).name.casefold()) for path in program.files)
    if any(re.search(rf"(^|[/']){name}('| not found)", message) for name in names):
        return True
    root = re.search(r"(?:^|')(([a-z]:|~)?/[^/']+|[^/']+(?=/))", message)
    if not root or any(path.casefold().startswith(f"{root[1]}/") for path in program.files):
        return False
    return any(f"'{root[1]}" in _normalize_paths(cell.source) for cell in program.cells)


def _normalize_paths(text: str) -> str:
    """Return `text` in lower case, with forward slashes, single quotes and no leading `./`."""
    return re.sub(r"\\+", "/", text).replace('"', "'").replace("'./", "'").casefold()


def _build_unscored_verdict(
    exercise: Exercise, status: Status, diagnosis: Diagnosis, lines: Sequence[str] = ()
) -> Verdict:
    return dataclasses.replace(build_verdict(exercise, status, 0, [diagnosis], lines), score=None)


def _diagnose_restriction(failure: Failure) -> Diagnosis:
    if failure.exception_type == "ModuleNotFoundError":
        return diagnose_missing_package(failure.missing_name)
    advice = _(
        "Your answer depends on a step that the grader does not allow or cannot carry out, such as "
        "a shell command, a download, `input()` or reading a file outside your submission."
    )
    return Diagnosis("operation-blocked", advice)


def _find_withheld_file(
    exercise: Exercise, program: Program, failures: list[Failure]
) -> str | None:
    if not program.withheld_paths:
        return None
    sources = [statement.source for statement in program.get_script(exercise).all_statements]
    text = "\n".join([*sources, *(failure.message for failure in failures)])
    if named := [path for path in program.withheld_paths if PurePosixPath(path).name in text]:
        return named[0]
    # The path may be computed, or found by listing a directory.
    return next(iter(program.withheld_paths)) if program.reads_files(exercise) else None
