"""Add the faulty lines to a verdict. Nothing here changes its status, score or mistake ids."""

import ast
import dataclasses
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import NamedTuple

from autograder.core.decoding import decode_text
from autograder.core.i18n import _
from autograder.core.script import Script
from autograder.core.verdict import Location, Verdict
from autograder.diagnosis import violations
from autograder.diagnosis.attempt import Attempt
from autograder.diagnosis.repair import descriptions
from autograder.diagnosis.repair.corroboration import corroborate_repair
from autograder.diagnosis.repair.fragments import load_right_answers
from autograder.diagnosis.repair.ranking import select_repair
from autograder.diagnosis.repair.search import RepairSearch, SearchAbortedError
from autograder.diagnosis.repair.source import Definition
from autograder.diagnosis.tips import remove_tips
from autograder.evaluation import evidence
from autograder.parsing import solution_source
from autograder.parsing.program import Program

MAX_SEARCHED_EXPRESSIONS = 600
"""The number of edits grows faster than the code, so a larger answer is not searched."""
_TRACEBACK_LINE = re.compile(r"(.*?), line (\d+): ")
# The line that raises one of these is at fault. Any other may come from an earlier line.
_LOCAL_EXCEPTIONS = (
    "SyntaxError",
    "IndentationError",
    "TabError",
    "NotImplementedError",
    "NameError",
)
_LOOPS = (ast.For, ast.While, ast.ListComp, ast.GeneratorExp)


class _Fault(NamedTuple):
    """A `line` of the cell or file `label`. If the feedback quotes it already, it has no text."""

    label: str
    line: int
    description: str = ""


def add_locations(
    verdict: Verdict, attempt: Attempt, program: Program, trusted_names: Collection[str]
) -> Verdict:
    """Return `verdict` with the lines of `program` that make `attempt` fail, if they are clear.

    The functions in `trusted_names` are right, or were replaced by the reference.
    """
    definitions = list(_list_definitions(program.get_script(attempt.exercise), trusted_names))
    faults, notes, edit_hint = _locate_violation(verdict, attempt, definitions), list[str](), ""
    size = sum(len(definition.expressions) for definition in definitions)
    if (
        not faults
        and attempt.task_result.status in ("done", "timeout")
        and 0 < size <= MAX_SEARCHED_EXPRESSIONS
    ):
        # The replies of edited code are untrusted, and a failed search must leave the verdict.
        with suppress(SearchAbortedError, LookupError, TypeError, ValueError, RecursionError):
            faults, notes, edit_hint = _search_repairs(attempt, definitions)
    if not (faults := faults or _locate_exception(attempt)):
        return verdict
    lines = [
        line
        for fault in faults
        if fault.description
        for line in _format_fault(fault, program, verdict.id)
    ]
    message = verdict.message
    if lines:
        message = message.replace(f"{evidence.describe_unknown_cause()}\n", "")
        message = remove_tips(message, [line for line in lines if line.startswith(" ")])
    return dataclasses.replace(
        verdict,
        message="\n".join([message, *lines, *filter(None, notes)]),
        locations=list(dict.fromkeys(_build_location(fault, program) for fault in faults)),
        edit_hint=edit_hint,
    )


def _list_definitions(script: Script, trusted_names: Collection[str]) -> Iterator[Definition]:
    """Yield the functions and classes of `script` that an edit may change."""
    for module_name, statements in {"__main__": script.statements, **script.helper_modules}.items():
        for statement in statements:
            if statement.bound_names.isdisjoint(trusted_names):
                with suppress(SyntaxError, ValueError, RecursionError):
                    definition = Definition(statement, module_name)
                    match definition.tree.body:
                        case [ast.FunctionDef() | ast.ClassDef() | ast.Assign(value=ast.Lambda())]:
                            yield definition


def _build_fault(definition: Definition, node: ast.AST, description: str) -> _Fault:
    statement = definition.statement
    return _Fault(statement.location, statement.line - 1 + getattr(node, "lineno", 1), description)


