"""Reading any file gives a program or an InputError."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.core.errors import InputError
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import read_cells
from autograder.parsing.program import Program
from tests.answers import COST, NUMPY, build_notebook

pytestmark = pytest.mark.filterwarnings("ignore:invalid escape")
(EXERCISE,) = select_exercises("cost")
FRAGMENTS = st.sampled_from(
    [*"()[]'\":=%!?\\#\n\n\n\t ", "def ", "x", "print 'a'", "%%time", "import ", "\f", "中", "if "]
)
CODE = st.lists(FRAGMENTS, max_size=25).map("".join)
JSON = st.recursive(
    st.none() | st.integers(0, 5) | CODE | st.just("code"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["cells", "nbformat", "source", "cell_type"]), inner)
    ),
)


@given(st.binary() | CODE.map(str.encode) | JSON.map(json.dumps).map(str.encode), st.booleans())
def test_any_file_is_read_or_refused_by_name(data, is_notebook):
    name = "work.ipynb" if is_notebook else "work.py"
    try:
        cells = read_cells(name, data)
    except InputError as error:
        assert name in str(error)  # noqa: PT017
    else:
        assert not Program(cells).has_answer(EXERCISE)


@given(CODE, CODE)
def test_no_other_cell_hides_an_answer(before, after):
    cells = read_cells("work.ipynb", build_notebook(before, NUMPY + COST, after).encode())
    sources = [statement.source for statement in Program(cells).get_script(EXERCISE).statements]
    assert sources[-2:] == [NUMPY.strip(), COST.strip()]
