"""The scan of a code object agrees with `dis`."""

import dis

from autograder.execution.sandbox.bytecode import find_counts, list_global_reads


def test_operands_of_more_than_one_byte_are_read_whole():
    terms = [f"name{index}.attribute * {index * 3}" for index in range(300)]
    code = eval(f"lambda: [{', '.join(terms)}]").__code__
    instructions = list(dis.get_instructions(code))
    assert any(op.opname == "EXTENDED_ARG" for op in instructions)
    assert list_global_reads(code) == [op.argval for op in instructions if "GLOBAL" in op.opname]
    assert find_counts(code) == list(range(3, 900, 3))
