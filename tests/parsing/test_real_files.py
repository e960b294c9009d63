"""Realistic submissions are graded as intended, or the feedback names the cause."""

import gc
import json
import sys
import weakref

import pytest

from autograder.core.errors import InputError
from autograder.evaluation.grader import Grader
from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import Cell, read_cells
from autograder.parsing.program import Program
from tests.answers import (
    COST,
    DESCENT,
    GRADIENT,
    NUMPY,
    RIGHT,
    build_cost_that_runs,
    build_notebook,
    grade_source,
)

DEMO = "X = np.ones((50, 2)); y = np.ones(50)\n"
NOTEBOOKS = {
    "magics": ["%matplotlib inline\n!pip install nothing\n" + NUMPY, COST],
    "help lines": [NUMPY + "?np.sum\nnp.mean?\n" + COST],
    "timed cell": [NUMPY, "%%time\n" + COST],
    "magic inside the function": [build_cost_that_runs("%time pass")],
    "pylab": ["%pylab inline", COST],
    "written module": ["%%writefile mine.py\n" + NUMPY + COST, "from mine import cost"],
    "missing package, unused": ["import not_installed as sns, numpy as np", COST],
    "pasted spaces": [NUMPY, COST.replace(" ", "\xa0")],
    "shell cell": ["%%bash\nls 'x\n", NUMPY + COST],
    "colab": ["from google.colab import files\nup = files.upload()\n" + NUMPY + COST],
    "missing file": [NUMPY + "data = np.loadtxt('C:\\Users\\me\\data.txt')\n" + COST],
    "missing file, raw string": [
        NUMPY + "data = np.loadtxt(r'C:\\data.txt')\nX = data[:, 0]\n" + COST
    ],
    "input": [NUMPY + "alpha = float(input())\n" + COST],
    "show and sleep": [NUMPY + "import time, pylab\npylab.show()\ntime.sleep(999)\n" + COST],
    "long demo": [RIGHT + DEMO + "t, cost = gradient_descent(X, y, np.zeros(2), 0.1, 10**9)"],
    "result named as the function": [RIGHT, DEMO + "cost = cost(X, y, np.zeros(2))"],
    "variable named as the function": [RIGHT, DEMO + "cost = np.mean(y)"],
    "out of order": [COST.replace("2 * len", "TWO * len"), "TWO = 2 * ONE", "ONE = 1", NUMPY],
    "undefined name elsewhere": [NUMPY, "print(nothing_defines_this)", COST],
    "python 2 print": [NUMPY + 'print "hello"\n' + COST + 'print "bye", 3\n'],
    "unclosed bracket": [NUMPY + "x = foo(1, \n" + COST],
    "second try": [NUMPY, COST.replace("2 *", "3 *"), COST],
    "stub left below": [NUMPY, COST, "def cost(X, y, theta):\n    raise NotImplementedError"],
    "indented cell": [NUMPY, COST.replace("\n", "\n  ")],
    "exit": [NUMPY, "import sys\nsys.exit()", COST],
    "endless loop": [NUMPY, "while True: pass", COST],
    "built-up constant": [NUMPY, "K = []\nK.append(2)", COST.replace("(2 *", "(K[0] *")],
    "global set by a call": [
        NUMPY + "def init():\n    global K\n    K = 2\ninit()",
        COST.replace("(2 *", "(K *"),
    ],
    "star import": ["from numpy import *", COST.replace("np.", "")],
    "guarded import": [
        "try:\n    import cupy as np\nexcept ImportError:\n    import numpy as np",
        COST,
    ],
    "annotations from the book": [NUMPY, COST.replace("X, y, theta)", "X: Matrix, y, theta) -> V")],
    "default from a constant": [
        NUMPY + "K = 2",
        COST.replace("theta)", "theta: V, k=K)", 1).replace("(2 *", "(k *"),
    ],
    "imported in every cell": [NUMPY, NUMPY + COST, NUMPY + DEMO],
    "imported again after a rebinding": [NUMPY, "np = 3", NUMPY + COST],
    "imported again after another": [NUMPY, "import math as np", NUMPY + COST],
    "lambda": [NUMPY, "cost = lambda a, b, t: np.mean((a @ t - b) ** 2) / 2"],
    "alias": [NUMPY, COST.replace("def cost", "def J"), "cost = J"],
    "decorated": [NUMPY, "import functools\n@functools.singledispatch" + COST],
    "extended precision": [NUMPY, COST.replace("** 2)", "** 2, dtype=np.longdouble)")],
    "shadowed builtins": [NUMPY, "sum = 0\nlist = [1]\n" + COST],
    "prints and sleeps inside": [build_cost_that_runs("import time; print(X); time.sleep(60)")],
}


@pytest.mark.parametrize("cells", NOTEBOOKS.values(), ids=NOTEBOOKS)
def test_a_correct_answer_passes_despite_unrelated_code(server, cells):
    verdict = grade_source(server, build_notebook(*cells), name="work.ipynb")["cost"]
    assert verdict.status == "passed", verdict.message


