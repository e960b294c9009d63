"""Whatever the grader withholds or cannot do means review, and never a lost mark."""

import dataclasses
import json
import textwrap
import zipfile

import pytest

from autograder.evaluation.grader import Grader
from autograder.evaluation.submission_runner import ProgramRunner
from autograder.execution.host.selection import find_confinement_error
from autograder.execution.protocol import TaskResult
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.handouts.workbooks import write_workbooks
from autograder.parsing.cells import Cell, read_cells
from autograder.parsing.program import Program
from autograder.parsing.stub_source import build_stub
from tests.answers import COST, GRADIENT, NUMPY, build_cost_that_runs, build_notebook, grade_source

STATEFUL_COST = NUMPY + "h = [1]\n" + COST.replace("(2 *", "(h[-1] *")
FILE_COST = NUMPY + COST.replace("(2 *", "(float(open(PATH).readline()) *")


def grade_cost_notebook(server, *cells):
    return grade_source(server, build_notebook(*cells), name="work.ipynb")["cost"]


@pytest.mark.parametrize(
    "setup",
    [
        "while h: pass",
        "while h:\n    try:\n        while True: abs(1)\n    except: pass",
        "import os\nos._exit(len(h))",
    ],
    ids=["loop", "loop that catches everything", "exit"],
)
def test_setup_that_cannot_finish_needs_review(server, setup):
    exercises = select_exercises("cost,gradient")
    exercises[0] = type(exercises[0])()
    exercises[0].seconds = 0.03
    program = Program([Cell("work.py", f"{STATEFUL_COST}h.append(2)\n{GRADIENT}{setup}")])
    result = Grader(exercises).grade_program("s01", program, server)
    assert (result.status, result.score) == ("needs_review", None)
    assert [verdict.mistakes for verdict in result.exercises] == [["setup-unfinished"], []]
    assert result.exercises[1].status == "passed"


@pytest.mark.parametrize(
    ("cells", "mistake"),
    [
        (["h.append(int(input()))"], "operation-blocked"),
        (["lines = !echo 2\nh.append(int(lines[0]))"], "operation-blocked"),
        (["!echo 2 > h.txt", "h.append(int(open('h.txt').read()))"], "operation-blocked"),
        (["%env H=$TWO", "import os\nh.append(int(os.getenv('H', 1)))"], "operation-blocked"),
        (["%env H=it's", "import os\nh.append(len(os.getenv('H', 'a')))"], "operation-blocked"),
        (["%run -i settings.py"], "operation-blocked"),
        (["1 + 1", "h.append(_)"], "operation-blocked"),
        (["import not_installed\nh.append(not_installed.TWO)"], "missing-package"),
    ],
    ids=["input", "shell output", "shell file", "magic", "quote", "run", "history", "module"],
)
def test_setup_that_the_grader_cannot_run_needs_review(server, cells, mistake):
    verdict = grade_cost_notebook(server, STATEFUL_COST, *cells)
    assert (verdict.score, verdict.mistakes) == (None, [mistake])


@pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")
@pytest.mark.parametrize(
    "action",
    [
        "import subprocess; subprocess.run(['true'])",
        "import multiprocessing as m; m.Process().start()",
    ],
)
def test_an_answer_that_the_sandbox_blocks_needs_review(server, action):
    verdict = grade_cost_notebook(server, build_cost_that_runs(action))
    assert (verdict.score, verdict.mistakes) == (None, ["operation-blocked"])


@pytest.mark.parametrize(
    ("action", "expected_score"),
    [
        ("import tqdm.notebook as bars; bars.IProgress = None; bars.tqdm(y)", None),
        ("import pandas as pd; pd.Series(y).to_csv('logs/y.csv')", None),
        ("from numpy import squared", 0),
        ("raise ValueError('negative targets are not permitted')", 0),
    ],
)
def test_an_exception_needs_review_only_if_the_grader_caused_it(server, action, expected_score):
    assert grade_cost_notebook(server, build_cost_that_runs(action)).score == expected_score


