"""Adjustments reach every output, survive reruns, and are refused by row."""

import csv
import shutil

import pytest

from autograder.batch.adjustments import read_adjustments
from autograder.core.errors import InputError
from autograder.core.marks import Adjustment
from tests.answers import COST, GRADIENT, NUMPY

NO_HALF = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()\n"
CLASS = {"ann.py": NUMPY + COST + GRADIENT, "bob.py": NO_HALF, "cy.pdf": "Synthetic."}
EXPORT = """Student,ID,SIS Login ID,Section,Homework (501)
"Sample, Ann",1,ann,A,
"Sample, Bob",2,bob,A,
"Sample, Cy",3,cy,A,
"Sample, Di",4,di,A,
"Sample, Ed",5,ed,A,EX
"""
HEADER = "id,exercise,score,comment\n"
POINTS = {"cost": 4, "why": 2}


@pytest.fixture
def run_grade(grade, write_submissions, tmp_path):
    """A function that writes `adjustments` and `files`, and grades the class out of 10."""
    assignment, export = tmp_path / "homework.toml", tmp_path / "export.csv"
    assignment.write_text('exercises = ["cost", "gradient"]\n[points]\ncost = 4\ngradient = 6\n')
    export.write_text(EXPORT)
    write_submissions(CLASS)

    def run(adjustments=None, *options, files=None):
        if adjustments is not None:
            (tmp_path / "out").mkdir(exist_ok=True)
            (tmp_path / "out" / "adjustments.csv").write_text(HEADER + adjustments, "utf-8")
        arguments = ["--assignment", assignment, "--gradebook", export, "--no-locations"]
        return grade(write_submissions(files or {}), *arguments, *options)

    return run


def read_rows(path, key="id"):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row for row in csv.DictReader(file)}


def read_files(directory):
    return {
        p: p.read_bytes() for p in directory.rglob("*") if p.is_file() and ".linreg" not in p.parts
    }


def test_export_gives_names_and_a_row_to_each_absent_student(run_grade):
    run = run_grade()
    rows = read_rows(run.out / "grades.csv")
    assert {key: (row["name"], row["status"], row["score"]) for key, row in rows.items()} == {
        "ann": ("Sample, Ann", "graded", "10"),
        "bob": ("Sample, Bob", "graded", "2"),
        "cy": ("Sample, Cy", "needs_review", ""),
        "di": ("Sample, Di", "missing", ""),
        "ed": ("Sample, Ed", "missing", ""),
    }
    assert "Excused" in rows["ed"]["notes"]
    assert "Sample, Bob" in (run.out / "students/bob.html").read_text("utf-8")
    assert run_grade(files={"di.py": NO_HALF}).scores["di"] == 2


def test_adjustments_reach_every_output(run_grade):
    run = run_grade("bob,cost,3.5,<b>Close.\ncy,,7,\ndi,,5,On paper.\nann,gradient,,=Neat.\n")
    assert run.scores == {"ann": 10, "bob": 3.5, "cy": 7, "di": 5, "ed": None}
    bob, cy = run.students["bob"], run.students["cy"]
    assert (bob["automatic_score"], bob["exercises"][0]["automatic_score"]) == (2, 2)
    assert (cy["status"], "reason" in cy) == ("graded", False)
    row = read_rows(run.out / "grades.csv")["bob"]
    assert (row["score"], row["cost"], row["automatic_score"]) == ("3.5", "3.5", "2")
    uploaded = read_rows(run.out / "upload.csv", "SIS Login ID")
    assert {key: row["Homework (501)"] for key, row in uploaded.items()} == {
        "ann": "10", "bob": "3.5", "cy": "7", "di": "5"
    }  # fmt: skip
    for name in ("students/bob.html", "index.html"):
        page = (run.out / name).read_text("utf-8")
        assert "Adjusted to 3.5. The automatic mark was 2." in page
        assert "&lt;b&gt;Close." in page


@pytest.mark.parametrize("loses_state", [False, True])
def test_a_kept_student_is_adjusted_and_restored_without_grading(run_grade, loses_state):
    out = run_grade().out
    original = (out / "students/bob.html").read_bytes()
    run = run_grade("bob,cost,4,\ncy,cost,1,\n", "--student", "ANN")
    assert (run.scores["bob"], run.scores["cy"]) == (4, None)
    assert not any(student["carried_over"] for student in run.students.values())
    if loses_state:
        shutil.rmtree(out / ".linreg")
    run = run_grade("cy,cost,1,\ncy,gradient,0,\n", "--student", "ann")
    assert (run.scores["bob"], run.scores["cy"]) == (2, 1)
    assert loses_state or (out / "students/bob.html").read_bytes() == original
    assert not list(out.rglob("*.new*"))


