"""`linreg check`, pytest and `check(cost)` in a notebook give the same verdicts."""

import ast
import json
import re
import threading
from xml.etree import ElementTree

import psutil
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from autograder import check, interactive
from autograder.core.errors import InputError
from autograder.exercises.catalogue import select_exercises
from autograder.parsing import solution_source
from tests.answers import COST, DESCENT, GRADIENT, NUMPY

IDS = ["cost", "gradient", "gradient_descent"]
CELLS = [
    NUMPY,
    COST.replace("(2 * len(y))", "len(y)"),
    GRADIENT,
    DESCENT.replace("a - al", "a + al"),
]


def run_notebook(directory, *sources):
    notebook = new_notebook(cells=[new_code_cell(source) for source in sources])
    NotebookClient(notebook).execute(cwd=directory)
    return [output.data for cell in notebook.cells for output in cell.outputs]


def test_the_command_pytest_and_a_notebook_give_the_same_verdicts(tmp_path, linreg, python):
    (tmp_path / "work.py").write_text("".join(CELLS))
    command = linreg("check", "work.py", "--only", ",".join(IDS), "--json")
    verdicts = json.loads(command.stdout)["exercises"]
    assert command.returncode == 1
    assert [verdict["status"] for verdict in verdicts] == ["failed", "passed", "failed"]

    arguments = ["--pyargs", "autograder", "--submission", "work.py", "--junitxml", "out.xml"]
    assert python("-m", "pytest", *arguments, "-k", "[cost] or [gradient").returncode == 1
    tests = ElementTree.parse(tmp_path / "out.xml").iter("testcase")
    failures = {test.get("name"): test.findtext("failure") for test in tests}
    assert failures["test_exercise[gradient]"] is None
    for verdict in verdicts[::2]:
        assert failures[f"test_exercise[{verdict['id']}]"].startswith(verdict["message"])

    checks = [f"check({name})" for name in IDS]
    outputs = run_notebook(tmp_path, "from autograder import check", *CELLS, *checks)
    for output, verdict in zip(outputs, verdicts, strict=True):
        # Only the label of a faulty line differs.
        text = re.sub(r"Cell In\[\d\], line \d", "", output["text/plain"])
        assert text.startswith(re.sub(r"Line \d+", "", verdict["message"]))
    assert [len(verdict["locations"]) for verdict in verdicts] == [1, 0, 1]
    assert "edit_hint" not in verdicts[0]
    assert "data:image/svg+xml" in outputs[2]["text/html"]


def test_a_notebook_shows_its_own_cell_as_text_and_survives_a_loop(tmp_path):
    (tmp_path / "solutions.py").write_text("raise RuntimeError('the learner\\'s own file')")
    error, loop, stub = run_notebook(
        tmp_path,
        "from autograder import check",
        "\ndef cost(X, y, theta):\n    raise ValueError('<b>mine</b>')\ncheck(cost)",
        "def cost(X, y, theta):\n    while True: pass\ncheck(cost)",
        "def cost(X, y, theta):\n    raise NotImplementedError\ncheck(cost)",
    )
    assert "Cell In[2], line 3" in error["text/plain"]
    assert "&lt;b&gt;mine" in error["text/html"]
    assert "ran out of time" in loop["text/plain"]
    assert "not attempted" in stub["text/plain"]


def test_check_names_a_misspelling_and_a_wrong_call():
    def cots(X, y, theta):
        return ((X @ theta - y) ** 2).mean() / 2

    assert check(cots, "cost").status == "passed"
    assert check(cots).mistakes == ["misspelt-name"]
    for arguments in [(2.5,), (2.5, "cost")]:
        with pytest.raises(InputError, match="function itself"):
            check(*arguments)
    with pytest.raises(InputError, match="no exercise or chapter 'True'"):
        check(cots, True)
    with pytest.raises(InputError, match="Choose from: mean_absolute_error, cost"):
        check(cots, "3")


def test_checking_a_utf_8_script_skips_slow_imports(tmp_path, python):
    (tmp_path / "work.py").write_text(f"# ★\n{NUMPY}{COST}", "utf-8")
    result = python("-X", "importtime", "-m", "autograder", "check", "work.py", "--only", "cost")
    modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert modules & {"numpy", "chardet", "nbformat", "jinja2"} == {"numpy"}


def test_check_works_without_fork_or_unix_modules(tmp_path, python, monkeypatch):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/sitecustomize.py").write_text(
        "import os, signal, subprocess, sys\n"
        "for name in 'fork killpg setsid sched_getaffinity getuid'.split(): delattr(os, name)\n"
        "for name in 'alarm setitimer SIGALRM'.split(): delattr(signal, name)\n"
        "sys.modules.update(dict.fromkeys('resource fcntl termios pyseccomp py_landlock'.split()))"
    )
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "elsewhere"))
    (tmp_path / "solutions.py").write_text(NUMPY + COST)
    result = python("-m", "autograder", "check", "solutions.py", "--only", "cost")
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["gone.py"], "no file gone.py"), (["work.py", "--only", "cots"], "Did you mean `cost`")],
)
def test_bad_input_is_named_in_one_line(tmp_path, linreg, arguments, cause):
    (tmp_path / "work.py").touch()
    result = linreg("check", *arguments)
    assert result.returncode == 2
    assert cause in result.stderr
    assert result.stderr.count("\n") == 1


def test_control_characters_from_a_submission_are_escaped(tmp_path, linreg):
    (tmp_path / "work.py").write_text("def cost(X, y, theta): raise ValueError(chr(27) + '[2J')")
    assert "\\x1b[2J" in linreg("check", "work.py", "--only", "cost").stdout


