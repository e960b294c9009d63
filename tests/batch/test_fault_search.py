"""The search for faulty lines follows the marks, and never changes or loses one."""

import json
import os
import shutil
import signal
import sys
from dataclasses import replace

import pytest

from autograder.batch import fault_search
from autograder.evaluation.grader import Grader
from tests.answers import COST, GRADIENT, NUMPY, build_cost_that_runs, build_notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are threads elsewhere")

WRONG_COST = """def cost(X, y, theta):
    errors = X @ theta + y
    return errors @ errors / (2 * len(y))
"""
WRONG_GRADIENT = GRADIENT.replace("- y", "+ y")
CLASS = {"ann.py": WRONG_COST, "bob.py": WRONG_COST, "cy.py": NUMPY + COST}
OPTIONS = ("--only", "cost", "--seed", 1)


@pytest.fixture
def before_search(monkeypatch):
    """A function that makes each worker call `action(student_id)` before it searches."""

    def set_action(action):
        def locate_faults(result, *rest):
            action(result.id)
            return original(result, *rest)

        monkeypatch.setattr(fault_search, "locate_submission_faults", locate_faults)

    original = fault_search.locate_submission_faults
    return set_action


def list_locations(student):
    return [tuple(item.values()) for v in student["exercises"] for item in v["locations"]]


def read_files(directory):
    paths = [*directory.glob("*.*"), *directory.glob("students/*")]
    return {path.name: path.read_bytes() for path in paths if path.is_file()}


def test_every_file_is_written_before_the_search(grade, write_submissions, tmp_path, before_search):
    before_search(lambda _: shutil.copytree(tmp_path / "out", tmp_path / "snapshot"))
    source = write_submissions({"ann.py": WRONG_COST})
    run = grade(source, *OPTIONS)
    assert list_locations(run.students["ann"]) == [("ann.py", None, 2)]
    assert run.printed.index("grades.csv") < run.printed.index("The marks are written")
    before, after = read_files(tmp_path / "snapshot"), read_files(run.out)
    assert before["grades.csv"] == after["grades.csv"]
    assert b"<mark " in after["ann.html"]
    shutil.rmtree(run.out)
    run = grade(source, *OPTIONS, "--no-locations")
    assert (read_files(run.out), "faulty" in run.printed) == (before, False)


def test_reruns_give_the_same_files_and_repeat_no_search(grade, write_submissions):
    source = write_submissions({**CLASS, "review/hw.py": WRONG_COST, "review/damaged.ipynb": "{"})
    expected = read_files((run := grade(source, *OPTIONS)).out)
    assert run.scores["review"] is None
    assert "faulty" not in grade(source, *OPTIONS).printed
    assert read_files(run.out) == expected
    shutil.rmtree(run.out)
    grade(source, *OPTIONS, "--no-locations")
    assert read_files(grade(source, *OPTIONS, "--jobs", 2).out) == expected


def test_a_changed_file_is_searched_again(grade, write_submissions):
    grade(write_submissions(CLASS), *OPTIONS)
    run = grade(write_submissions({"ann.py": "\n" + WRONG_COST}), *OPTIONS)
    assert "faulty lines: 1." in run.printed
    assert list_locations(run.students["ann"]) == [("ann.py", None, 3)]


@pytest.mark.parametrize(
    ("fail", "status"),
    [
        (lambda: 1 / 0, 0),
        (lambda: os.kill(os.getpid(), signal.SIGKILL), 0),
        (lambda: (os.kill(os.getppid(), signal.SIGINT), signal.pause()), 130),
    ],
    ids=["exception", "killed", "interrupted"],
)
def test_an_unfinished_search_keeps_the_marks_and_is_resumed(
    grade, write_submissions, before_search, fail, status
):
    before_search(lambda student_id: student_id == "bob" and fail())
    run = grade(write_submissions(CLASS), *OPTIONS)
    assert (run.status, "failed for bob" in run.printed) == (status, status == 0)
    grades = (run.out / "grades.csv").read_bytes()
    students = json.loads((run.out / "results.json").read_bytes())["students"]
    assert not list_locations(students[1])
    before_search(lambda _: None)
    run = grade(write_submissions(CLASS), *OPTIONS)
    assert "faulty lines: 1." in run.printed or status  # SIGINT may precede ann's result too.
    assert list_locations(run.students["bob"]) == [("bob.py", None, 2)]
    assert list(run.scores.values()) == [student["score"] for student in students]
    assert (run.out / "grades.csv").read_bytes() == grades


def test_neither_a_score_nor_the_edit_is_taken_from_the_search(
    grade, write_submissions, monkeypatch
):
    def locate_faults(self, result, *rest):
        verdicts = [replace(v, score=2, edit_hint="EXACT EDIT") for v in result.exercises]
        return replace(result, exercises=verdicts)

    monkeypatch.setattr(Grader, "locate_faults", locate_faults)
    run = grade(write_submissions(CLASS), *OPTIONS)
    assert run.scores["ann"] < 2
    for path in filter(os.path.isfile, run.out.rglob("*")):
        assert b"EXACT EDIT" not in path.read_bytes()
        assert b"edit_hint" not in path.read_bytes()


def test_locations_have_the_submitted_paths(grade, write_submissions):
    files = {
        "ann/src/main.py": "import helpers\ndef cost(X, y, t): return helpers.cost(X, y, t)",
        "ann/src/helpers.py": WRONG_COST,
        "ann/hw.ipynb.txt": build_notebook(NUMPY, WRONG_GRADIENT),
        "bob.py": NUMPY + COST,
    }
    run = grade(write_submissions(files), "--only", "cost,gradient", "--layout", "plain")
    expected = [("src/helpers.py", None, 2), ("hw.ipynb.txt", 2, 3)]
    assert list_locations(run.students["ann"]) == expected
    assert (run.out / "students/ann.html").read_text("utf-8").count("<mark ") == 2


def test_a_timeout_is_not_searched(grade, write_submissions):
    run = grade(write_submissions({"ann.py": build_cost_that_runs("while True: pass")}), *OPTIONS)
    assert "faulty" not in run.printed
    assert 'data-line="4">    while True' in (run.out / "students/ann.html").read_text("utf-8")


def test_a_carried_over_student_keeps_the_report_and_locations(grade, write_submissions):
    source = write_submissions(CLASS)
    expected = read_files(grade(source, *OPTIONS).out)["ann.html"]
    run = grade(source / "cy.py")
    assert read_files(run.out)["ann.html"] == expected
    (run.out / "students/ann.html").unlink()
    shutil.rmtree(run.out / ".linreg")
    assert list_locations(grade(source / "cy.py").students["ann"]) == [("ann.py", None, 2)]