def test_one_student_is_graded_again_and_no_other(run_grade):
    run_grade()
    run = run_grade(None, "--student", "bob", files={"bob.py": CLASS["ann.py"], "ann.py": NO_HALF})
    assert (run.scores["ann"], run.scores["bob"]) == (10, 10)
    assert "has the id 'zed'" in run_grade(None, "--student", "zed").printed


def test_changed_work_is_reported_until_its_adjustment_is_edited(run_grade):
    out = run_grade().out
    # The adjustment was written for the first upload, though the second came with the same run.
    run = run_grade("bob,cost,3,\nann,cost,3,\n", files={"bob.py": NO_HALF + "# Again.\n"})
    shutil.rmtree(out / ".linreg")
    for printed in (run.printed, run_grade().printed):
        assert "to confirm it:\n  bob: cost\n" in printed
        assert "ann: cost" not in printed
    assert "changed after" not in run_grade("bob,cost,3,Seen.\n").printed


def test_changed_points_are_reported(run_grade, tmp_path):
    run_grade("bob,cost,4,\nbob,gradient,1,\n")
    path = tmp_path / "homework.toml"
    path.write_text(path.read_text().replace("cost = 4", "cost = 20"))
    assert "to confirm it:\n  bob: cost\nMarks go" in run_grade().printed


def test_invalid_rows_are_refused_with_nothing_changed(run_grade, tmp_path):
    out = run_grade().out
    (out / "adjustments.csv").write_text(
        HEADER + "zed,,1,\n\nbob,cost,4.5,\nbob,loss,1,\nann,,9,\n"
    )
    before = read_files(out)
    run = run_grade(files={"bob.py": CLASS["ann.py"]})
    assert run.status == 2
    assert "row 2: No student has the id 'zed'" in run.printed
    assert "row 4: The score must be a number from 0 to 4" in run.printed
    assert "row 5: 'loss' is not set" in run.printed
    assert read_files(out) == before


def test_an_exercise_with_no_points_is_dropped_for_kept_students_too(run_grade, tmp_path):
    run_grade()
    path = tmp_path / "homework.toml"
    path.write_text(path.read_text().replace("cost = 4", "cost = 0"))
    run = run_grade(None, "--student", "ann")
    assert (run.scores["ann"], run.scores["bob"], run.students["bob"]["max_score"]) == (6, 0, 6)
    assert "Not counted" in (run.out / "students/bob.html").read_text("utf-8")


@pytest.mark.parametrize(
    "data",
    [
        (HEADER + "007,cost,2.5,样例 comment\n").encode(),
        "Regrades\r\n;;\r\n ID ;Exercise;Score;Comment;Name\r\n"
        "7;COST;2,5;样例 comment;x\r\n;;;;\r\n".encode("utf-8-sig"),
        "score\tcomment\tid\texercise\n２．５\t样例 comment\t'007\tcost\n\t\tann\t\n".encode(
            "utf-16"
        ),
        (HEADER + "007,cost,2.50,\n7.0,cost,,样例 comment\n").encode(),
    ],
)
def test_file_is_read_as_a_spreadsheet_saves_it(tmp_path, data):
    (tmp_path / "Adjustments.CSV").write_bytes(data)
    expected = {"007": {"cost": Adjustment(2.5, "样例 comment")}}
    assert read_adjustments(tmp_path, ["007", "ann"], POINTS) == expected


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("adjustments.csv", HEADER + "7,cost,1,", "No student"),
        ("adjustments.csv", HEADER + "ann,cost,+1,", "from 0 to 4"),
        ("adjustments.csv", HEADER + "ann,,-1,", "from 0 to 6"),
        ("adjustments.csv", HEADER + "ann,cost,nan,", "from 0 to 4"),
        ("adjustments.csv", HEADER + "ann,cost,1,\nann,cost,2,", "row 3: adjustments.csv, row 2"),
        ("adjustments.csv", HEADER + "ann,cost,2,5,Close.", "more cells"),
        ("adjustments.csv", HEADER + 'ann,cost,1,"See me\n007,,2,Private', "Close the comment"),
        ("adjustments.csv", "student,mark\nann,1", "header must be"),
        ("adjustments.xlsx", "", "Save it as adjustments.csv"),
    ],
)
def test_ambiguous_file_names_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=cause):
        read_adjustments(tmp_path, ["007", "07", "ann"], POINTS)


def test_main_file_takes_precedence_over_the_marking_page(tmp_path):
    (tmp_path / "adjustments-why (1).csv").write_text(
        HEADER + "ann,why,1,Rubric.\nbob,why,1,Rubric."
    )
    (tmp_path / "adjustments - Copy.csv").write_text(HEADER + "ann,cost,0,")
    (tmp_path / "adjustments.csv").write_text(HEADER + "ann,why,2,Appeal.\nbob,why,,See me.")
    assert read_adjustments(tmp_path, ["ann", "bob"], POINTS) == {
        "ann": {"why": Adjustment(2, "Appeal.")},
        "bob": {"why": Adjustment(1, "Rubric.\nSee me.")},
    }
