"""A handout holds the hints and nothing of the answer, and its checks are its own and current."""

import ast
import json
import sys
import textwrap

import nbformat
import pytest

import autograder
from autograder.cli.main import main
from autograder.core.errors import InputError
from autograder.core.exercise import Exercise
from autograder.handouts.checks_files import load_course_and_private_exercises

DECLARATION = """
import numpy as np
from autograder import Case, Exercise, also_right, map_result, mistake

{answer}

class Declaration(Exercise):
    id = "{id}"
    title = statement = "A synthetic exercise"
    hints = ("First hint.", "Second hint.")
    explanation = "The secret explanation."
    example = Case(x=[1, 2, 9])

    def cases(self, rng):
        yield Case(x=rng.uniform(1, 9, 5))

{members}
"""
STUB_BODY = "raise NotImplementedError"
MEASURE = "def measure(self, actual, case):\n    return {{'value': {}}}"


@pytest.fixture
def start_handout(tmp_path, capsys, monkeypatch):
    """A function that writes a private assignment, and starts it into `tmp_path / "handout"`."""
    monkeypatch.setattr(sys, "path", [*sys.path])

    def run_start(answer, *options, members="", id="middle", file="hw1.toml", title=""):
        path = tmp_path / "private" / file
        path.parent.mkdir(parents=True, exist_ok=True)
        source = DECLARATION.format(answer=answer, id=id, members=textwrap.indent(members, "    "))
        path.with_suffix(".py").write_text(source, "utf-8")
        path.write_text(f'title = "{title}"\nprivate = ["{path.stem}.py"]', "utf-8")
        status = main(["start", str(tmp_path / "handout"), "--assignment", str(path), *options])
        return status, "".join(capsys.readouterr())

    return run_start


@pytest.fixture
def handout_directory(tmp_path):
    return tmp_path / "handout"


@pytest.fixture
def check_workbook(handout_directory, capsys):
    """A function that fills a workbook's stubs, and returns `linreg check`'s statuses."""

    def run_check(name, body=STUB_BODY):
        path = handout_directory / name
        path.write_text(path.read_text("utf-8").replace(STUB_BODY, body), "utf-8")
        main(["check", str(path), "--json"])
        return {v["id"]: v["status"] for v in json.loads(capsys.readouterr().out)["exercises"]}

    return run_check


def define_scale(factor, name="middle"):
    return f"def {name}(x):\n    return {factor} * x"


def list_files(directory):
    return sorted(path.name for path in directory.glob("*.*"))


@pytest.mark.parametrize("suffix", ["ipynb", "py"])
@pytest.mark.parametrize(
    ("answer", "members"),
    [
        ("from statistics import median\ndef middle(x): return median(x)", ""),
        ("import statistics as secret\ndef middle(x): return secret.median(x)", ""),
        (
            "from statistics import *\ndef middle(x): return median(x)",
            MEASURE.format("fmean([actual])"),
        ),
        (
            "from numpy import asarray, median\ndef middle(x): return median(x)",
            MEASURE.format("asarray(actual)"),
        ),
        (
            "import os.path, statistics\nSCALE, SECRET = 2, 31337\n"
            "def middle(x): return statistics.median(x) + 0 * SECRET",
            MEASURE.format("SCALE * actual + len(os.path.basename(''))  # A secret comment.\n"),
        ),
        (
            "from pathlib import Path\nSIZE = len(Path(__file__).read_text())\n"
            "def convert(value): return SIZE * float(value)\n"
            "def middle(x): return np.median(x)",
            MEASURE.format("convert(actual)"),
        ),
        (
            "SECRET = 0.5\nfrom numpy import median\n"
            "def middle(x, q=SECRET, *, solver=median): return solver(x)",
            "",
        ),
        (
            "class SecretError(Exception): pass\n"
            "def secret_check(x):\n    if x[0] < 0: raise SecretError('31337 is the limit')\n"
            "def middle(x): return secret_check(x) or np.median(x)",
            '@mistake(credit=0)\ndef negated(self, x):\n    """Negated."""\n    return middle(-x)\n'
            '@mistake(credit=0)\ndef empty(self, x):\n    """Empty."""\n    return secret_check()',
        ),
    ],
    ids=["from", "alias", "star", "sibling", "constant", "helper", "default", "exception"],
)
def test_nothing_of_the_answer_is_handed_out(
    start_handout, check_workbook, handout_directory, suffix, answer, members
):
    assert start_handout(answer, *["--py"] * (suffix == "py"), members=members)[0] == 0
    assert list_files(handout_directory) == [f"hw1.{suffix}", "hw1_checks.py"]
    for name in list_files(handout_directory):
        text = (handout_directory / name).read_text("utf-8").lower()
        assert [word for word in ("median", "secret", "31337", "import *") if word in text] == []
    workbook = (handout_directory / f"hw1.{suffix}").read_text("utf-8")
    assert "First hint." in workbook
    assert "Second hint." in workbook
    if suffix == "ipynb":
        nbformat.validate(nbformat.reads(workbook, 4))
    assert check_workbook(f"hw1.{suffix}") == {"middle": "not_attempted"}
    assert check_workbook(f"hw1.{suffix}", "return sorted(x)[len(x) // 2]") == {"middle": "passed"}