@pytest.mark.parametrize(
    "cell",
    [
        "!pip install seaborn\nfrom google.colab import files\nfiles.upload()",
        "from not_installed import *",
        "from autograder import check\ncheck(cost)",
        "alpha = float(input())",
    ],
)
def test_a_restriction_that_cannot_matter_leaves_the_mark(server, cell):
    reads_file = "np.savetxt('y', y); np.loadtxt('y')"
    verdict = grade_cost_notebook(
        server, build_cost_that_runs(reads_file).replace("(2 *", "("), cell
    )
    assert (verdict.score, verdict.mistakes) == (1, ["missing-half"])


@pytest.mark.parametrize(
    ("cell_type", "source"),
    [
        ("markdown", COST),
        ("markdown", f"My answer:\n```python{COST}```"),
        ("raw", COST),
        ("code", "%%script false\n" + COST),
        ("code", "%%writefile unused.py\n" + COST),
    ],
)
def test_an_answer_in_a_cell_that_does_not_run_needs_review(server, cell_type, source):
    document = json.loads(build_notebook(NUMPY, source, GRADIENT))
    document["cells"][1]["cell_type"] = cell_type
    verdicts = grade_source(server, json.dumps(document), "cost,gradient", name="work.ipynb")
    assert (verdicts["cost"].score, verdicts["gradient"].score) == (None, 2)
    assert "work.ipynb, cell 2" in verdicts["cost"].message
    assert (source.split()[0] if cell_type == "code" else cell_type) in verdicts["cost"].message


def test_a_helper_in_a_markdown_cell_needs_review(server):
    document = json.loads(
        build_notebook("def audit(y):\n    print(y)", build_cost_that_runs("audit(y)"))
    )
    document["cells"][0]["cell_type"] = "markdown"
    verdict = grade_source(server, json.dumps(document), name="work.ipynb")["cost"]
    assert (verdict.score, verdict.mistakes) == (None, ["not-a-code-cell"])


def test_a_missing_library_behind_an_except_needs_review(server):
    imports = (
        "try:\n    import not_installed\n    import numpy as np\nexcept ImportError:\n    pass"
    )
    assert grade_cost_notebook(server, imports, COST).score is None


def test_no_text_comes_back_from_unfinished_setup_beside_a_private_answer():
    class ForgingRunner:
        def run(self, script, task):
            return TaskResult("unfinished", detail="the private answer")

    (exercise,) = select_exercises("cost")
    runner = ProgramRunner(Program([Cell("work.py", STATEFUL_COST)]), ForgingRunner())
    task = dataclasses.replace(
        Grader([exercise]).get_answer_key(exercise).task, has_private_code=True
    )
    assert runner.run_task(exercise, task) == TaskResult("unfinished")


def test_an_untouched_workbook_attempts_nothing(tmp_path):
    write_workbooks(tmp_path, load_course())
    for path in tmp_path.glob("*.ipynb"):
        program = Program(read_cells(path.name, path.read_bytes()))
        assert [exercise.id for exercise in load_course() if program.has_attempt(exercise)] == []
    stubs = Program([Cell("cell", build_stub(exercise), "markdown") for exercise in load_course()])
    assert not any(map(stubs.has_attempt, load_course()))


def test_data_files_are_copied_or_the_work_needs_review(write_submissions, grade):
    large = "2\n" * 6_000_000
    submissions = {
        "s01": {"hw.py": "PATH = 'large.csv'\n" + FILE_COST, "large.csv": large},
        "s02": {"code/hw.py": "PATH = '../two.txt'\n" + FILE_COST, "two.txt": "2"},
        "s03": {"hw.py": "PATH = '.two'\n" + FILE_COST, ".two": "2"},
        "s04": {
            "hw.py": "import glob\nPATH = glob.glob('*.csv')[0]\n" + FILE_COST,
            "big.csv": large,
        },
        "s05": {"hw.py": NUMPY + COST.replace("(2 *", "("), "unused.csv": large},
        "s08": {"hw.py": build_cost_that_runs("open('plots/a.txt', 'w')"), "plots/old.png": ""},
        "s09": {
            "hw.py": NUMPY + COST.replace("(2 *", "("),
            "test_hw.py": f"import hw\n{NUMPY}{COST}",
        },
        "s10": {"hw.ipynb": build_notebook(NUMPY, "%run -i mine.py"), "mine.py": COST},
        "s06": {"hw.py": "PATH = 'gone.csv'\n" + FILE_COST},
        "s07": {
            "hw.py": "h = len(open('data/deliveries.csv').readline()) > 0\n"
            + build_cost_that_runs("h")
        },
    }
    for student, files in submissions.items():
        source = write_submissions({f"{student}/{name}": text for name, text in files.items()})
    run = grade(source, "--only", "cost", "--no-locations")
    assert list(run.scores.values()) == [2, None, None, None, 1, 0, 2, 2, None, 2]
    assert "two.txt" in run.students["s02"]["reason"]


