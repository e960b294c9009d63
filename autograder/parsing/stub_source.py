"""Build the stub that a learner starts from: the reference's signature and docstring."""

import ast
import inspect
import textwrap

from autograder.core.exercise import Exercise, translate_block
from autograder.parsing.private_module import (
    Definition,
    PrivateModule,
    list_methods,
    strip_metadata,
)
from autograder.parsing.solution_source import read_program


def build_stub(exercise: Exercise) -> str:
    """Return the stub of `exercise`: the reference's signature and docstring, and any starter."""
    if exercise.is_private:
        definition = PrivateModule(type(exercise)).get_public_definition(exercise.id)
    else:
        definition = _get_definition(exercise)
    return format_stub(definition, exercise.starter)


def list_stub_docstrings(exercise: Exercise) -> list[str]:
    """Return the docstrings in the stub of `exercise`, which need translating."""
    definition = _get_definition(exercise)
    methods = list_methods(definition) if isinstance(definition, ast.ClassDef) else []
    return [text for tree in (definition, *methods) if (text := ast.get_docstring(tree))]


def format_parameters(function: ast.FunctionDef) -> str:
    """Return the parameters of `function` without their annotations."""
    return ast.unparse(strip_metadata(function.args))


def _get_definition(exercise: Exercise) -> Definition:
    tree = read_program(exercise.answer_file).definitions[exercise.id].tree
    assert isinstance(tree, Definition)
    return tree


def format_stub(definition: Definition, starter: str = "") -> str:
    """Return the signature and docstring of `definition`, with `starter` as the body."""
    blocks, starter = [], inspect.cleandoc("\n" + starter)
    if docstring := ast.get_docstring(definition):
        text = translate_block(docstring)
        blocks.append(f'"""{text}\n"""' if "\n" in text else f'"""{text}"""')
    if isinstance(definition, ast.ClassDef):
        bases = ", ".join(map(ast.unparse, definition.bases))
        header = f"class {definition.name}({bases}):" if bases else f"class {definition.name}:"
        blocks += [starter] if starter else map(format_stub, list_methods(definition))
        body = "\n\n".join(blocks) or "pass"
    else:
        header = f"def {definition.name}({format_parameters(definition)}):"
        body = "\n".join([*blocks, starter or "raise NotImplementedError"])
    return f"{header}\n{textwrap.indent(body, '    ')}"
