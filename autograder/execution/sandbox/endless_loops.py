"""Prove that a running answer cannot return, so that its timeout need not be waited for."""

import ast
import numbers
import traceback
from functools import lru_cache
from types import CodeType, FrameType

from autograder.execution.sandbox.count_literals import FunctionSource
from autograder.execution.sandbox.namespace import Namespace

_EXITS = ast.Break | ast.Return | ast.Raise | ast.Assert | ast.Yield | ast.YieldFrom | ast.Await
# These bind a name that is not an `ast.Name`.
_BINDERS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.alias | ast.Match
_HANDLERS = ast.Try | ast.TryStar | ast.With | ast.AsyncWith
_ARITHMETIC = ast.Constant | ast.Name | ast.Compare | ast.BoolOp | ast.BinOp | ast.UnaryOp


def is_in_endless_loop(namespace: Namespace, innermost_frame: FrameType | None) -> bool:
    """Whether a function of `namespace`, on the stack of `innermost_frame`, can never return.

    It must be in a `while` loop that has no exit and whose condition cannot change, and no
    submitted function on the stack may handle an exception.
    """
    stack = traceback.walk_stack(innermost_frame) if innermost_frame else ()
    is_endless = False
    for frame, line in stack:
        if namespace.owns_globals(frame.f_globals):
            if (loops := _find_loops_without_exit(frame.f_code)) is None:
                return False
            is_endless |= any(
                loop.lineno <= (line or 0) <= (loop.body[-1].end_lineno or 0)
                and _is_always_true(loop.test, frame)
                for loop in loops
            )
    return is_endless


@lru_cache(maxsize=256)
def _find_loops_without_exit(code: CodeType) -> list[ast.While] | None:
    """Return None if `code` may handle an exception, or has no source."""
    if not (definition := FunctionSource(code, {}).definition):
        return None
    nodes = list(ast.walk(definition))
    if any(isinstance(node, _HANDLERS) for node in nodes):
        return None
    return [node for node in nodes if isinstance(node, ast.While) and not _may_end(node)]


def _may_end(loop: ast.While) -> bool:
    condition = [node for node in ast.walk(loop.test) if isinstance(node, ast.expr)]
    names = {node.id for node in condition if isinstance(node, ast.Name)}
    return not all(isinstance(node, _ARITHMETIC) for node in condition) or any(
        isinstance(node, _EXITS | _BINDERS)
        or (isinstance(node, ast.Name) and node.id in names and not isinstance(node.ctx, ast.Load))
        for node in ast.walk(loop)
    )


def _is_always_true(condition: ast.expr, frame: FrameType) -> bool:
    """Whether `condition` holds, and reads only numbers that no code but `frame` can rebind."""
    code = frame.f_code
    names = set(code.co_varnames).difference(code.co_cellvars)
    variables = {
        name: value
        for name in names
        if isinstance(value := frame.f_locals.get(name), numbers.Number)
    }
    try:
        expression = compile(ast.Expression(condition), code.co_filename, "eval")
        return bool(eval(expression, {"__builtins__": {}}, variables))
    except Exception:  # A NameError, if it reads any other variable.
        return False