def test_a_class_stub_has_only_its_public_interface(
    start_handout, check_workbook, handout_directory
):
    answer = """
from collections import UserList
from statistics import median
class SecretBase(UserList):
    def fit(self, x):
        self.data = list(x)
        return self
class middle(SecretBase):
    def _secret_step(self): return median(self.data)
    def predict(self): return self._secret_step()
"""
    members = "@staticmethod\ndef observe(answer, x):\n    return answer().fit(x).predict()"
    assert start_handout(answer, "--py", members=members)[0] == 0
    text = (handout_directory / "hw1.py").read_text("utf-8")
    namespace = {}
    exec(text, namespace)
    assert {"fit", "predict"} <= vars(namespace["middle"]).keys()
    assert "secret" not in text.lower()
    assert "median" not in text
    assert check_workbook("hw1.py") == {"middle": "not_attempted"}


def test_a_starter_has_the_imports_that_it_uses(start_handout, handout_directory):
    answer = "from statistics import fmean, median\ndef middle(x): return median(x)"
    start_handout(answer, "--py", members='starter = "return fmean(x)"')
    assert "from statistics import fmean\n" in (handout_directory / "hw1.py").read_text("utf-8")


@pytest.mark.parametrize(
    ("expression", "name"),
    [
        ("median(case['x'])", "median"),
        ("OFFSET", "OFFSET"),
        ("solve(case['x'])", "solve"),
        ("wrap(case['x'])", "solve"),
        ("alias(case['x'])", "middle"),
        ("len(list(self.cases(None)))", "cases"),
        ("Declaration().answer", "Declaration"),
        ("neighbour.VALUE", "neighbour"),
    ],
)
def test_checks_that_need_the_answer_are_refused(
    start_handout, handout_directory, tmp_path, expression, name
):
    (tmp_path / "neighbour.py").write_text("VALUE = 1")
    answer = f"""
import sys; sys.path.append({str(tmp_path)!r})
import neighbour
from statistics import median
OFFSET = 31337
def solve(x): return median(x) + OFFSET
def wrap(x): return solve(x)
def middle(x): return solve(x)
alias = middle
"""
    status, output = start_handout(answer, members=MEASURE.format(f"actual or {expression}"))
    sys.modules.pop("neighbour")
    assert status == 2
    assert "`middle` cannot be handed out" in output
    assert f"`{name}`," in output
    assert not handout_directory.exists()


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ({"file": "hw1.toml"}, {"file": "hw2.toml"}, ["hw1", "hw2"]),
        ({"file": "a/assignment.toml"}, {"file": "b/assignment.toml"}, ["a", "b"]),
        ({"title": "Homework 1"}, {"file": "b.toml", "title": "作业/2"}, ["homework_1", "作业_2"]),
        ({"title": "Quiz"}, {"file": "b.toml", "title": "Quiz"}, ["quiz", "quiz_2"]),
        ({"title": "Random"}, {"file": "03_cost.toml"}, ["random_exercises", "03_cost_exercises"]),
    ],
)
def test_two_assignments_share_a_directory(
    start_handout, check_workbook, handout_directory, first, second, expected
):
    start_handout(define_scale(2, "double"), "--py", id="double", **first)
    start_handout(define_scale(3, "triple"), "--py", id="triple", **second)
    assert list_files(handout_directory) == sorted(
        f"{n}{s}.py" for n in expected for s in ("", "_checks")
    )
    assert check_workbook(f"{expected[0]}.py", "return 2 * x") == {"double": "passed"}
    assert check_workbook(f"{expected[1]}.py", "return 3 * x") == {"triple": "passed"}