def test_check_finds_the_data_beside_a_script_and_changes_none_of_it(tmp_path, linreg):
    (tmp_path / "my data").mkdir()
    (tmp_path / "my data/two.txt").write_text("2")
    setup = "from pathlib import Path\nPATH = Path(__file__).parent / 'my data' / 'two.txt'\n"
    (tmp_path / "hw.py").write_text(setup + FILE_COST + "open(PATH, 'a').write('\\n3')")
    assert linreg("check", "hw.py", "--only", "cost").returncode == 0
    assert (tmp_path / "my data/two.txt").read_text() == "2"


def test_check_finds_a_file_whose_name_is_computed(tmp_path, linreg):
    (tmp_path / "ex1data.txt").write_text("2")
    (tmp_path / "hw.py").write_text("import glob\nPATH = glob.glob('*.txt')[0]\n" + FILE_COST)
    assert linreg("check", "hw.py", "--only", "cost").returncode == 0


@pytest.mark.parametrize(
    ("path", "expected_score"),
    [
        ("data\\two.txt", None),
        ("Data/TWO.txt", None),
        ("../two.txt", None),
        ("C:\\Users\\sample\\two.txt", None),
        ("/Users/sample/unsubmitted.txt", None),
        ("./logs/a.txt", None),
        ("./data/a.txt", 0),
        ("data/not-two.txt", 0),
    ],
)
def test_a_path_that_only_another_system_finds_needs_review(server, path, expected_score):
    source = f"PATH = {path!r}\n{FILE_COST}"
    verdict = grade_source(server, source, files={"data/two.txt": b"2"})["cost"]
    assert verdict.score == expected_score


@pytest.mark.parametrize("path", ["'/Users/sample/two.txt'", "path + '.csv'"])
def test_an_answer_that_does_not_open_its_path_argument_scores_zero(server, path):
    source = f"{NUMPY}def load_data(path):\n    return np.loadtxt({path})"
    assert (
        grade_source(server, source, "load_data", files={"two.txt": b"2"})["load_data"].score == 0
    )


def test_an_answer_inside_another_definition_needs_review(write_submissions, grade):
    nested = textwrap.indent(COST, "    ")
    submissions = {
        "s01.py": f"{NUMPY}def main():{nested}main()",
        "s02.py": f"{NUMPY}class Model:{nested}",
        "s03.py": f"{NUMPY}if __name__ == '__main__':{nested}",
        "s04.py": f"{NUMPY}def gradient_descent():{nested}",
        "s05.py": f"{NUMPY}def main():{nested}{COST}",
    }
    run = grade(write_submissions(submissions), "--only", "cost", "--no-locations")
    assert list(run.scores.values()) == [None, None, 2, 0, 2]
    assert "`cost` is defined inside `main`" in run.students["s01"]["reason"]


def test_code_that_opens_a_submitted_zip_needs_review(write_submissions, grade):
    wrong_cost = "PATH = 'two.txt'\n" + FILE_COST.replace("** 2", "** 4")
    source = write_submissions(
        {"s01/hw.py": f"PATH = 'two.zip'\n{FILE_COST}", "s02/hw.py": wrong_cost}
    )
    for student in ("s01", "s02"):
        with zipfile.ZipFile(source / student / "two.zip", "w") as archive:
            archive.writestr("two.txt", "2")
    run = grade(source, "--only", "cost", "--no-locations")
    assert run.scores == {"s01": None, "s02": 0}
    assert "two.zip" in run.students["s01"]["reason"]
