"""A checks file of another format loads whole, or is refused with the reason."""

from pathlib import Path

import pytest

from autograder import Failure, UnsupportedValue
from autograder.core.errors import InputError
from autograder.handouts.checks_files import load_course_and_private_exercises

STORED_CHECKS = Path(__file__).parents[1] / "compatibility/7c413f7/handout/spread_checks.py"


@pytest.fixture
def load_checks(tmp_path):
    """A function that edits the stored format 1 file, and returns its exercise."""

    def load_edited(imports="", expression="seen", replacement=("", "")):
        source = STORED_CHECKS.read_text("utf-8").replace(*replacement)
        source = source.replace("\nclass Check_", f"\n{imports}\nclass Check_")
        source = source.replace("Facts(spread=seen)", expression)
        (tmp_path / STORED_CHECKS.name).write_text(source, "utf-8")
        return load_course_and_private_exercises(tmp_path, STORED_CHECKS.name)[-1]

    return load_edited


def test_recorded_exceptions_and_unsupported_values_are_kept(load_checks):
    results = load_checks().results
    message = "unsupported operand type(s) for -: 'str' and 'str'"
    assert results["text-subtracted"][0].failure == Failure("TypeError", message)
    assert results["method-not-called"][0].value == UnsupportedValue("builtin_function_or_method")


@pytest.mark.parametrize(
    ("imports", "expression"),
    [
        ("from autograder.declaration import Case as Row, prose", "Row(a=seen)['a']"),
        ("from autograder.declaration import Answer", "Answer and seen"),
        ("from autograder.i18n import _", "_('') or seen"),
        ("from autograder import *", "mistake and seen"),
        ("from autograder.exercises.samples import *\nfrom math import *", "floor(seen)"),
        ("import math, autograder.exercises.samples as samples", "math.floor(seen)"),
        ("import autograder", "autograder.Case(a=seen)['a']"),
        ("from autograder.exercises import samples", "[samples for samples in [seen]][0]"),
        ("from autograder.exercises.samples import Array\ndef f(x: Array): return x", "f(seen)"),
        ("if False:\n    from autograder.exercises.samples import Array", "seen"),
        ("FORMAT = 9", "seen"),
    ],
)
def test_a_copied_import_is_migrated_or_dropped_if_unused(load_checks, imports, expression):
    assert load_checks(imports, expression).measure(7, None) == 7


@pytest.mark.parametrize(
    ("imports", "expression", "name"),
    [
        ("from autograder.exercises.samples import numbers", "numbers", "samples.numbers"),
        ("from autograder.exercises.samples import *", "numbers", "samples.numbers"),
        ("from autograder.exercises import samples as s", "s.numbers", "samples"),
        ("import autograder.exercises.samples", "autograder.exercises", "samples"),
        ("def f(): from autograder.exercises.samples import numbers", "f()", "samples.numbers"),
    ],
)
def test_a_used_import_that_cannot_be_migrated_is_named(load_checks, imports, expression, name):
    with pytest.raises(InputError, match="ask your instructor for a new handout") as raised:
        load_checks(imports, expression)
    assert f"`autograder.exercises.{name}`" in str(raised.value)
    assert "spread_checks.py:23:" in str(raised.value)


def test_a_newer_format_is_refused_before_it_runs(load_checks):
    with pytest.raises(InputError, match=r"has format 3, .* up to 2\. Upgrade"):
        load_checks("raise SystemExit", replacement=("FORMAT = 1", "FORMAT = 3"))


def test_an_unknown_manifest_key_is_ignored(load_checks):
    assert load_checks(replacement=('{"file_name"', '{"new_key": 1, "file_name"')).id == "spread"
