"""Generate the file with which students check private exercises. It contains no answer."""

import ast
import inspect
import re
import textwrap
from collections.abc import Sequence
from typing import Any

from autograder.core.errors import InputError
from autograder.core.exercise import AlternativeAnswer, Exercise
from autograder.core.i18n import _
from autograder.core.literals import NotLiteralError, format_literal
from autograder.core.mistakes import Mistake
from autograder.evaluation.reference_key import ReferenceKey
from autograder.execution.protocol import Failure, Observation
from autograder.handouts.imports import PUBLIC_NAMES, ImportRewriter
from autograder.handouts.migration import CHECKS_FORMAT
from autograder.parsing.private_module import (
    LeakError,
    NotPortableError,
    PrivateModule,
    strip_metadata,
)

# The members of `Exercise` that a handout has. Code that reaches any other one is refused.
_FIELDS = """id title section kind points starter returns strict_shape tolerance needs off_limits
    seconds example""".split()  # noqa: SIM905
_METHODS = ["observe", "measure", "picture"]
_ALLOWED_MEMBERS = {*_FIELDS, *_METHODS, "chapter", "hints", "is_private", "level", "statement"}
MEMBER_ACCESS = re.compile(r"\b(?:self(?:\.__class__)?|cls|type\(self\))\.(\w+)")

_HEADER = f'''"""Checks for your instructor's exercises. Keep this file beside your workbook.

Do not edit it: `linreg start` replaces it.
"""

import numpy as np
from numpy import inf, nan

from autograder import Case, Failure, File, Observation, RecordedExercise, UnsupportedValue

FORMAT = {CHECKS_FORMAT}'''


def format_checks(exercises: Sequence[Exercise]) -> str:
    """Return a module with the public cases of `exercises`, and the results recorded on them."""
    exported: dict[str, str] = {}
    classes, definitions = [], []
    try:
        for exercise in exercises:
            classes.append(_format_class(exercise, exported))
            definitions = list(map(_use_public_imports, exported.values()))
    except LeakError as error:
        message = _(
            "`{id}` cannot be handed out: its `observe`, `measure` or `picture` uses `{name}`, "
            "which is part of an answer or of its grading. Students receive those methods, so "
            "give them their own copy of whatever may be public."
        )
        raise InputError(message.format(id=exercise.id, name=error.args[0])) from None
    except (NotPortableError, NotLiteralError) as error:
        message = _(
            "`{id}` cannot be handed out: its checks need `{name}`, which cannot be copied. Use "
            "plain data, a library, or a function with a unique name in the exercise's file."
        )
        raise InputError(message.format(id=exercise.id, name=error.args[0])) from None
    return "\n\n".join([_HEADER, *definitions, *classes]) + "\n"


def _format_class(exercise: Exercise, exported: dict[str, str]) -> str:
    """Return the class for `exercise`, and add the globals that it needs to `exported`."""
    fields, members = record_fields(exercise), _format_members(exercise, exported)
    if collisions := fields.keys() & members.keys():  # Such as a method named `results`.
        raise NotPortableError(min(collisions))
    lines = [f"{name} = {format_literal(value)}" for name, value in fields.items()]
    body = "\n".join([*lines, "", *map(_use_public_imports, members.values())])
    return f"class Check_{exercise.id}(RecordedExercise):\n{textwrap.indent(body, '    ')}"


def record_fields(exercise: Exercise) -> dict[str, Any]:
    """Return the attributes of a `RecordedExercise` that checks what `exercise` does."""
    key, module = ReferenceKey(exercise, seed=0), PrivateModule(type(exercise))
    combinations = {"": (), **{mistake.id: (mistake,) for mistake in exercise.mistakes}}
    # A case that ignores the generator, as one from a data file does, is a grading case too.
    grading_cases = set(map(format_literal, key.cases[key.public_count :]))
    indexes = [
        index
        for index in range(key.public_count)
        if index == 0 or format_literal(key.cases[index]) not in grading_cases
    ]
    return {name: getattr(exercise, name) for name in _FIELDS} | {
        "public_cases": [key.cases[index] for index in indexes],
        "advice": {m.id: (m.advice, m.credit) for m in exercise.mistakes},
        "results": {
            id_: [_redact_secrets(key.get_result(mistakes, i).observation, module) for i in indexes]
            for id_, mistakes in combinations.items()
        },
    }


def _redact_secrets(observation: Observation, module: PrivateModule) -> Observation:
    """Remove the secret names and strings of `module` from the types and text in `observation`."""
    names = module.secret_names
    if failure := observation.failure:
        quotes_answer = (
            "()" in failure.message  # As in "solve() takes 2 positional arguments".
            or not names.isdisjoint(re.findall(r"\w+", failure.message))
            or any(text in failure.message for text in module.secret_strings)
        )
        type_name = "Exception" if failure.exception_type in names else failure.exception_type
        failure = Failure(type_name, "" if quotes_answer else failure.message)
    return_type = "object" if observation.return_type in names else observation.return_type
    return Observation(observation.value, failure, return_type)


def _format_members(exercise: Exercise, exported: dict[str, str]) -> dict[str, str]:
    """Return the source of the `_METHODS` of `exercise` and of the members they use, by name."""
    sources: dict[str, str] = {}
    pending = list(_METHODS)
    while pending:
        name = pending.pop()
        member = inspect.getattr_static(type(exercise), name, vars(exercise).get(name))
        is_base_member = name in dir(Exercise) or name in Exercise.__annotations__
        is_answer = isinstance(member, Mistake | AlternativeAnswer)
        if is_answer or (is_base_member and name not in _ALLOWED_MEMBERS):
            raise LeakError(name)
        is_inherited = member is inspect.getattr_static(Exercise, name, None)
        if name in sources or name in _FIELDS or is_inherited:
            continue
        # The function of a method, a static or class method, a property or a cached property.
        candidates = [member, *(getattr(member, key, None) for key in ("__func__", "fget", "func"))]
        if function := next(filter(inspect.isfunction, candidates), None):
            module = PrivateModule(function)
            if function.__name__ in module.secret_names:
                raise LeakError(function.__name__)
            sources[name] = _format_method(name, function, isinstance(member, staticmethod))
            module.export_dependencies(sources[name], exported, set())
            pending += MEMBER_ACCESS.findall(sources[name])
        else:
            sources[name] = f"{name} = {format_literal(member)}"
    return sources


def _format_method(name: str, function: Any, is_static: bool) -> str:
    # Parsed under a header, since `dedent` fails if a string literal has an unindented line.
    source = inspect.getsource(function)
    tree = ast.parse(f"if True:\n{source}" if source[0].isspace() else source).body[0]
    tree = tree.body[0] if isinstance(tree, ast.If) else tree
    if isinstance(tree, ast.FunctionDef):
        tree.name = name
        if is_static and not tree.decorator_list:
            tree.decorator_list = [ast.Name("staticmethod")]
    return ast.unparse(strip_metadata(tree))


def _use_public_imports(source: str) -> str:
    """Return `source` with only public imports from `autograder`, or raise `NotPortableError`."""
    rewriter = ImportRewriter(PUBLIC_NAMES)
    tree = rewriter.visit(ast.parse(source))
    if rewriter.removed:
        raise NotPortableError(rewriter.removed[0][1])
    return ast.unparse(tree)
