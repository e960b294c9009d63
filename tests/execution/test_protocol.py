import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.core.values import UnsupportedValue
from autograder.execution.protocol import (
    Failure,
    Observation,
    TaskResult,
    decode_result,
    encode_result,
)

TEXT = st.text("ab1 é", max_size=8)
JSON_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(allow_nan=False) | TEXT,
    lambda children: st.lists(children, max_size=3) | st.dictionaries(TEXT, children, max_size=3),
    max_leaves=8,
)


def encode_fields(**fields):
    return json.dumps(vars(TaskResult("done")) | fields).encode()


def test_a_result_survives_a_round_trip():
    failure = Failure("NameError", "no m", "a.py, line 1: m", "m")
    observations = [Observation([1.5, UnsupportedValue("Line2D")], failure, "list", ("X",), 3)]
    result = TaskResult("done", observations, "", ["X"], {"m": "int"}, {"m": failure}, [failure])
    assert decode_result(encode_result(result)) == result


def test_an_array_keeps_its_shape_and_values():
    array = np.array([[1.5, np.nan, -np.inf]])
    result = decode_result(encode_result(TaskResult("done", [Observation(array)])))
    np.testing.assert_array_equal(result.observations[0].value, array, strict=True)


@given(JSON_VALUES)
def test_any_json_value_in_a_text_field_is_decoded_as_text(value):
    observations = [[value, None, value, [value], 0]]
    result = decode_result(encode_fields(detail=value, observations=observations))
    assert result.detail == result.observations[0].return_type == str(value)
    assert result.observations[0].value == value


@pytest.mark.parametrize(
    "line",
    [
        b"",
        b"\xff",
        b"[]",
        b"[" * 100_000,
        encode_fields(status="passed"),
        encode_fields(observations=[[1]]),
        encode_fields(observations=[[{"<array>": "", "shape": [2]}, None, "", [], 0]]),
    ],
    ids=["empty", "not utf-8", "list", "deep nesting", "status", "short observation", "shape"],
)
def test_a_malformed_reply_is_rejected(line):
    with pytest.raises(ValueError, match="not an encoded TaskResult"):
        decode_result(line)
