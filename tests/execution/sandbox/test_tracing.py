import pytest

from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.tracing import Tracer
from autograder.reference import solutions as reference_solutions
from solutions import data_path
from solutions.tables.cells import is_number_or_date


@pytest.mark.parametrize(
    ("function", "argument", "expected_name"),
    [
        (data_path, "parcels.csv", "solutions"),
        (is_number_or_date, "1.5", "solutions"),
        (reference_solutions.data_path, "parcels.csv", ""),
    ],
    ids=["module", "subpackage", "reference"],
)
def test_a_call_into_the_solutions_package_is_off_limits(function, argument, expected_name):
    tracer = Tracer((), False, Namespace({}))
    tracer.run(function, argument)
    assert tracer.off_limits_name == expected_name
