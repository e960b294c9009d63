"""A notebook scores what it would after "Restart and Run All", and unrelated code is not run."""

import pytest

from autograder.exercises.catalogue import select_exercises
from autograder.parsing.cells import Cell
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


def build_cost(factor):
    return f"def cost(X, y, theta):\n    return {factor} * np.mean((X @ theta - y) ** 2)\n"


def grade_notebook(server, cells, only="cost", files=None):
    return grade_source(server, build_notebook(NUMPY, *cells), only, name="work.ipynb", files=files)


SUMMING_COST = COST.replace("np.sum", "sum")
CORRECT_NOTEBOOKS = {
    "call counter": ["calls = 0", build_cost_that_runs("global calls\ncalls += 1")],
    "registry": [
        "rules = {}\ndef register(f):\n    rules[f.__name__] = f",
        "@register\ndef half(): return 0.5",
        build_cost("rules['half']()"),
    ],
    "dispatch by annotation": [
        "from functools import singledispatch\n@singledispatch\ndef scale(x): return 1",
        "@scale.register\ndef _(x: np.ndarray): return 0.5",
        build_cost("scale(y)"),
    ],
    "annotation that a library inspects": [
        "from sklearn.base import BaseEstimator",
        "Rate = float\nclass K(BaseEstimator):\n    def __init__(self, h: Rate = 0.5): self.h = h",
        build_cost("K().get_params()['h']"),
    ],
    "dataclass": [
        "from dataclasses import dataclass\n@dataclass\nclass Settings:\n    h: float = 0.5",
        build_cost("Settings().h"),
    ],
    "class attribute from a global": ["h = 0.5\nclass K:\n    h = h", build_cost("K.h")],
    "class with a mutable attribute": ["class K:\n    h = [0.5]", build_cost("K().h[0]")],
    "function replaced by its value": ["def h(): return 0.5\nh = h()", build_cost("h")],
    "helper emptied on purpose": [
        "def audit(y): raise ValueError",
        "def audit(y): pass",
        build_cost_that_runs("audit(y)"),
    ],
    "builtin rebound later": [SUMMING_COST, "sum = 0\nfor n in range(3):\n    sum += n"],
    "builtin rebound by a function": [
        SUMMING_COST,
        "def demo():\n    global sum\n    sum = 3\ndemo()",
    ],
    "builtin replaced by a function": [
        "def cost(X, y, theta):\n    return sum((X @ theta - y) ** 2)",
        "sum = lambda errors: errors.mean() / 2",
    ],
    "imported function rebound later": [
        "from numpy import mean",
        build_cost("0.5").replace("np.mean", "mean"),
        "mean = mean([1, 2])",
    ],
    "helper deleted later": ["def h(): return 0.5", build_cost("h()"), "del h"],
    "answer from a table": [
        "table = {}",
        f"{COST}table['a'] = cost\ndel cost",
        "cost = table['a']",
    ],
    "answer from exec": [f"exec({COST!r})"],
    "answer from globals": [COST.replace("def cost", "def J"), "globals()['cost'] = J"],
    "answer from a function": [
        "def define():\n    global cost" + COST.replace("\n", "\n    "),
        "define()",
    ],
    "seeded draws": [
        "np.random.seed(3)",
        "np.random.rand(5)",
        "h = np.random.randint(100)",
        "r = np.random.RandomState(3); r.rand(5); expected = r.randint(100)",
        build_cost("(0.5 if h == expected else 1)"),
    ],
    "floating-point errors": [
        "np.seterr(divide='raise')",
        "def h():\n    try:\n        return np.log(0)\n    except FloatingPointError:\n"
        "        return 0.5",
        build_cost("h()"),
    ],
    "submodule": ["import xml as x\nimport xml.dom", build_cost("x.dom.Node.ELEMENT_NODE / 2")],
    "working directory": [
        "import os\nos.mkdir('d')\nos.chdir('d')\nopen('h', 'w').write('0.5')\nos.chdir('..')",
        build_cost("float(open('d/h').read())"),
    ],
    "written data": [
        "%%writefile h.txt\n1",
        "%%writefile -a h.txt\n0.5",
        build_cost("np.loadtxt('h.txt')[-1]"),
    ],
    "appended module": [
        "%%writefile m.py\nh = 1",
        "%%writefile -a m.py\nh /= 2",
        "import m",
        build_cost("m.h"),
    ],
    "guarded import": [
        "try:\n    from numpy import mean\nexcept:\n    print('no NumPy')",
        build_cost("0.5").replace("np.mean", "mean"),
    ],
    "walrus in a comprehension": ["h = 1", "[h := n / 2 for n in range(2)]", build_cost("h")],
    "scratch work after an exit": [COST, "import sys\nsys.exit()", build_cost("1")],
    "scratch work after the main guard": [
        COST,
        "if __name__ == '__main__':\n    exit()",
        build_cost("1"),
    ],
    "earlier version restored": [COST, "first = [cost]", build_cost("1"), "cost = first[0]"],
    "standard output as a stream": [
        build_cost_that_runs(
            "import sys\nsys.stdout.reconfigure(encoding='gbk')\nsys.stdout.buffer.write(b'')"
        )
    ],
    "module written twice": [
        "%%writefile m.py\n" + NUMPY + build_cost("1"),
        "%%writefile m.py\n" + NUMPY + COST,
        "from m import *",
    ],
    "module reloaded": [
        "%load_ext autoreload\n%autoreload 2",
        "%%writefile m.py\nh = 1",
        "%aimport m",
        "%%writefile m.py\nh = 0.5",
        build_cost("m.h"),
    ],
    "directory and environment magics": [
        "import os\nos.mkdir('d')",
        "cd d",
        "%env H=0.5",
        build_cost("float(os.environ['H']) * (os.getcwd()[-2:] == '/d')"),
    ],
    "variable in a pandas query": [
        "import pandas as pd\nlimit = 1",
        build_cost("pd.DataFrame({'a': [0.5, 2]}).query('a < @limit').a.max()"),
    ],
    "display": [build_cost_that_runs("display(X, y)")],
    "imported display": ["from IPython.display import display", build_cost_that_runs("display(X)")],
    "breakpoint": [build_cost_that_runs("breakpoint()")],
    "pdb": [build_cost_that_runs("import pdb; pdb.set_trace()")],
    "shell line inside the answer": [build_cost_that_runs("!echo hello")],
    "stacked cell magics": ["%%capture out\n%%time\n%%prun -q\n" + COST],
    "timed assignment": ["a = %time 0.5\n%time b = a", build_cost("b")],
    "timeit keeps its bindings": ["h = 0.5", "%timeit h = 1", "%%timeit\nh = 1", build_cost("h")],
    "percent sign at the margin": ["%time h = 1\nh = (h\n% 2) / len('''\n!''')", build_cost("h")],
    "exported cell magic": [f"get_ipython().run_cell_magic('time', '', {COST!r})"],
    "a workbook's checks": [
        "from autograder import check",
        "h = [0.5]",
        build_cost("h[0]"),
        "check(cost)",
    ],
}