def test_a_workbook_names_its_own_checks(start_handout, check_workbook, handout_directory):
    for factor in (2, 3):
        start_handout(define_scale(factor), "--py", file=f"hw{factor}.toml")
    for factor in (2, 3):
        assert check_workbook(f"hw{factor}.py", f"return {factor} * x") == {"middle": "passed"}
    with pytest.raises(InputError, match=r"hw4_checks\.py is missing"):
        load_course_and_private_exercises(handout_directory, "hw4_checks.py")


@pytest.mark.parametrize("new_title", ["", "Renamed"])
def test_starting_again_replaces_the_checks_and_keeps_an_edited_workbook(
    start_handout, check_workbook, handout_directory, new_title
):
    start_handout(define_scale(2), "--py")
    assert check_workbook("hw1.py", "return 3 * x") == {"middle": "failed"}
    edited_workbook = (handout_directory / "hw1.py").read_bytes()
    assert "kept your" in start_handout(define_scale(2), "--py")[1]
    assert list_files(handout_directory) == ["hw1.py", "hw1_checks.py"]
    for _repeat in range(2):
        start_handout(define_scale(3), "--py", title=new_title)
    assert (handout_directory / "hw1.py").read_bytes() == edited_workbook
    assert check_workbook("hw1.py") == {"middle": "passed"}
    new_name = "renamed.py" if new_title else "hw1.new.py"
    assert "[3, 6, 27]" in (handout_directory / new_name).read_text("utf-8")
    assert len(list_files(handout_directory)) == (4 if new_title else 3)


def test_a_running_kernel_uses_its_own_current_checks(
    start_handout, handout_directory, monkeypatch
):
    start_handout(define_scale(2), file="hw1.toml")
    start_handout(define_scale(5), file="hw2.toml")
    monkeypatch.chdir(handout_directory)
    namespace = {}
    cells = nbformat.read("hw1.ipynb", 4).cells
    exec("\n".join(cell.source for cell in cells[1:3]) + "\n" + define_scale(2), namespace)
    assert eval("check(middle)", namespace).status == "passed"
    start_handout(define_scale(3), file="hw1.toml")
    assert eval("check(middle)", namespace).status == "failed"


def test_an_unedited_workbook_is_replaced(start_handout, handout_directory):
    for factor in (2, 3):
        start_handout(define_scale(factor))
    assert list_files(handout_directory) == ["hw1.ipynb", "hw1_checks.py"]
    assert "[3, 6, 27]" in (handout_directory / "hw1.ipynb").read_text("utf-8")


def test_a_students_files_are_neither_replaced_nor_run(
    start_handout, check_workbook, handout_directory
):
    handout_directory.mkdir()
    for name in ("hw1_checks.py", "hw1_2.py"):
        (handout_directory / name).write_text("raise SystemExit")
    start_handout(define_scale(2), "--py")
    assert check_workbook("hw1_2.new.py", "return 2 * x") == {"middle": "passed"}
    for name in ("hw1_checks.py", "hw1_2.py"):
        assert (handout_directory / name).read_text() == "raise SystemExit"


def test_only_keeps_the_checks_that_were_handed_out(
    start_handout, check_workbook, handout_directory
):
    answer = f"{define_scale(2)}\n{define_scale(3, 'triple')}"
    second = "\nclass Second(Exercise):\n    id = title = statement = 'triple'\n"
    second += "    example = Case(x=[1])\n    def cases(self, rng): yield Case(x=[2])\n"
    start_handout(answer + second, "--py", "--only", "middle")
    assert "triple" not in (handout_directory / "hw1_checks.py").read_text("utf-8")
    check_workbook("hw1.py", "return 2 * x")
    start_handout(answer + second, "--py", "--only", "triple")
    assert check_workbook("hw1.py")["middle"] == "passed"


def test_a_case_that_ignores_the_generator_is_not_handed_out(start_handout, handout_directory):
    cases = (
        "def cases(self, rng):\n    yield Case(x=[314159.0, 2])\n    yield Case(x=rng.random(3))"
    )
    start_handout(define_scale(2), members=cases)
    (checks,) = handout_directory.glob("*_checks.py")
    assert "314159" not in checks.read_text("utf-8")
    assert "628318" not in checks.read_text("utf-8")


