"""Grading into an existing output directory keeps its students, or refuses and changes nothing."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from autograder.batch.class_files import ClassFiles

STORED = Path(__file__).parents[1] / "compatibility" / "c658d56"
COST = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
NO_HALF = COST.replace(" / 2", "")
GRADIENT = "def gradient(X, y, theta):\n    return (X @ theta - y) @ X / len(y)\n"
CLASS = {"ann.py": COST, "bob.py": NO_HALF, "cy.pdf": "Synthetic."}
CARRIED_OVER = "Carried over from an earlier run."
EXPORT_HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (501)\n"
STATE_LOSSES = {
    "intact": lambda output: None,
    "removed": lambda output: shutil.rmtree(output / ".linreg"),
    "corrupt": lambda output: (output / ".linreg/state.db").write_bytes(b"not a database" * 99),
}
each_state_loss = pytest.mark.parametrize("lose_state", STATE_LOSSES.values(), ids=STATE_LOSSES)


@pytest.fixture
def make_download(tmp_path_factory):
    """A function that writes files into a new directory, and returns it."""

    def write_files(files):
        directory = tmp_path_factory.mktemp("download")
        for name, text in files.items():
            (directory / name).parent.mkdir(exist_ok=True)
            (directory / name).write_text(text, "utf-8")
        return directory

    return write_files


@pytest.fixture
def legacy_output(tmp_path):
    """The output directory of `grade`, as commit c658d56 wrote it."""
    return shutil.copytree(STORED / "output", tmp_path / "out")


def read_files(directory):
    return {path: path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def read_column(path, key, column):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[key]: row[column] for row in csv.DictReader(file) if row[key]}


def read_uploaded_marks(path):
    return {key: mark for key, mark in read_column(path, "ID", "Homework 1 (501)").items() if mark}


def list_new_files(directory):
    return sorted(path.name for path in directory.rglob("*.new*"))


def interrupt_before_the_marks(monkeypatch):
    def interrupt(*_arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(ClassFiles, "write_marks", interrupt)


@each_state_loss
def test_a_late_file_is_added(grade, make_download, lose_state):
    first = grade(make_download(CLASS), "--only", "cost")
    reports = read_files(first.out / "students")
    lose_state(first.out)
    run = grade(make_download({"dee.py": COST}))
    assert run.scores == {"ann": 2, "bob": 1, "cy": None, "dee": 2}
    assert run.seed == first.seed
    assert reports.items() < read_files(run.out / "students").items()
    assert not list_new_files(run.out)
    for student_id, student in first.students.items():
        assert run.students[student_id] == student | {"carried_over": True}
    assert not run.students["dee"]["carried_over"]
    assert "carried over from an earlier run: 3.\n  ann\n  bob\n  cy\n" in run.printed
    notes = read_column(run.out / "grades.csv", "id", "notes")
    assert [name for name, note in notes.items() if CARRIED_OVER in note] == ["ann", "bob", "cy"]
    page = BeautifulSoup((run.out / "index.html").read_bytes(), "html.parser")
    rows = [row.a.text for row in page.select("tr") if CARRIED_OVER in row.text]
    assert rows == ["ann", "bob", "cy"]


@each_state_loss
def test_a_late_file_is_added_to_a_legacy_directory(
    grade, make_download, legacy_output, lose_state
):
    lose_state(legacy_output)
    run = grade(make_download({"1005.py": COST}))
    assert run.scores == {"1001": 5, "1002": 3.5, "1003": None, "1004": 0, "1005": 3}
    assert run.students["1002"]["late"]
    assert "Homework 1" in (run.out / "students/1005.html").read_text("utf-8")
    assert (run.out / "upload.csv").read_bytes() == (STORED / "output/upload.csv").read_bytes()
    assert "upload.csv is from an earlier run" in run.printed
    lose_state(legacy_output)
    assert grade(make_download({"1002.py": COST + GRADIENT})).scores["1002"] == 5
    assert not list_new_files(run.out)


def test_a_late_file_needs_no_directory_of_its_own(grade, make_download):
    grade(make_download(CLASS), "--only", "cost")
    late_file = make_download({"dee.py": COST, "unrelated.py": NO_HALF}) / "dee.py"
    assert grade(late_file).scores == {"ann": 2, "bob": 1, "cy": None, "dee": 2}


def test_a_legacy_run_that_was_interrupted_keeps_its_marks(grade, make_download, legacy_output):
    for name in ("results.json", "grades.csv", "index.html", "upload.csv"):
        (legacy_output / name).unlink()
    run = grade(make_download({"1005.py": COST}))
    assert run.scores == {"1001": 5, "1002": 3.5, "1004": 0, "1005": 3}
    assert "Grade their students again to add them:\n  students/1003.html" in run.printed


@pytest.mark.parametrize("is_legacy", [False, True])
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("grades.csv", b",3.5,", b",4,"),
        ("results.json", b'"score": 3.5', b'"score": 4'),
        ("results.json", b"is missing", b"is lacking"),
        ("index.html", b"</main>", b"<p>Seen.</p></main>"),
        ("students/1002.html", b"</main>", b"<p>See me.</p></main>"),
    ],
)
def test_without_state_only_an_edited_file_is_preserved(
    grade, make_download, legacy_output, is_legacy, name, old, new
):
    if not is_legacy:
        shutil.rmtree(legacy_output)
        grade(STORED / "download", "--assignment", STORED / "assignment.toml")
    shutil.rmtree(legacy_output / ".linreg")
    path = legacy_output / name
    edited = path.read_bytes().replace(old, new)
    assert edited != path.read_bytes()
    path.write_bytes(edited)
    run = grade(make_download({"1002.py": COST + GRADIENT}))
    assert run.status == 0
    assert path.read_bytes() == edited
    expected = {f"{path.stem}.new{path.suffix}"}
    if is_legacy and old == b"is missing":  # Nothing shows which of the two files was edited.
        expected.add("1002.new.html")
    assert set(list_new_files(run.out)) == expected


def test_the_latest_results_are_read_beside_an_edited_file(grade, make_download):
    output = grade(make_download(CLASS), "--only", "cost").out
    (output / "results.json").write_bytes((output / "results.json").read_bytes() + b"\n")
    grade(make_download({"bob.py": COST}))
    shutil.rmtree(output / ".linreg")
    grade(make_download({"dee.py": COST}))
    scores = read_column(output / "grades.csv", "id", "score")
    assert scores == {"ann": "2", "bob": "2", "cy": "", "dee": "2"}
    assert list_new_files(output) == ["results.new.json"]


def test_interrupted_second_run_keeps_every_record(grade, make_download, monkeypatch):
    output = grade(make_download(CLASS), "--only", "cost").out
    shutil.rmtree(output / ".linreg")
    with monkeypatch.context() as patch:
        interrupt_before_the_marks(patch)
        assert grade(make_download({"bob.py": COST, "eve.py": COST})).status == 130
    run = grade(make_download({"dee.py": COST}))
    assert run.scores == {"ann": 2, "bob": 2, "cy": None, "dee": 2, "eve": 2}
    assert not list_new_files(output)


def test_deleted_files_are_written_again(grade, make_download):
    output = grade(make_download(CLASS), "--only", "cost").out
    report = (output / "students/ann.html").read_bytes()
    (output / "students/ann.html").unlink()
    grade(make_download({"dee.py": COST}))
    assert (output / "students/ann.html").read_bytes() == report
    (output / "results.json").unlink()
    assert grade(make_download({"dee.py": COST})).students.keys() == {"ann", "bob", "cy", "dee"}


def test_emptied_directory_accepts_other_exercises(grade, make_download):
    output = grade(make_download(CLASS), "--only", "cost").out
    shutil.rmtree(output / "students")
    (output / "results.json").unlink()
    grade(make_download({"dee.py": GRADIENT}), "--only", "gradient")
    assert grade(make_download({"eve.py": GRADIENT})).scores == {"dee": 2, "eve": 2}


def test_report_names_are_stable(grade, make_download):
    grade(make_download({"a_b.py": COST}), "--only", "cost")
    for files in ({"a b.py": NO_HALF}, {"a b.py": NO_HALF, "a_b.py": COST}):
        students = grade(make_download(files)).students
        assert students["a_b"]["report"] == "students/a_b.html"
        assert students["a b"]["report"] == "students/a_b~2.html"


@pytest.mark.parametrize("has_state", [True, False])
@pytest.mark.parametrize(
    ("files", "assignment", "cause"),
    [
        ({"dee.py": COST}, 'exercises = ["cost", "gradient"]', "holds marks for cost, but"),
        (CLASS, 'exercises = ["gradient"]', "holds marks for cost, but"),
        ({"ann.py": GRADIENT}, "", "holds marks for cost, but"),
        ({"dee.py": COST}, 'exercises = ["cost"]\npoints.cost = 5', "The points differ"),
    ],
)
def test_another_assignment_is_refused(
    grade, make_download, tmp_path, has_state, files, assignment, cause
):
    output = grade(make_download(CLASS), "--only", "cost").out
    if not has_state:
        shutil.rmtree(output / ".linreg")
    before = read_files(output)
    (tmp_path / "other.toml").write_text(assignment)
    run = grade(make_download(files), "--assignment", tmp_path / "other.toml")
    assert (run.status, cause in run.printed) == (2, True)
    assert read_files(output) == before


def test_other_exercises_are_refused_by_a_legacy_directory(grade, make_download, legacy_output):
    before = read_files(legacy_output)
    assert grade(make_download({"1005.py": COST}), "--only", "cost").status == 2
    assert read_files(legacy_output) == before


@pytest.mark.parametrize(
    "change",
    [
        lambda results: results.update(format=2),
        lambda results: results.pop("students"),
        lambda results: results["students"][0].update(report="../outside.html"),
    ],
)
def test_unreadable_results_without_state_are_refused(grade, make_download, change):
    output = grade(make_download(CLASS), "--only", "cost").out
    shutil.rmtree(output / ".linreg")
    results = json.loads((output / "results.json").read_bytes())
    change(results)
    (output / "results.json").write_text(json.dumps(results))
    before = read_files(output)
    assert "results.json cannot be read" in grade(make_download({"dee.py": COST})).printed
    assert read_files(output) == before


def test_a_late_file_takes_the_settings_of_the_directory(grade, make_download, tmp_path):
    settings = 'exercises = ["cost", "gradient"]\nlanguage = "zh"\npoints.cost = 5\n'
    (tmp_path / "set.toml").write_text(settings + 'title = "T1"\nlimits.file_mb = 9')
    first = grade(make_download({"ann.py": COST + GRADIENT}), "--assignment", tmp_path / "set.toml")
    expected = json.loads((first.out / "results.json").read_bytes())["assignment"]
    run = grade(make_download({"dee.py": COST, "eve.pdf": "Synthetic."}))
    assert run.scores == {"ann": 7, "dee": 5, "eve": None}
    assert json.loads((run.out / "results.json").read_bytes())["assignment"] == expected
    assert '<html lang="zh">' in (run.out / "students/dee.html").read_text("utf-8")


def test_another_seed_is_recorded_for_each_student(grade, make_download):
    grade(make_download({"ann.py": COST}), "--only", "cost", "--seed", 1)
    run = grade(make_download({"dee.py": COST}), "--seed", 2)
    assert {name: student["seed"] for name, student in run.students.items()} == {"ann": 1, "dee": 2}
    assert "another seed:\n  ann" in run.printed


def test_inference_warning_persists_across_runs(grade, make_download):
    download = make_download({"1001.py": COST})
    assert "Other exercises need another `--out`" in grade(download).printed
    assert "not filled on a guess" in grade(download, "--gradebook", STORED / "export.csv").printed


def test_a_plain_file_replaces_the_student_with_its_id(grade, make_download):
    grade(STORED / "download", "--only", "cost")
    run = grade(make_download({"1002.py": COST, "samplecy.py": COST}))
    student = run.students["1002"]
    assert (student["score"], student["name"], student["late"]) == (2, "samplebob", True)
    assert "1002: 1 → 2" in run.printed
    assert "name the file after their id in grades.csv:\n  samplecy" in run.printed


def test_an_id_of_another_lms_is_refused(grade, make_download):
    before = read_files(output := grade(STORED / "download", "--only", "cost").out)
    run = grade(make_download({"Zed Sample_1001_assignsubmission_file/hw.py": NO_HALF}))
    assert "is from Canvas, but this download is from Moodle" in run.printed
    assert read_files(output) == before


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("sampleeve_1005_5005_hw.py", {"1005": "6"}),
        ("s05.py", {"1005": "6"}),
        ("bob.py", {"1002": "6"}),
    ],
)
def test_the_upload_holds_carried_over_students(
    grade, make_download, legacy_output, name, expected
):
    run = grade(make_download({name: COST}), "--gradebook", STORED / "export.csv")
    marks = read_uploaded_marks(run.out / "upload.csv")
    assert marks == {"1001": "10", "1002": "7", "1004": "0"} | expected
    assert (run.out / "upload.old.csv").exists() == (name == "bob.py")  # It takes 1002's row.


def test_a_late_file_keeps_its_row_when_it_is_carried_over(grade, make_download, legacy_output):
    for name in ("bob.py", "s05.py"):
        run = grade(make_download({name: COST}), "--gradebook", STORED / "export.csv")
    assert read_uploaded_marks(run.out / "upload.csv")["1002"] == "6"


def test_the_upload_of_another_section_is_backed_up(grade, make_download, tmp_path):
    for number in (1, 2):
        export = tmp_path / f"section{number}.csv"
        export.write_text(f"{EXPORT_HEADER}Sample {number},100{number},s{number},u{number},A,\n")
        download = make_download({f"sample_100{number}_500{number}_hw.py": COST})
        run = grade(download, "--only", "cost", "--gradebook", export)
    assert read_uploaded_marks(run.out / "upload.old.csv") == {"1001": "2"}
    assert read_uploaded_marks(run.out / "upload.csv") == {"1002": "2"}
    assert "upload.csv is now upload.old.csv" in run.printed


def test_the_upload_is_updated_without_state(grade, make_download):
    options = ("--only", "cost", "--gradebook", STORED / "export.csv")
    shutil.rmtree(grade(STORED / "download", *options).out / ".linreg")
    run = grade(make_download({"1002.py": COST}), *options)
    assert read_uploaded_marks(run.out / "upload.csv")["1002"] == "10"
    assert [path.name for path in run.out.glob("upload*")] == ["upload.csv"]
