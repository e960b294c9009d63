import csv
import shutil
from types import SimpleNamespace

import pytest

from autograder.batch import result_cache, scheduler
from autograder.cli.main import main
from autograder.execution.host import selection

COST = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean() / 2\n"
NO_HALF = COST.replace(" / 2", "")
RETYPED = COST.replace(" / 2", " * 0.5")
GRADIENT = "def gradient(X, y, theta):\n    return (X @ theta - y) @ X / len(y)\n"
WORKSHEET = (
    "Identifier,Full name,Status,Grade,Maximum Grade\n"
    "Participant 7,Ann Sample,Submitted for grading - 1 hour late,,10.00\n"
)


@pytest.fixture
def graded_ids(monkeypatch):
    """The ids of the students who were graded, rather than loaded from the cache."""
    students, original = [], scheduler.grade_answer_files

    def record_call(student, *rest):
        students.append(student)
        return original(student, *rest)

    monkeypatch.setattr(scheduler, "grade_answer_files", record_call)
    return students


def test_sample_class_scores_and_upload(grade, examples):
    export = examples / "canvas-export.csv"
    options = ("--assignment", examples / "assignment.toml", "--gradebook", export, "--jobs", 2)
    run = grade(examples / "class", *options)
    assert run.scores == {
        **{"s01": 20, "s02": 20, "s03": 18, "s04": 13, "s05": 10, "s06": 15},
        **{"s07": None, "s08": None, "s09": None, "s10": 2, "样例11": 17},
        **{"s12": None, "s13": 20, "s14": 18, "s15": 16, "s16": 9, "s17": 19},
    }
    with (run.out / "upload.csv").open(encoding="utf-8") as file:
        uploaded = {row["SIS Login ID"]: row["Homework 1 (502)"] for row in csv.DictReader(file)}
    uploaded_ids = [
        "s01",
        "s02",
        "s03",
        "s04",
        "s05",
        "s06",
        "s10",
        *(f"s{n}" for n in range(13, 18)),
    ]
    assert uploaded == {name: f"{run.scores[name]:g}" for name in uploaded_ids}
    assert "`cost` is defined differently in draft.py, final.py" in run.printed
    assert "draft.py (2 / 4), final.py (4 / 4)" in run.students["s09"]["exercises"][3]["message"]
    for student in run.students.values():
        assert str(run.seed) not in (run.out / student["report"]).read_text("utf-8")


def test_conflicting_answers_need_review_and_duplicates_do_not(grade, write_submissions):
    files = {
        "copies/a.py": COST,
        "copies/b.py": "# The same again.\n" + COST,
        "retyped/3.py": COST,
        "retyped/4.py": RETYPED + GRADIENT,
        "rivals/a.py": COST,
        "rivals/b.py": RETYPED,
        "differing/3.py": NO_HALF,
        "differing/4.py": COST + GRADIENT,
        "untouched.py": "def cost(X, y, theta): ...\n",
    }
    run = grade(write_submissions(files), "--only", "cost,gradient")
    assert run.scores == {
        "copies": 2,
        "retyped": 4,
        "rivals": None,
        "differing": None,
        "untouched": 0,
    }
    assert "None of the exercises" in (run.out / "grades.csv").read_text("utf-8-sig")


def test_a_moodle_zip_fills_its_worksheet(grade, write_submissions, tmp_path):
    directory = write_submissions({"Ann Sample_7_assignsubmission_file/作业.py": NO_HALF})
    download = shutil.make_archive(tmp_path / "download", "zip", directory)
    (tmp_path / "sheet.csv").write_text(WORKSHEET)
    run = grade(download, "--only", "cost", "--gradebook", tmp_path / "sheet.csv")
    assert (run.out / "upload.csv").read_text("utf-8-sig") == WORKSHEET.replace(",,", ",5,")
    assert run.students["7"]["late"]


def test_canvas_group_ids_are_resolved_by_the_export(grade, write_submissions, examples):
    source = write_submissions(
        {"team_2030_1001_5001_hw.py": COST, "team_2031_1003_5002_hw.py": NO_HALF}
    )
    export = examples / "canvas-export.csv"
    run = grade(source, "--only", "cost", "--gradebook", export, "--column", "Homework 1")
    assert (run.out / "upload.csv").read_text("utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (502)",
        '"Sample, 01",1001,00001,s01,Synthetic,20',
        '"Sample, 03",1003,00003,s03,Synthetic,10',
    ]
    assert "group work" in run.printed


def test_zip_of_one_student_is_graded_as_one(grade, write_submissions, tmp_path):
    directory = write_submissions({"ann/cost.py": COST, "ann/grad.py": GRADIENT})
    download = shutil.make_archive(tmp_path / "download", "zip", directory)
    assert grade(download, "--only", "cost,gradient").scores == {"ann": 4}


def test_a_rerun_grades_only_what_changed(grade, write_submissions, graded_ids):
    source = write_submissions({"ann.py": COST, "bob.py": NO_HALF})
    first = grade(source, "--only", "cost")
    before = {
        path: path.read_bytes() for path in first.out.rglob("*.*") if ".linreg" not in str(path)
    }
    graded_ids.clear()
    assert grade(source, "--only", "cost").seed == first.seed
    assert not graded_ids
    assert before == {path: path.read_bytes() for path in before}
    assert grade(write_submissions({"bob.py": COST}), "--only", "cost").scores == {
        "ann": 2,
        "bob": 2,
    }
    assert graded_ids == ["bob"]
    shutil.rmtree(first.out)
    assert grade(source, "--only", "cost").seed != first.seed