@pytest.mark.parametrize(
    ("declaration", "expression", "name"),
    [
        ('@mistake(credit=0)\ndef wrong(self, x):\n    """Wrong."""', "self.wrong", "wrong"),
        ('wrong = map_result(0, lambda result: -result)\n"""Wrong."""', "self.wrong", "wrong"),
        ("@also_right\ndef second(self, x): return x + x", "type(self).second", "second"),
        ("second = also_right(add_twice)", "add_twice(self, actual)", "add_twice"),
        ("wrong = mistake(credit=0)(add_twice)", "add_twice(self, actual)", "add_twice"),
    ],
)
def test_a_mistake_or_an_alternative_answer_is_refused(
    start_handout, handout_directory, declaration, expression, name
):
    answer = f"{define_scale(2)}\ndef add_twice(self, x): return x + x"
    members = f"{declaration}\n{MEASURE.format(f'actual if case else {expression}')}"
    status, output = start_handout(answer, members=members)
    assert status == 2
    assert f"uses `{name}`, which is part of an answer" in output
    assert not handout_directory.exists()


@pytest.mark.parametrize(
    "name",
    """_reference alternative_answers answer answer_file bind_arguments cases explanation mistakes
    new_member replace_answer""".split(),  # noqa: SIM905
)
def test_an_exercise_member_outside_the_allowlist_is_refused(start_handout, monkeypatch, name):
    monkeypatch.setattr(Exercise, "new_member", "A secret.", raising=False)
    members = MEASURE.format(f"actual if case else self.{name}")
    status, output = start_handout(define_scale(2), members=members)
    assert status == 2
    assert f"uses `{name}`, which is part of an answer" in output


def test_allowed_members_and_one_line_mistakes_are_handed_out(start_handout, check_workbook):
    members = 'factor = 3\nnegated = map_result(0.5, lambda result: -result)\n"""Negated."""\n'
    members += MEASURE.format("actual * self.factor * self.level * len(self.hints) * len(self.id)")
    assert start_handout(define_scale(2), "--py", members=members)[0] == 0
    assert check_workbook("hw1.py", "return 2 * x") == {"middle": "passed"}


def test_a_member_that_would_replace_recorded_data_is_refused(start_handout):
    members = "results = 3\n" + MEASURE.format("actual * self.results")
    status, output = start_handout(define_scale(2), members=members)
    assert status == 2
    assert "need `results`, which cannot be copied" in output


def test_checks_import_public_names_and_record_values_by_position(
    start_handout, check_workbook, handout_directory
):
    answer = f"""
from autograder.core.exercise import Measurements, Picture as Curve
{define_scale(2)}
"""
    members = """
def picture(self, measurements: Measurements, case):
    from autograder.core.case import File
    return File and Curve([0], [0], "x", "y")
@mistake(credit=0)
def raises(self, x): return 1 / 0
@mistake(credit=0)
def returns_object(self, x): return object()
"""
    assert start_handout(answer, "--py", members=members)[0] == 0
    source = (handout_directory / "hw1_checks.py").read_text("utf-8")
    imports = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.ImportFrom)]
    assert {node.module for node in imports} == {"autograder", "numpy"}
    names = {alias.name for node in imports if node.module != "numpy" for alias in node.names}
    assert {"Picture", "File"} <= names <= set(autograder.__all__)
    assert "Failure('ZeroDivisionError', 'division by zero')" in source
    assert "Observation(UnsupportedValue('object'), None, 'object')" in source
    assert check_workbook("hw1.py", "return 2 * x") == {"middle": "passed"}


@pytest.mark.parametrize(
    ("imports", "expression"),
    [
        ("from autograder.core.values import serialize_value", "serialize_value(actual)"),
        ("import autograder.core.values as values", "values.serialize_value(actual)"),
        (
            "def convert(x):\n    from autograder.core import values\n    return x",
            "convert(actual)",
        ),
    ],
)
def test_checks_that_need_an_internal_import_are_refused(start_handout, imports, expression):
    answer = f"{imports}\n{define_scale(2)}"
    status, output = start_handout(answer, members=MEASURE.format(expression))
    assert status == 2
    assert "need `autograder.core.values" in output
