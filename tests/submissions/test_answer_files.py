import json

import pytest

from autograder.exercises import catalogue
from autograder.submissions.answer_files import find_answer_files

COST = "def cost(X, y, theta):\n    return 1\n"
GRADIENT = "def gradient(X, y, theta):\n    return theta\n"
STUB = "def cost(X, y, theta):\n    raise NotImplementedError\n"
UUID = "0a1b2c3d-0a1b-4c2d-8e3f-0a1b2c3d4e5f"


def build_notebook(source):
    cells = [{"cell_type": "code", "source": source, "metadata": {}, "outputs": []}]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


@pytest.fixture
def find_answers(read_download):
    def find_in_files(files, prefix="class/ann/"):
        _, students = read_download({prefix + name: data for name, data in files.items()})
        ((_student, contents),) = students.values()
        return find_answer_files(contents, catalogue.select_exercises("cost,gradient"))

    return find_in_files


def list_selected_paths(answers):
    return {name: [s.file.path for s in sources] for name, sources in answers.sources.items()}


def test_each_workbook_answers_its_own_exercises(find_answers):
    answers = find_answers(
        {"3.PY": COST, "4.ipynb.txt": build_notebook(STUB + GRADIENT), "a.pdf": "%PDF"}
    )
    assert list_selected_paths(answers) == {"cost": ["3.PY"], "gradient": ["4.ipynb.txt"]}
    assert not answers.review_reasons
    assert [disposition.use for disposition in answers.dispositions] == [
        "graded",
        "graded",
        "ignored",
    ]


def test_modules_and_data_are_copied_with_the_answer(find_answers, build_zip):
    main = "from tools import cost\n"
    answers = find_answers(
        {"hw.py": main, "rest.zip": build_zip({"tools.py": COST, "data/a.csv": "1"})}
    )
    (source,) = answers.sources["cost"]
    assert source.file.path == "hw.py"
    assert source.program.files == {"tools.py": COST.encode(), "data/a.csv": b"1"}


def test_oversized_and_unwritable_files_are_not_copied(find_answers):
    files = {"hw.py": COST, "big.csv": "1" * 11_000_000, "a": "1", "a/b.csv": "2", "长" * 90: "3"}
    answers = find_answers(files)
    assert answers.sources["cost"][0].program.files == {"a/b.csv": b"2"}
    assert not answers.review_reasons


def test_a_helper_answers_what_its_importer_does_not(find_answers):
    answers = find_answers({"hw.py": "import tools\n" + GRADIENT, "tools.py": COST + GRADIENT})
    assert list_selected_paths(answers) == {"cost": ["tools.py"], "gradient": ["hw.py"]}


@pytest.mark.parametrize(
    "other_source", [COST.replace("cost", "cots"), "from solutions import cost"]
)
def test_own_answer_outranks_a_misspelled_or_imported_one(find_answers, other_source):
    assert list_selected_paths(find_answers({"a.py": other_source, "b.py": COST}))["cost"] == [
        "b.py"
    ]


@pytest.mark.parametrize("suffix", ["1", UUID, "12345678-1234-4234-8234-123456789012"])
def test_canvas_renames_a_file_that_is_uploaded_again(find_answers, suffix):
    files = {
        "1_hw.py": COST,
        f"2_hw-{suffix}.py": "import tools\n" + COST,
        f"3_tools-{suffix}.py": "a = 1",
        f"4_trips-{suffix}.csv.gz": "2",
    }
    answers = find_answers(files, prefix="ann_7_")
    (source,) = answers.sources["cost"]
    assert source.file.path == f"hw-{suffix}.py"
    assert source.program.files["tools.py"] == b"a = 1"
    assert source.program.files["trips.csv.gz"] == b"2"
    assert {f.path: f.use for f in answers.dispositions}["hw.py"] == "superseded"


@pytest.mark.parametrize("earlier_suffix", ["7", UUID.replace("a", "b")])
def test_uuid_upload_supersedes_earlier_renamed_uploads(find_answers, earlier_suffix):
    files = {f"1_hw-{earlier_suffix}.py": COST, f"2_hw-{UUID}.py": COST}
    assert list_selected_paths(find_answers(files, prefix="ann_7_"))["cost"] == [f"hw-{UUID}.py"]


def test_numbered_workbooks_on_canvas_do_not_replace_each_other(find_answers):
    answers = find_answers({"1_chapter-3.py": COST, "2_chapter-4.py": GRADIENT}, prefix="ann_7_")
    assert list_selected_paths(answers) == {"cost": ["chapter-3.py"], "gradient": ["chapter-4.py"]}
    assert {disposition.use for disposition in answers.dispositions} == {"graded"}
    answers = find_answers({"1_chapter-3.py": COST, "2_chapter-4.py": COST}, prefix="ann_7_")
    assert list_selected_paths(answers)["cost"] == ["chapter-3.py", "chapter-4.py"]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"a.pdf": "%PDF"}, "a.pdf"),
        ({"a.txt": COST}, "a.txt"),
        ({"a.py": STUB, "answers.docx": "PK"}, "answers.docx"),
        ({"a.py": STUB, "answers.odt": "PK"}, "answers.odt"),
        ({"a.py": COST, "b.ipynb": build_notebook(GRADIENT)[:-20]}, "b.ipynb"),
        ({"a.py": ""}, "empty"),
        ({".ipynb_checkpoints/a.py": COST}, "no file to grade"),
        ({f"{n}.py": COST for n in range(101)}, "limit of 100"),
    ],
)
def test_submission_that_may_hide_an_answer_needs_review(find_answers, files, reason):
    assert reason in " ".join(find_answers(files).review_reasons)


def test_unedited_workbook_needs_no_review(find_answers):
    assert not find_answers({"a.py": STUB, "data.csv": "1,2", "pkg/__init__.py": ""}).review_reasons
