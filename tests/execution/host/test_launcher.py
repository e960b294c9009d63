import pytest


@pytest.mark.parametrize("module", ["cli.check", "cli.grade", "pytest_plugin"])
def test_an_entry_point_can_start_its_child_before_importing_numpy(python, module):
    process = python("-c", f"import sys, autograder.{module}; print('numpy' in sys.modules)")
    assert process.stdout.strip() == "False", process.stderr