def test_checking_a_pytorch_answer_prints_no_warning(tmp_path, linreg):
    exercises = select_exercises("train_model")
    (tmp_path / "work.py").write_text(
        f"{solution_source.build_preamble(exercises)}\n{solution_source.get_solution_source(*exercises)}"
    )
    result = linreg("check", "work.py", "--only", "train_model")
    assert (result.returncode, result.stderr) == (0, "")


def test_list_prints_json(linreg):
    assert {"id": "cost", "chapter": 3, "points": 2} in json.loads(linreg("list", "--json").stdout)


def test_an_annotation_may_name_a_type_that_was_not_imported():
    def cost(X: Matrix, y, theta):  # noqa: F821
        return ((X @ theta - y) ** 2).mean()

    assert check(cost).mistakes == ["missing-half"]


def test_the_command_prints_verdicts_then_lines_and_the_edit_on_request(tmp_path, linreg):
    (tmp_path / "work.py").write_text("".join(CELLS))
    arguments = ["check", "work.py", "--only", ",".join(IDS)]
    text = linreg(*arguments).stdout
    assert text.index("1 of 3 passed") < text.index("Line 4:") < text.index("theta + alpha")
    assert text.count("--hint") == 1
    assert "theta - alpha" not in text
    text = linreg(*arguments, "--hint").stdout
    assert "theta - alpha" in text
    assert "--hint" not in text
    verdicts = json.loads(linreg(*arguments, "--hint", "--json").stdout)["exercises"]
    assert "theta - alpha" in verdicts[2]["edit_hint"]


def test_a_passing_check_does_not_import_the_search(tmp_path, python):
    (tmp_path / "work.py").write_text(NUMPY + COST)
    (tmp_path / "live.py").write_text(f"{NUMPY}{COST}from autograder import check\ncheck(cost)")
    for arguments in (["-m", "autograder", "check", "work.py", "--only", "cost"], ["live.py"]):
        result = python("-X", "importtime", *arguments)
        assert result.returncode == 0
        assert not re.search(r"asttokens|diagnosis\.repair", result.stderr)


def test_a_notebook_locates_the_line_without_rerunning_a_cell(tmp_path):
    first, second, summary = run_notebook(
        tmp_path,
        f"{NUMPY}from numpy import square\nfrom autograder import check\nimport psutil",
        f"log = open({str(tmp_path / 'log')!r}, 'a', buffering=1)\n"
        "HALF = np.array(0.5) * log.write('\\n')",
        "calls = []\ndef get_errors(X, y, theta):\n    return X @ theta + y",
        "def attempt(X, y, theta):\n    calls.append(1)\n"
        "    return HALF * square(get_errors(X, y, theta)).mean()",
        "\ndef get_errors(X, y, theta):\n    return X @ theta + y",
        "verdict = check(attempt, 'cost')",
        "check(attempt, 'cost', hint=True)",
        "len(calls), vars(verdict.locations[0]), [p.pid for p in psutil.Process().children()]",
    )
    assert "Cell In[5], line 3" in first["text/plain"]
    assert "hint=True" in first["text/html"]
    assert "theta - y" not in first["text/plain"]
    assert "theta - y" in second["text/html"]
    call_count, location, pids = ast.literal_eval(summary["text/plain"])
    assert call_count < 200  # The edited code did not run in the kernel.
    assert location == {"file": "Cell In[5]", "cell": None, "line": 3}
    assert (tmp_path / "log").read_text() == "\n"
    assert len(pids) == 1
    assert not psutil.wait_procs([p for p in psutil.process_iter() if p.pid in pids], 30)[1]


def test_check_in_a_script_locates_the_line_in_an_imported_module(tmp_path, python):
    (tmp_path / "helpers.py").write_text("def get_errors(X, y, theta):\n    return X @ theta - 1")
    (tmp_path / "work.py").write_text(
        "from autograder import check\nfrom helpers import get_errors\n"
        "cost = lambda X, y, theta: (get_errors(X, y, theta) ** 2).mean() / 2\ncheck(cost)"
    )
    result = python("work.py")
    assert result.stderr == ""
    assert result.stdout.count("cost: not yet") == 1
    assert "helpers.py, line 2:" in result.stdout


def test_check_gives_no_line_if_the_copy_fails_differently():
    lock = threading.Lock()  # It cannot be pickled, so the copy raises NameError.

    def cost(X, y, theta):
        with lock:
            return ((X @ theta - y) ** 2).mean()

    verdict = check(cost)
    assert (verdict.mistakes, verdict.locations) == (["missing-half"], [])


def test_check_locates_the_line_in_a_function_with_another_name():
    def attempt(X, y, theta):
        return ((X @ theta - y) ** 2).mean()

    assert check(attempt, "cost").locations[0].line == attempt.__code__.co_firstlineno + 1


def test_check_locates_the_line_in_a_class(tmp_path, python):
    source = solution_source.build_runnable_source(*select_exercises("Standardizer"))
    (tmp_path / "work.py").write_text(source.replace("X - self", "X + self"))
    code = "import autograder, work; print(autograder.check(work.Standardizer).locations)"
    line = source[: source.index("X - self")].count("\n") + 1
    assert f"file='work.py', cell=None, line={line})" in python("-c", code).stdout


def test_interrupting_the_search_keeps_the_verdict(monkeypatch):
    def cost(X, y, theta):
        return ((X @ theta - y) ** 2).mean()

    def raise_interrupt(*arguments):
        raise KeyboardInterrupt

    located = check(cost)
    assert located.locations[0].line == cost.__code__.co_firstlineno + 1
    monkeypatch.setattr(interactive.SubmissionGrader, "locate_faults", raise_interrupt)
    verdict = check(cost)
    assert (verdict.score, verdict.locations) == (located.score, [])