def _locate_violation(
    verdict: Verdict, attempt: Attempt, definitions: list[Definition]
) -> list[_Fault]:
    """Return the line of a diagnosis in `verdict` that no edit of a statement would repair."""
    forbidden_name = attempt.task_result.detail.rpartition(".")[2]
    for definition in definitions:
        for node in ast.walk(definition.tree):
            name = getattr(node, "name", None) or getattr(node, "attr", getattr(node, "id", ""))
            if violations.STILL_LOOPS in verdict.mistakes and isinstance(node, _LOOPS):
                return [_build_fault(definition, node, _("this loop runs once for each element."))]
            if violations.OFF_LIMITS in verdict.mistakes and name == forbidden_name != verdict.id:
                return [_build_fault(definition, node, _("this call is not allowed."))]
            if (
                isinstance(node, ast.FunctionDef)
                and name == verdict.id
                and _has_wrong_signature(node, attempt)
            ):
                return [_build_fault(definition, node, _("check the parameters against the stub."))]
    return []


def _has_wrong_signature(function: ast.FunctionDef, attempt: Attempt) -> bool:
    if attempt.exercise.has_custom_probe:
        return False
    expected = [name.lower() for name in attempt.exercise.example.arguments]
    actual = [parameter.arg.lower() for parameter in function.args.args]
    required_count = len(actual) - len(function.args.defaults)
    accepts_call = function.args.vararg or required_count <= len(expected) <= len(actual)
    return not accepts_call or (actual != expected and sorted(actual) == sorted(expected))


def _search_repairs(
    attempt: Attempt, definitions: list[Definition]
) -> tuple[list[_Fault], list[str], str]:
    """Return the faults that a search finds, a note on the first wrong value, and the edit."""
    exercise, has_source = attempt.exercise, attempt.key.has_source
    fallback_source = solution_source.build_runnable_source(exercise) if has_source else ""
    search = RepairSearch(attempt, definitions, fallback_source)
    if not ((repairs := search.find_repairs()) and (repair := select_repair(search, repairs))):
        return [], [], ""
    repair = corroborate_repair(search, repair, repairs)
    faults = {_build_fault(e.definition, e.node, descriptions.describe_edit(e)) for e in repair}
    notes = []
    index = next(iter(attempt.raised_indices or attempt.wrong_indices), attempt.key.public_count)
    # A private exercise has no verified values, so nothing from its process is ever quoted.
    # Two edits may share the work in any way, so the values between them prove nothing.
    if index < attempt.key.public_count and len(repair) == 1 and not search.checks_properties:
        original, repaired = search.trace_repairs([(), repair], index)
        verified = load_right_answers(attempt.key, index).digests
        notes.append(descriptions.describe_first_wrong_value(original, repaired, verified))
    # The hint promises a pass, which a repair of the values alone does not give.
    return sorted(faults), notes, "" if search.allows_mutation else descriptions.format_diff(repair)


def _locate_exception(attempt: Attempt) -> list[_Fault]:
    """Return the line that raised an exception in `attempt`, if the cause cannot be earlier."""
    task_result = attempt.task_result
    failures = [result.failure for result in attempt.results]
    failure = next(
        filter(None, [*failures, task_result.unbound_names.get(attempt.exercise.id)]), None
    )
    if not failure or failure.exception_type not in _LOCAL_EXCEPTIONS:
        return []
    if failure.missing_name in task_result.unbound_names:
        return []
    match = _TRACEBACK_LINE.match(failure.traceback.rpartition("\n")[2])
    return [_Fault(match[1], int(match[2]))] if match else []


def _build_location(fault: _Fault, program: Program) -> Location:
    cell = next((cell for cell in program.cells if cell.location == fault.label), None)
    if cell and cell.number:
        return Location(cell.file_name, cell.number, fault.line)
    return Location(fault.label, None, fault.line)


def _format_fault(fault: _Fault, program: Program, exercise_id: str) -> list[str]:
    """Return the description of `fault`, then its line of `program` as a quotation."""
    sources = {cell.location: cell.source for cell in program.cells}
    template = _("{location}, line {line}: {description}")
    if (
        list(sources) == [fault.label] or fault.label == exercise_id
    ):  # The page labels editors by id.
        template = _("Line {line}: {description}")
    source = sources.get(fault.label) or decode_text(program.files.get(fault.label, b"")) or ""
    quoted = "".join(source.split("\n")[fault.line - 1 : fault.line]).strip()[:200]
    heading = template.format(location=fault.label, line=fault.line, description=fault.description)
    return [heading, *evidence.indent_lines(quoted)]
