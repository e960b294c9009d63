import ast
import json
from pathlib import Path

import nbformat
import pytest

from autograder.exercises.catalogue import load_chapters, load_course
from autograder.handouts.workbooks import get_workbook_name, write_workbooks
from autograder.parsing import solution_source
from autograder.submissions.local_file import read_local_submission

PRIVATE_DIRECTORY = Path(__file__).parents[2] / "examples/private"


@pytest.mark.parametrize("suffix", ["ipynb", "py"])
def test_workbooks_contain_every_stub_and_no_answer(tmp_path, suffix):
    write_workbooks(tmp_path, load_course(), suffix)
    assert (tmp_path / "data/deliveries.csv").is_file()
    for chapter in load_chapters():
        path = tmp_path / get_workbook_name(chapter, suffix)
        if suffix == "ipynb":
            nbformat.validate(nbformat.read(path, 4))
        else:
            ast.parse(path.read_text("utf-8"))
        program, exercises = read_local_submission(path)
        assert exercises == [exercise for exercise in load_course() if exercise.chapter == chapter]
        for exercise in exercises:
            assert program.has_stub(exercise)
            assert not program.has_attempt(exercise)
            assert solution_source.get_solution_source(exercise) not in path.read_text("utf-8")


def test_start_never_overwrites(tmp_path, linreg):
    assert linreg("start", "wb", "--only", "3", "--py").returncode == 0
    for name in ("03_cost.py", "data/deliveries.csv"):
        (tmp_path / "wb" / name).write_text("mine")
    assert "kept your" in linreg("start", "wb", "--only", "3", "--py").stdout
    assert (tmp_path / "wb/03_cost.py").read_text() == "mine"
    assert (tmp_path / "wb/data/deliveries.csv").read_text() == "mine"


def test_a_private_exercise_from_verification_to_a_students_own_check(tmp_path, linreg):
    assert linreg("verify", PRIVATE_DIRECTORY / "pinball.py", "--seeds", "3").returncode == 0
    assert (
        linreg(
            "start", ".", "--py", "--assignment", PRIVATE_DIRECTORY / "assignment.toml"
        ).returncode
        == 0
    )
    for path in tmp_path.glob("*.py"):
        assert "maximum" not in path.read_text("utf-8")
        assert "self.answer" not in path.read_text("utf-8")
    assert [e.id for e in read_local_submission(tmp_path / "03_cost.py")[1]] == ["cost"]

    workbook = tmp_path / "measuring_a_fit.py"
    unedited_text = workbook.read_text("utf-8")
    for residuals, status, mistakes in [
        ("y_true - y_pred", "passed", []),
        ("y_pred - y_true", "failed", ["sides-swapped"]),
        ("3 * (y_true - y_pred)", "failed", ["constant-factor"]),
    ]:
        answer = f"r = {residuals}; return np.mean(np.where(r > 0, q * r, (q - 1) * r))"
        workbook.write_text(unedited_text.replace("raise NotImplementedError", answer), "utf-8")
        (verdict,) = json.loads(linreg("check", workbook, "--json").stdout)["exercises"]
        assert (verdict["status"], verdict["mistakes"]) == (status, mistakes)


def test_verify_reports_a_mistake_that_passes(tmp_path, linreg):
    text = (PRIVATE_DIRECTORY / "pinball.py").read_text()
    (tmp_path / "mine.py").write_text(
        text.replace("answer(y_pred, y_true", "answer(y_true, y_pred")
    )
    result = linreg("verify", "mine.py", "--seeds", "1")
    assert result.returncode == 1
    assert "sides-swapped gets passed" in result.stdout