@pytest.mark.parametrize("cells", CORRECT_NOTEBOOKS.values(), ids=CORRECT_NOTEBOOKS)
def test_a_correct_notebook_passes(server, cells):
    verdict = grade_notebook(server, cells)["cost"]
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize(
    "cells",
    [
        ["h = [0.5]", build_cost("h[0]"), "def reset():\n    h[0] = 1\nreset()"],
        [COST, "def double(f):\n    return lambda *a: 2 * f(*a)", "cost = {1: double(cost)}[1]"],
        ["sum = 0", SUMMING_COST],
        [build_cost("1"), "exit()", COST],
    ],
    ids=["state changed later", "answer replaced later", "builtin rebound earlier", "exit"],
)
def test_an_incorrect_notebook_fails(server, cells):
    verdict = grade_notebook(server, cells)["cost"]
    assert verdict.score < verdict.max_score


ENDLESS_DEMO = (
    "X = np.ones((9, 2)); y = np.ones(9)\n"
    "theta, costs = gradient_descent(X, y, np.zeros(2), 0.1, 10**12)"
)
UNRELATED_CELLS = {
    "demo": [RIGHT, ENDLESS_DEMO, "import matplotlib.pyplot as plt\nplt.plot(costs)"],
    "seeded demo": [RIGHT, "def demo():\n    np.random.seed(0)\n    while True: pass\ndemo()"],
    "constants": [
        "TWO = 2\nH = 1 / TWO * np.pi**0",
        build_cost("H"),
        GRADIENT,
        DESCENT,
        ENDLESS_DEMO,
    ],
    "saved results": [RIGHT, ENDLESS_DEMO, "np.save('theta', theta)"],
    "variable named like a reader": [
        build_cost_that_runs("load = loader = 1\nprint(load, loader)"),
        "while True: np.save('theta', [1])",
    ],
    "other state": ["h = [0.5]", build_cost("h[0]"), "log = []\nwhile True: log.append(1)"],
    "plain class": [
        "class K:\n    h = 0.5",
        build_cost("K().h"),
        GRADIENT,
        DESCENT,
        ENDLESS_DEMO,
    ],
    "passed to a library": [
        RIGHT,
        "from scipy.optimize import minimize\nwhile minimize(cost): pass",
    ],
    "variable named as the answer": [RIGHT, "while True:\n    cost = np.mean([1])"],
    "import path": [
        RIGHT,
        "import os, sys\nsys.path.append(os.path.abspath('..'))",
        "while True: np.save(os.path.join('a', 'b'), [1])",
    ],
    "name reused beside pandas": [
        RIGHT,
        "import pandas as pd\nX = np.array(pd.read_csv('a').values, dtype=float)",
        "while True:\n    cost = X.sum()",
    ],
    "names reused in a loop": [
        RIGHT,
        "log = []\nwhile True:\n    gradient = 1\n    cost = 2 * gradient\n    log.append(cost)",
        "print(cost)",
    ],
    "colab test": [RIGHT, "import sys\nwhile 'google.colab' not in sys.modules: pass"],
}


