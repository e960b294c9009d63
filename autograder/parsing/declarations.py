"""Recognize declarations: statements that run none of a learner's code when executed.

They are imports, undecorated functions and classes, and immutable constants.
"""

import ast
from collections.abc import Iterable, Iterator, Set
from typing import Literal

from autograder.parsing.effects import STATELESS_PACKAGES
from autograder.parsing.references import get_name_path
from autograder.parsing.statements import ParsedStatement

type Category = Literal["import", "function", "class", "constant", "executable"]
_METHOD_DECORATORS = [("staticmethod",), ("property",)]


def categorize_statements(
    statements: Iterable[ParsedStatement], assigned_globals: Set[str]
) -> Iterator[Category]:
    """Yield the category of each of one module's `statements`.

    `assigned_globals` are the names that functions assign, which are never constants.
    """
    constants = {"object"}
    for statement in statements:
        category = _categorize_statement(statement.tree, constants)
        if category == "constant" or _is_stateless_import(statement.tree):
            constants |= statement.bound_names - assigned_globals
        else:
            constants -= statement.bound_names
        yield category


def _categorize_statement(tree: ast.stmt | None, constants: Set[str]) -> Category:
    match tree:
        case None:  # A syntax error, which is reported if its name is needed.
            return "function"
        case ast.Import() | ast.ImportFrom():
            return "import"
        case ast.FunctionDef(_, args, decorator_list=[]) | ast.Assign(
            [ast.Name()], ast.Lambda(args)
        ):
            if _are_constant([*args.defaults, *args.kw_defaults], constants):
                return "function"
        case ast.ClassDef(decorator_list=[], keywords=[], bases=bases, body=body):
            if _are_constant(bases, constants) and all(_is_declaration(s, constants) for s in body):
                return "class"
        case _ if not isinstance(tree, ast.FunctionDef) and _is_declaration(tree, constants):
            return "constant"
    return "executable"


def _is_stateless_import(tree: ast.stmt | None) -> bool:
    match tree:
        case ast.Import([ast.alias(module)]) | ast.ImportFrom(str(module)):
            package = module.partition(".")[0]
            return package in STATELESS_PACKAGES and package != "sys"
    return False


def _is_declaration(tree: ast.stmt, constants: Set[str]) -> bool:
    """Return whether `tree` binds nothing but a method, or values computed from `constants`."""
    match tree:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(args=args, decorator_list=decorators):
            is_method = all(get_name_path(d) in _METHOD_DECORATORS for d in decorators)
            return is_method and _are_constant([*args.defaults, *args.kw_defaults], constants)
        case ast.AnnAssign(target=ast.Name(), value=value):
            return _are_constant([value], constants)
        case ast.Assign(targets, value):
            names = (name for target in targets for name in getattr(target, "elts", [target]))
            return all(isinstance(n, ast.Name) for n in names) and _are_constant([value], constants)
    return False


def _are_constant(expressions: Iterable[ast.expr | None], constants: Set[str]) -> bool:
    """Return whether `expressions` are arithmetic on literals, `constants` and their attributes."""
    pending = list(expressions)
    while pending:
        match pending.pop():
            case ast.Tuple(elements):
                pending += elements
            case ast.BinOp(left, _, right):
                pending += left, right
            case ast.UnaryOp(_, operand) | ast.Attribute(operand):
                pending.append(operand)
            case ast.Name(name) if name in constants:
                pass
            case None | ast.Constant():
                pass
            case _:
                return False
    return True