def test_plots_inside_the_function_pass(server):
    source = build_cost_that_runs("import matplotlib.pyplot as plt\nplt.plot(y); plt.show()")
    assert grade_source(server, source)["cost"].status == "passed"


@pytest.mark.parametrize(
    ("ending", "is_passing"),
    [
        ("plt.savefig('absent/a.svg'); plt.clf()", True),
        ("plt.show(); figure.clear()", True),
        ("figure.savefig('a.svg'); plt.show()", True),
        ("plt.cla()", False),
    ],
)
def test_a_cleared_plot_counts_if_it_was_saved_or_shown(server, ending, is_passing):
    source = f"""import matplotlib.pyplot as plt
def plot_feature(X, y, j, label):
    figure = plt.scatter(X[:, j], y).figure; plt.xlabel(label); plt.ylabel("time (min)")
    {ending}"""
    verdict = grade_source(server, source, "plot_feature")["plot_feature"]
    assert (verdict.status == "passed") == is_passing


def test_a_plot_in_a_numbered_figure_with_figure_labels_passes(server):
    source = """import matplotlib.pyplot as plt
def plot_feature(X, y, j, label):
    figure = plt.figure(1)
    plt.scatter(X[:, j], y); figure.supxlabel(label); figure.supylabel("time (min)")"""
    assert grade_source(server, source, "plot_feature")["plot_feature"].status == "passed"


@pytest.mark.parametrize(
    ("result", "expected_mistakes"),
    [
        ("map(float, X @ theta)", []),
        ("(row @ theta for row in X)", []),
        ("dict(enumerate(X @ theta)).values()", []),
        ("(X @ theta).flatten", ["wrong-form"]),
    ],
)
def test_a_lazy_result_counts_as_its_items(server, result, expected_mistakes):
    source = f"def predict(X, theta):\n    return {result}"
    assert grade_source(server, source, "predict")["predict"].mistakes == expected_mistakes


def test_a_timed_cell_that_colab_commented_out_is_graded(server):
    cell = "".join(f"# {line}\n" for line in f"%%time\n{NUMPY}{COST}".splitlines())
    source = f"# Commented out IPython magic to ensure Python compatibility.\n{cell}\n# Done.\n"
    assert grade_source(server, source)["cost"].status == "passed"


def test_a_notebook_with_a_byte_order_mark_and_a_script_suffix_is_graded(server):
    data = build_notebook(NUMPY, COST).encode("utf-8-sig")
    assert grade_source(server, data)["cost"].status == "passed"


@pytest.mark.parametrize("start", ["{\\rtf1\\ansi", "\n<!DOCTYPE html>"])
def test_a_document_with_a_script_suffix_is_refused(start):
    with pytest.raises(InputError, match="not a text file"):
        read_cells("work.py", (start + COST).encode())


def test_a_plot_counts_after_a_close_that_was_imported_by_name(server):
    source = """from matplotlib.pyplot import close, scatter, show, xlabel, ylabel
def plot_feature(X, y, j, label):
    scatter(X[:, j], y); xlabel(label); ylabel("time (min)"); show(); close()"""
    assert grade_source(server, source, "plot_feature")["plot_feature"].status == "passed"


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_scripts_in_any_usual_encoding(server, encoding, newline):
    source = "# 代价函数\n" + NUMPY + "两倍 = 2\n" + COST.replace("(2 *", "(两倍 *")
    assert (
        grade_source(server, source.replace("\n", newline).encode(encoding))["cost"].status
        == "passed"
    )


def test_nbformat_3_and_another_kernel(server):
    cell = {"cell_type": "code", "input": [NUMPY, COST], "outputs": [], "language": "python"}
    version_3 = {
        "nbformat": 3,
        "nbformat_minor": 0,
        "metadata": {},
        "worksheets": [{"cells": [cell]}],
    }
    other_kernel = build_notebook(
        NUMPY + COST, metadata={"kernelspec": {"name": "conda-env-ml-py"}}
    )
    for text in (json.dumps(version_3), other_kernel):
        assert grade_source(server, text, name="work.ipynb")["cost"].status == "passed"


@pytest.mark.parametrize("imports", ["from mine import cost", "from mine import *"])
def test_a_helper_module_runs_only_as_far_as_needed(server, imports):
    files = {"mine.py": (NUMPY + "open('C:/gone.csv')\n" + COST + "while True: pass").encode()}
    assert grade_source(server, imports, files=files)["cost"].status == "passed"


def test_a_learners_own_solutions_module_shadows_the_reference(server):
    files = {"solutions.py": (NUMPY + COST).encode()}
    assert (
        grade_source(server, "from solutions import cost", files=files)["cost"].status == "passed"
    )


