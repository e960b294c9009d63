"""A rerun redoes only what changed, and writes the same bytes as a run that reuses nothing."""

import json
import shutil
import signal

import pytest

from autograder.batch import copy_report
from autograder.batch.output_directory import OutputDirectory
from autograder.reports import pages
from tests.answers import COST, NUMPY

RIGHT = f'{NUMPY}{COST}\nanswer_why = "Signs would cancel."\n'
WRONG = 'def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()\nanswer_why = "$x^2$"\n'
ANN, BOB = "sampleann_1001_5001_hw.py", "samplebob_1002_5002_hw.py"
ASSIGNMENT = 'exercises = ["cost"]\nquestions = [{ id = "why", prompt = "Why?", points = 1 }]\n'
EXPORT = "Student,ID,Section,Homework (1)\nAnn,1001,A,\nBob,1002,A,\nCy,1003,A,\n"
ADJUSTMENTS = "id,exercise,score\n1001,why,1\n1002,why,0\n"
# A path, its new text, and the student whom `--student` then grades.
CHANGES = {
    "adjustment": ("out/adjustments.csv", ADJUSTMENTS + "1002,cost,0.5\n", ""),
    "student": (f"class/{BOB}", RIGHT, "1002"),
    "submission": (f"class/{ANN}", WRONG, ""),
    "name": ("export.csv", EXPORT.replace("Bob", "Robert"), ""),
    "prompt": ("hw.toml", ASSIGNMENT.replace("Why?", "Signs would"), ""),
    "book": ("hw.toml", f'book_url = "https://example.org/"\n{ASSIGNMENT}', ""),
    "language": ("hw.toml", f'language = "zh"\n{ASSIGNMENT}', ""),
}


def read_files(directory):
    paths = [*directory.glob("[!.]*.*"), *directory.glob("students/*")]
    return {path.name: path.read_bytes() for path in paths}


@pytest.fixture
def rerun(grade, write_submissions, tmp_path):
    """A function that grades a class again. It has been graded once."""
    source = write_submissions({ANN: RIGHT, BOB: WRONG})
    (tmp_path / "hw.toml").write_text(ASSIGNMENT)
    (tmp_path / "export.csv").write_text(EXPORT)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/adjustments.csv").write_text(ADJUSTMENTS)

    def run_grade(*options):
        inputs = "--assignment", tmp_path / "hw.toml", "--gradebook", tmp_path / "export.csv"
        return grade(source, *inputs, "--no-locations", *options)

    run_grade()
    return run_grade


@pytest.mark.parametrize(
    "change",
    [pytest.param(key, marks=[pytest.mark.slow] * (i > 1)) for i, key in enumerate(CHANGES)],
)
def test_a_rerun_writes_what_a_full_run_writes(rerun, tmp_path, change):
    (name, text, student_id), output = CHANGES[change], tmp_path / "out"
    before = read_files(output)
    (tmp_path / name).write_text(text)
    shutil.copytree(output, tmp_path / "stateless", ignore=shutil.ignore_patterns(".linreg"))
    assert rerun(*["--student", student_id] * bool(student_id)).status == 0
    actual = read_files(output)
    shutil.rmtree(output)
    (tmp_path / "stateless").rename(output)
    assert "Unchanged" not in rerun().printed
    assert actual == read_files(output) != before


def test_only_the_adjusted_report_is_rendered(rerun, tmp_path, monkeypatch):
    rendered_ids, render = [], pages.render_student_report

    def record_call(record, *rest):
        rendered_ids.append(record.student.id)
        return render(record, *rest)

    monkeypatch.setattr(pages, "render_student_report", record_call)
    monkeypatch.setattr(copy_report, "_compare_class", lambda *_: 1 / 0)
    (tmp_path / "out/adjustments.csv").write_text(ADJUSTMENTS + "1002,cost,0.5\n")
    assert "possible copies" in rerun().printed
    assert rendered_ids == ["1002"]


def test_edits_to_files_that_would_not_change_are_noticed(rerun, tmp_path):
    paths = [tmp_path / "out" / name for name in ("students/1001.html", "copies.html")]
    expected = [path.read_bytes() for path in paths]
    for path in paths:
        path.write_text("Edited.")
    assert rerun().students["1001"]["report"] == "students/1001.new.html"
    assert [path.with_suffix(".new.html").read_bytes() for path in paths] == expected
    assert [path.read_text() for path in paths] == ["Edited."] * 2


@pytest.mark.slow
def test_points_that_are_restored_after_a_single_regrade_count_again(rerun, tmp_path):
    (tmp_path / "hw.toml").write_text(ASSIGNMENT.replace('["cost"]', '["cost", "gradient"]'))
    shutil.rmtree(tmp_path / "out")
    expected, assignment = rerun().students, (tmp_path / "hw.toml").read_text()
    (tmp_path / "hw.toml").write_text(assignment + "points.cost = 0\n")
    assert rerun("--student", "1002").students["1001"]["exercises"][0]["score"] == 0
    (tmp_path / "hw.toml").write_text(assignment)
    assert rerun().students == expected


def fail_before_writing(monkeypatch, file_name, fail):
    write_files = OutputDirectory.write_files

    def write_or_fail(output, files):
        if file_name in files:
            fail()
        return write_files(output, files)

    monkeypatch.setattr(OutputDirectory, "write_files", write_or_fail)


def test_ctrl_c_during_writing_waits_for_the_files(rerun, tmp_path, monkeypatch):
    (tmp_path / "class" / BOB).write_text(RIGHT)
    with monkeypatch.context() as patch:
        fail_before_writing(patch, "upload.csv", lambda: signal.raise_signal(signal.SIGINT))
        run = rerun()
    assert (run.status, "1002: 1 → 2" in run.printed) == (130, True)
    interrupted, finished = read_files(run.out), read_files(rerun().out)
    assert "1002: 1 → 2" in interrupted["index.html"].decode()
    for name in ("upload.csv", "results.json", "1002.html", "feedback.zip", "marking-why.html"):
        assert interrupted[name] == finished[name]


@pytest.mark.parametrize(
    "name", [pytest.param("grades.csv", marks=pytest.mark.slow), "students/1002.html"]
)
def test_a_killed_run_leaves_no_outdated_feedback_and_loses_no_change(
    rerun, tmp_path, monkeypatch, name
):
    def kill_run():
        raise SystemExit

    (tmp_path / "class" / BOB).write_text(RIGHT)
    with monkeypatch.context() as patch:
        fail_before_writing(patch, name, kill_run)
        with pytest.raises(SystemExit):
            rerun()
    files = read_files(tmp_path / "out")
    assert files.keys().isdisjoint({"1002.html", "feedback.zip", "index.html"})
    scores = [student["score"] for student in json.loads(files["results.json"])["students"]]
    assert scores == [3, 1 if name == "grades.csv" else 2, None]
    run = rerun("--student", "1001")
    assert "1002: 1 → 2" in run.printed
    assert 'class="total">2<' in (run.out / "students/1002.html").read_text("utf-8")
    assert "Marks that changed" not in rerun().printed