def test_rerun_regrades_when_settings_or_grader_change(
    grade, write_submissions, graded_ids, tmp_path, monkeypatch
):
    source, file, code = (
        write_submissions({"ann.py": COST}),
        tmp_path / "set.toml",
        tmp_path / "package" / "a.py",
    )
    code.parent.mkdir()
    monkeypatch.setattr("autograder.core.paths.PACKAGE_DIRECTORIES", [code.parent])
    text = 'exercises = ["cost"]\n'
    changes = ["", "seed = 1\n", 'language = "zh"\n', "points.cost = 3\n", "limits.file_mb = 9\n"]
    for change in changes:
        text += change
        file.write_text(text)
        grade(source, "--assignment", file)
    code.write_text("# A new release.")
    assert grade(source, "--assignment", file).scores == {"ann": 3}
    assert len(graded_ids) == len(changes) + 1


def test_a_rerun_regrades_once_a_library_is_installed(
    grade, write_submissions, graded_ids, tmp_path, monkeypatch
):
    source = write_submissions({"ann.py": COST})
    monkeypatch.setattr("site.USER_SITE", str(tmp_path))
    grade(source, "--only", "cost")
    (tmp_path / "seaborn-0.13.dist-info").mkdir()
    grade(source, "--only", "cost")
    assert graded_ids == ["ann", "ann"]


def test_output_directory_must_not_contain_the_source(grade, tmp_path):
    source = tmp_path / "out" / "students"
    source.mkdir(parents=True)
    (source / "ann.py").write_text(COST)
    assert "a directory of its own" in grade(source, "--only", "cost").printed
    assert [path.name for path in source.iterdir()] == ["ann.py"]


def test_interrupted_run_resumes(grade, write_submissions, graded_ids, monkeypatch):
    source, store_result = (
        write_submissions({f"s{number}.py": COST for number in range(3)}),
        result_cache.ResultCache.store_result,
    )

    def store_and_interrupt(*arguments):
        store_result(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(result_cache.ResultCache, "store_result", store_and_interrupt)
        run = grade(source, "--only", "cost")
    assert run.status == 130
    assert not (run.out / "grades.csv").exists()
    graded_ids.clear()
    assert grade(source, "--only", "cost").scores == {"s0": 2, "s1": 2, "s2": 2}
    assert len(graded_ids) == 2


def test_an_edited_gradebook_is_kept(grade, write_submissions):
    source = write_submissions({"ann.py": COST})
    out = grade(source, "--only", "cost").out
    (out / "grades.csv").write_text("my marks")
    assert "grades.new.csv" in grade(source, "--only", "cost").printed
    assert (out / "grades.csv").read_text() == "my marks"


def test_internal_error_needs_review_and_is_not_cached(grade, write_submissions, monkeypatch):
    source, original = (
        write_submissions({"ann.py": COST, "bob.py": COST}),
        scheduler.grade_answer_files,
    )
    with monkeypatch.context() as patch:
        patch.setattr(
            scheduler, "grade_answer_files", lambda s, *rest: original(s, *rest[s == "ann" :])
        )
        run = grade(source, "--only", "cost")
    assert run.scores == {"ann": None, "bob": 2}
    assert "not the student's fault" in run.students["ann"]["reason"]
    assert grade(source, "--only", "cost").scores == {"ann": 2, "bob": 2}


def test_uncertain_inference_warns_and_blocks_the_upload(grade, write_submissions, examples):
    source = write_submissions(
        {"s01.py": GRADIENT + "def add_bias(X): return X", "s02.py": GRADIENT, "s03.py": GRADIENT}
    )
    refused = grade(source, "--gradebook", examples / "canvas-export.csv", "--column", "Quiz 1")
    assert refused.status == 2
    assert not refused.out.exists()
    run = grade(source)
    assert {"add_bias", "predict", "gradient"} < {e["id"] for e in run.students["s02"]["exercises"]}
    for printed in (refused.printed, run.printed):
        assert "Only 1 of 3 students attempted chapter 2" in printed
        assert "`--only gradient`" in printed


def test_missing_landlock_is_refused_if_requested_and_not_needed_if_unconfined(
    write_submissions, tmp_path, monkeypatch, capsys
):
    monkeypatch.setattr(selection, "find_confinement_error", lambda: "confinement needs Linux")
    source = write_submissions({"a.py": COST, "b.py": NO_HALF})
    command = ["grade", str(source), "--out", str(tmp_path / "out"), "--only", "cost"]
    assert main([*command, "--sandbox", "landlock"]) == 2
    assert "--sandbox wasm" in capsys.readouterr().err
    with monkeypatch.context() as patch:
        for module in ("batch.worker_pool", "execution.host.selection"):
            patch.setattr(f"autograder.{module}.sys", SimpleNamespace(platform="win32"))
        assert main([*command, "--unconfined"]) == 0
    rows = (tmp_path / "out" / "grades.csv").read_text("utf-8-sig")
    assert "a,,graded,2,2" in rows
    assert "b,,graded,1,2" in rows


def test_private_exercise_is_graded_in_chinese(grade, write_submissions, examples):
    reference = (examples / "private" / "pinball.py").read_text().partition("class PinballLoss")[0]
    answer = "import numpy as np\n" + reference[reference.index("def pinball_loss") :]
    source = write_submissions(
        {"ann.py": answer, "bob.py": answer.replace("y_true - y_pred", "y_pred - y_true")}
    )
    shutil.copy(examples / "private" / "pinball.py", source)
    (source / "set.toml").write_text('private = ["pinball.py"]\nlanguage = "zh"')
    run = grade(source, "--assignment", source / "set.toml")
    assert run.scores == {"ann": 2, "bob": 1}
    assert "班级报告" in (run.out / "index.html").read_text("utf-8")