def test_an_error_shows_the_learners_cell_and_line_only(server):
    cells = [NUMPY, "\ndef cost(X, y, theta):\n    a = 1\n    return np.linalg.inv(y)"]
    verdict = grade_source(server, build_notebook(*cells), name="work.ipynb")["cost"]
    assert verdict.status == "error"
    assert "work.ipynb, cell 2, line 4: return np.linalg.inv(y)" in verdict.message
    assert "autograder" not in verdict.message
    assert "site-packages" not in verdict.message


def test_an_exception_without_a_message_is_reported(server):
    verdict = grade_source(server, build_cost_that_runs("raise SyntaxError"))["cost"]
    assert "line 4: raise SyntaxError" in verdict.message


def test_a_syntax_error_affects_only_its_own_function(server):
    source = NUMPY + "def cost(X, y, theta):\n    print 'x'\n    return 1\n" + GRADIENT + DESCENT
    verdicts = grade_source(server, source, "cost,gradient,gradient_descent")
    assert verdicts["cost"].mistakes == ["syntax-error"]
    assert "line 3: print 'x'" in verdicts["cost"].message
    assert verdicts["gradient"].status == verdicts["gradient_descent"].status == "passed"


@pytest.mark.parametrize("body", ["raise NotImplementedError", "pass", "...", "'doc'\n    return"])
def test_an_unedited_stub_is_not_attempted(server, body):
    verdict = grade_source(server, f"def cost(X, y, theta):\n    {body}\n")["cost"]
    assert (verdict.status, verdict.score) == ("not_attempted", 0)


@pytest.mark.parametrize("name", ["cots", "Cost", "computeCost", "cost_function", "costt"])
def test_a_misspelled_name_gets_a_suggestion(server, name):
    verdict = grade_source(server, NUMPY + COST.replace("def cost", f"def {name}"))["cost"]
    assert verdict.mistakes == ["misspelt-name"]
    assert f"`{name}`" in verdict.message


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.ipynb", b'{"cells": [', "damaged"),
        ("a.ipynb", b"[]", "damaged"),
        ("a.ipynb", b"", "damaged"),
        ("a.ipynb", b"[" * 100_000, "damaged"),
        ("a.py", b"%PDF-1.7", "not a text file"),
        ("a.py", bytes(range(256)), "not a text file"),
        ("a.py", b"x = 1\n" * 200_000, "1,000,000 characters"),
        ("a.docx", b"PK", "neither"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_is_refused_with_the_cause(server, name, data, cause):
    with pytest.raises(InputError, match=cause):
        grade_source(server, data, name=name)


@pytest.mark.parametrize(
    ("source", "files"),
    [
        ("%run mine.py", {"mine.py": NUMPY + COST}),
        (
            "import sys; sys.path.append('src')\nfrom mine import cost",
            {"src/mine.py": NUMPY + COST},
        ),
        (
            "from a import one\nimport z\ncost = lambda *args: one * z.cost(*args)",
            {
                "a.py": "one = 1\ntwo = 2",
                "z.py": "from a import two\n" + NUMPY + COST.replace("(2", "(two"),
            },
        ),
    ],
)
def test_helper_modules_are_found_through_run_sys_path_and_other_helpers(server, source, files):
    files = {name: text.encode() for name, text in files.items()}
    verdict = grade_source(server, build_notebook(source), name="work.ipynb", files=files)["cost"]
    assert verdict.status == "passed", verdict.message


def test_an_answer_that_needs_a_missing_package_has_no_score(server):
    verdict = grade_source(server, NUMPY + "from not_installed import njit\n@njit" + COST)["cost"]
    assert (verdict.score, verdict.mistakes) == (None, ["missing-package"])
    assert "`not_installed`" in verdict.message


def test_annotations_run_nothing():
    source = COST.replace("X, y", "X: pd.DataFrame, y: Vector", 1)
    program = Program([Cell("a.py", f"{NUMPY}import pandas as pd\nVector = 1\n{source}")])
    statements = program.get_script(*select_exercises("cost")).statements
    assert [set(statement.bound_names) for statement in statements] == [{"np"}, {"cost"}]


def test_a_graded_program_is_freed_without_the_garbage_collector(server):
    source = NUMPY + "import mine\n" + COST.replace("2 * len", "mine.K * len")
    program = Program([Cell("a.py", source)], {"mine.py": b"K = 7"})
    weak_reference = weakref.ref(program)
    gc.disable()
    try:
        assert (
            Grader(select_exercises("cost")).grade_program("a", program, server).exercises[0].status
            == "failed"
        )
        del program
        assert weak_reference() is None
    finally:
        gc.enable()


def test_reading_a_current_notebook_does_not_import_nbformat(monkeypatch):
    monkeypatch.setitem(sys.modules, "nbformat", None)
    data = b'{"nbformat": 4, "cells": [{"cell_type": "code", "source": ["a = 1\\n", "b = 2"]}]}'
    assert [cell.source for cell in read_cells("a.ipynb", data)] == ["a = 1\nb = 2"]
