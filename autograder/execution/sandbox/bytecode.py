"""Inspect code objects, and replace the counts in one that has no source."""

import __future__

import ast
import dis
from collections.abc import Iterator
from types import CodeType
from typing import Any, TypeGuard

# Annotations stay strings, since `inspect.signature` would evaluate names outside the slice.
COMPILER_FLAGS = __future__.annotations.compiler_flag | ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
MIN_COUNT, MAX_COUNT = 3, 10**7
_MAX_OPERAND = 255
_NON_COUNT_CONSTANTS = (None, -1, 0, 0.5, 1, 2, slice(None))


def walk_code(code: CodeType) -> Iterator[CodeType]:
    """Yield `code` and every code object nested in it, except those of lazy annotations."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType) and constant.co_name != "__annotate__":
            yield from walk_code(constant)


def is_count(value: object) -> TypeGuard[float]:
    """Whether the literal `value` could be a number of rows, columns or steps."""
    return isinstance(value, int | float) and MIN_COUNT <= value < MAX_COUNT and value % 1 == 0


def _list_operands(code: CodeType, opname: str) -> Iterator[int]:
    """Yield the operand of each `opname` in `code`. `dis.get_instructions` is 30 times slower."""
    instructions, opcode = code.co_code, dis.opmap[opname]
    opcodes, index = instructions[::2], -1
    while (index := opcodes.find(opcode, index + 1)) >= 0:
        start = index
        while start and opcodes[start - 1] == dis.EXTENDED_ARG:
            start -= 1
        yield int.from_bytes(instructions[2 * start + 1 : 2 * index + 2 : 2])


def list_global_reads(code: CodeType) -> list[str]:
    """Return the global names that `code`, or code nested in it, loads."""
    return [
        nested.co_names[operand >> 1]
        for nested in walk_code(code)
        for operand in _list_operands(nested, "LOAD_GLOBAL")
    ]


def _find_constants(code: CodeType) -> list[Any]:
    constants: list[Any] = []
    for nested in walk_code(code):
        constants += _list_operands(nested, "LOAD_SMALL_INT")
        constants += (nested.co_consts[index] for index in _list_operands(nested, "LOAD_CONST"))
    return [value for c in constants for value in (c if isinstance(c, tuple) else [c])]


def find_counts(code: CodeType) -> list[int]:
    """Return the counts that `code` loads, as the compiler folded them."""
    return [int(value) for value in _find_constants(code) if is_count(value)]


def may_hold_count(code: CodeType) -> bool:
    """Whether `code` has a constant that a count may be folded into, as in `1 / 97` or `[:97]`."""
    return any(
        value not in _NON_COUNT_CONSTANTS
        for value in _find_constants(code)
        if not isinstance(value, str | CodeType)
    )


def replace_counts(code: CodeType, replacements: dict[int, Any]) -> CodeType:
    """Return `code` with each count in `replacements` changed to its value there."""

    def replace_constant(constant: Any) -> Any:
        if isinstance(constant, CodeType):
            return replace_counts(constant, replacements)
        if isinstance(constant, tuple):
            return tuple(map(replace_constant, constant))
        return replacements.get(int(constant), constant) if is_count(constant) else constant

    constants, instructions = list(replace_constant(code.co_consts)), bytearray(code.co_code)
    for op in dis.get_instructions(code):
        is_target = op.opname == "LOAD_SMALL_INT" and op.argval in replacements
        if is_target and len(constants) <= _MAX_OPERAND:
            instructions[op.offset : op.offset + 2] = dis.opmap["LOAD_CONST"], len(constants)
            constants.append(replacements[op.argval])
    return code.replace(co_code=bytes(instructions), co_consts=tuple(constants))
