"""The wheel of an edition, used as a student uses it."""

import inspect
import json
import os
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import pytest

from autograder.evaluation.recorded import RecordedKey
from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.verification import grade_function
from autograder.exercises.catalogue import load_course, load_declarations, select_exercises
from autograder.handouts.workbooks import write_workbooks
from book.edition.student_package import build_replacement_files, is_package_file
from book.edition.wheel import build_wheel
from book.extensions.pages import PROJECT_ROOT
from tests.answers import DESCENT

COST = "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2\n"


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    """The directory into which the wheel without `cost` is unpacked."""
    directory = tmp_path_factory.mktemp("package")
    zipfile.ZipFile(build_wheel(directory, frozenset(["cost"]))).extractall(directory / "site")
    return directory / "site"


@pytest.fixture
def run_as_student(package, tmp_path):
    def run_python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(package), "LANGUAGE": "en"}
        command = [sys.executable, "-B", *arguments]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run_python


@pytest.fixture
def check_answer(run_as_student, tmp_path):
    def check_source(source, exercise_id):
        (tmp_path / "work.py").write_text(f"import numpy as np\n{source}")
        result = run_as_student(
            "-m", "autograder", "check", "work.py", "--only", exercise_id, "--json"
        )
        return json.loads(result.stdout)["exercises"][0]

    return check_source


@pytest.mark.parametrize(
    "text",
    [
        "np.sum(errors**2) / (2 * len(y))",  # The reference.
        "Square each error, add them up",  # Its comment, which the catalogue translates.
        "so the subtraction pairs each row",  # Its explanation.
        "errors.T @ errors / (2 * y.size)",  # A right answer.
        "total = (total + error**2) / (2 * len(y))",  # A mistake.
    ],
)
def test_wheel_has_no_withheld_text(package, text):
    def is_found(root):
        paths = [p for name in ("autograder", "solutions") for p in (root / name).rglob("*.*")]
        return any(text.encode() in path.read_bytes() for path in paths)

    assert is_found(PROJECT_ROOT)
    assert not is_found(package)


def test_wheel_has_a_version_that_pip_does_not_take_for_the_whole_course(package):
    (metadata,) = package.glob("*.dist-info")
    assert "+edition." in metadata.name


def test_backups_are_not_packaged(monkeypatch):
    monkeypatch.setattr(Path, "is_file", lambda path: True)
    names = ["costs.py", "costs.py~", "costs.py.orig", ".ipynb_checkpoints/costs-checkpoint.py"]
    assert [n for n in names if is_package_file(PROJECT_ROOT / "solutions" / n)] == ["costs.py"]


def test_withheld_exercise_is_checked_and_diagnosed(check_answer):
    assert check_answer(COST, "cost")["status"] == "passed"
    verdict = check_answer(COST.replace(" / 2", " / 3"), "cost")
    assert [location["line"] for location in verdict["locations"]] == [3]
    verdict = check_answer(COST.replace(" / 2", ""), "cost")
    assert verdict["mistakes"] == ["missing-half"]
    assert "See section 3.2" in verdict["message"]


@pytest.mark.parametrize("cost", ["", COST.replace(" / 2", "")], ids=["missing", "wrong"])
def test_right_answer_that_calls_a_withheld_one_is_not_marked_wrong(check_answer, cost):
    verdict = check_answer(cost + DESCENT, "gradient_descent")
    assert (verdict["score"], verdict["mistakes"]) == (None, ["withheld-dependency"])
    assert "It calls `cost`," in verdict["message"]


def test_reference_that_is_not_withheld_is_still_substituted(check_answer):
    verdict = check_answer(COST + DESCENT, "gradient_descent")
    assert verdict["status"] == "passed"
    assert "It calls `gradient`" in verdict["message"]


def test_library_calls_the_learners_function_or_explains_its_absence(run_as_student):
    imports = "import numpy as np\nfrom solutions import cost, gradient_descent\n"
    call = "print(gradient_descent(np.ones((1, 1)), np.array([2]), np.zeros(1), 0.5, 1)[1])"
    assert "withheld the solution of `cost`" in run_as_student("-c", imports + call).stderr
    assert run_as_student("-c", imports + COST + call).stdout == "[2.  0.5]\n"


@pytest.mark.slow
def test_workbooks_equal_the_instructors(run_as_student, tmp_path):
    run_as_student("-m", "autograder", "start", "student", "--only", "3,4")
    for path in write_workbooks(tmp_path / "instructor", select_exercises("3,4")):
        name = path.relative_to(tmp_path / "instructor")
        assert (tmp_path / "student" / name).read_bytes() == path.read_bytes()


def test_class_is_not_graded_on_public_cases(run_as_student):
    result = run_as_student("-m", "autograder", "grade", ".", "--out", "marks")
    assert result.returncode == 2
    assert "this is the students' package" in result.stderr


@pytest.mark.slow
def test_every_recorded_exercise_accepts_right_answers_and_refuses_mistakes(tmp_path):
    files = build_replacement_files(frozenset(exercise.id for exercise in load_course()))
    for exercise in load_course():
        path = tmp_path / f"{exercise.id}.py"
        path.write_bytes(files[Path(inspect.getfile(type(exercise)))])
        key, reference_key = RecordedKey(*load_declarations(path)), ReferenceKey(exercise, 0)
        alternatives = [partial(a.implementation, exercise) for a in exercise.alternative_answers]
        for answer in (exercise.answer, *alternatives):
            assert grade_function(key, answer).status == "passed", exercise.id
        for mistake in exercise.mistakes:
            verdict = grade_function(key, reference_key.build_implementation((mistake,)))
            assert mistake.id in verdict.mistakes or verdict.status == "error", exercise.id