@pytest.mark.parametrize("cells", UNRELATED_CELLS.values(), ids=UNRELATED_CELLS)
def test_code_that_cannot_affect_the_answer_is_not_in_its_slice(cells):
    program = Program([Cell("cell", source) for source in [NUMPY, *cells]])
    sources = "\n".join(s.source for s in program.get_script(*select_exercises("cost")).statements)
    assert "def cost" in sources
    assert "while" not in sources
    assert "10**12" not in sources


@pytest.mark.parametrize(
    "setup",
    [
        "open('log', 'a').write('x')\nh = len(open('log').read())",
        "np.calls = getattr(np, 'calls', 0) + 1\nh = np.calls",
    ],
    ids=["file", "library"],
)
def test_a_side_effect_happens_once_for_each_answer(server, setup):
    cells = [setup, build_cost("h / 2"), GRADIENT.replace("return", "return h *")]
    verdicts = grade_notebook(server, cells, "cost,gradient")
    assert [verdict.status for verdict in verdicts.values()] == ["passed", "passed"]


@pytest.mark.parametrize(
    ("cells", "helper"),
    [
        (["open('h', 'w').write('0.5')", "from mine import h"], "h = float(open('h').read())"),
        (["import mine", "h = np.h"], "import numpy\nnumpy.h = 0.5"),
        (["%run mine.py"], "h = 1\nif __name__ == '__main__':\n    h = 0.5"),
        (["import mine\nh = getattr(mine, 'ha' + 'lf')"], "half = 0.5"),
        (["try:\n    from mine import h, g\nexcept ImportError:\n    h = 1"], "h = 0.5\ng = 2"),
        (["from mine import h"], "import os\nh = 0.5 * os.path.exists(__file__)"),
    ],
    ids=["import order", "import for its effect", "main guard", "getattr", "guarded", "__file__"],
)
def test_a_helper_module_runs_as_python_would_run_it(server, cells, helper):
    files = {"mine.py": helper.encode()}
    verdict = grade_notebook(server, [*cells, build_cost("h")], files=files)["cost"]
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize(
    ("cell", "files"),
    [
        (
            "import base\nfrom pkg import h",
            {"base.py": "h = 0.5", "pkg/__init__.py": "from base import h"},
        ),
        (
            "import sys; sys.path.append('b')\nfrom m import h",
            {"a/m.py": "h = 1", "b/m.py": "h = 0.5"},
        ),
        ("%%writefile -a m.py\nh /= 2\n---\nfrom m import h", {"m.py": "h = 1\n"}),
        ("h = 0.5\nfrom m import *", {"m.py": "__all__ = ['g']\ng = h = 1"}),
        ("%run m\nh = _h", {"m.py": "_h = 0.5"}),
        ("g = 1\n%run -i 'my code/m.py'", {"my code/m.py": "h = g / 2"}),
    ],
    ids=["package", "two versions", "appended", "__all__", "private name", "run -i"],
)
def test_several_files_run_as_python_would_run_them(server, cell, files):
    files = {name: text.encode() for name, text in files.items()}
    verdict = grade_notebook(server, [*cell.split("\n---\n"), build_cost("h")], files=files)["cost"]
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize("cell", ["%run -i m.py", "exec(open('m.py').read())"])
def test_an_answer_may_be_in_a_file_that_is_executed(server, cell):
    assert grade_notebook(server, [cell], files={"m.py": COST.encode()})["cost"].score == 2


@pytest.mark.parametrize("imported", ["mean_absolute_error", "*"])
def test_a_later_import_from_a_library_does_not_replace_the_answer(server, imported):
    answer = "def mean_absolute_error(a, b):\n    return np.abs(a - b).mean()"
    cells = [answer, f"from sklearn.metrics import {imported}"]
    (verdict,) = grade_notebook(server, cells, "mean_absolute_error").values()
    assert verdict.status == "passed", verdict.message


def test_a_demo_variable_is_not_an_attempt(server):
    stub = "def cost(X, y, theta):\n    raise NotImplementedError"
    for demo in ["cost = np.mean([1])", "cost = min([1], key=lambda n: n) + 1"]:
        assert grade_notebook(server, [stub, demo])["cost"].status == "not_attempted"


def test_an_undefined_name_is_traced_to_the_first_failure(server):
    cells = ["rows = np.loadtxt('gone.txt')", "h = rows.mean()", build_cost("h")]
    verdict = grade_notebook(server, cells)["cost"]
    assert (verdict.score, verdict.mistakes) == (0, ["file-not-found"])
    assert "gone.txt not found" in verdict.message
