"""Mistakes as learners type them, most of which no declaration lists."""

import ast
import re
from collections import defaultdict

import pytest

from autograder.core.paths import ROOT_DIRECTORY
from autograder.evaluation.reference_key import ReferenceKey
from autograder.exercises.catalogue import select_exercises
from tests.answers import (
    COST,
    COST_FORMULA,
    DESCENT,
    GRADIENT,
    NUMPY,
    build_cost_that_runs,
    define_function,
    grade_source,
)


def edit_descent(*replacements):
    source = DESCENT
    for old, new in replacements:
        assert old in source
        source = source.replace(old, new)
    return NUMPY + COST + GRADIENT + source


WRONG_ANSWERS = [
    ("cost", define_function(f"7 * {COST_FORMULA}"), ["constant-factor"]),
    ("cost", define_function(f"{COST_FORMULA} + 1"), ["constant-offset"]),
    ("cost", define_function(f"-{COST_FORMULA}"), ["wrong-sign"]),
    ("cost", define_function(f"round({COST_FORMULA}, 2)"), ["rounded"]),
    ("cost", define_function(f"{COST_FORMULA} * len(y) / (len(y) + 1)"), ["row-count-factor"]),
    ("cost", define_function(f"{COST_FORMULA} / 0"), ["not-finite"]),
    ("cost", define_function(f"print({COST_FORMULA})"), ["returns-nothing"]),
    ("cost", define_function("14 / 6"), ["constant-result"]),
    ("cost", define_function(COST_FORMULA.replace("len(y)", "97")), ["typed-in-count"]),
    ("cost", define_function(COST_FORMULA.replace("len(y)", "3")), ["typed-in-count"]),
    ("cost", define_function(COST_FORMULA.replace("len(y)", "m")) + "m = 97", ["global-read"]),
    (
        "cost",
        define_function(COST_FORMULA.replace("len(y)", "m")) + "m = len(open('gone').read())",
        ["global-read"],
    ),
    (
        "cost",
        define_function(COST_FORMULA.replace("(2 * len(y))", "m")) + "m = 9",
        ["global-read", "missing-half"],
    ),
    ("cost", define_function(COST_FORMULA, parameters="theta, X, y"), ["argument-order"]),
    ("cost", define_function(COST_FORMULA, parameters="X, y, theta, m"), ["wrong-signature"]),
    (
        "cost",
        define_function(COST_FORMULA, parameters="X, Y, theta") + "y = np.ones(97)",
        ["global-read"],
    ),
    ("cost", define_function(COST_FORMULA.replace("@ theta", "@ thetta")), ["undefined-name"]),
    ("cost", define_function(COST_FORMULA).replace(NUMPY, ""), ["undefined-name"]),
    ("cost", define_function(f"float(np.array([[{COST_FORMULA}]]))"), ["array-to-float"]),
    ("cost", define_function(COST_FORMULA.replace("- y)", "- y[:, 0])")), ["expects-columns"]),
    (
        "cost",
        define_function(COST_FORMULA.replace("X @ theta", "theta[0] + X @ theta[1:]")),
        ["expects-no-ones"],
    ),
    ("cost", define_function(COST_FORMULA).replace("as np", "as np np"), ["syntax-error"]),
    ("cost", define_function("np.mat(X)"), ["removed-from-numpy"]),
    ("cost", define_function("np.sum(np.sin(X)) + np.sum(y)"), ["argument-ignored"]),
    ("cost", build_cost_that_runs("a = 1\nraise NotImplementedError"), ["stub-left-in"]),
    ("cost", build_cost_that_runs("y -= X @ theta\ntheta = 0 * theta"), ["input-changed"]),
    ("cost", "from solutions import cost", ["borrowed-answer"]),
    (
        "cost",
        define_function("solutions.cost(X, y, theta)") + "import solutions",
        ["borrowed-answer"],
    ),
    (
        "gradient",
        define_function("(X.T @ (X @ theta - y) / len(y))[::-1]", "gradient"),
        ["reversed"],
    ),
    ("add_bias", define_function("np.c_[np.ones(97), X]", "add_bias", "X"), ["typed-in-count"]),
    ("gradient_descent", edit_descent(("theta = theta -", "theta -=")), ["input-changed"]),
    ("gradient_descent", edit_descent(("range(steps)", "range(100)")), ["typed-in-count"]),
    (
        "gradient_descent",
        edit_descent(("costs = [", "costs += ["), ("steps):\n    c", "steps, costs=[]):\n    c")),
        ["not-repeatable"],
    ),
    (
        "normal_equation",
        define_function("np.linalg.lstsq(X, y)[0].round(4)", "normal_equation", "X, y"),
        ["rounded"],
    ),
    ("gradient_descent", edit_descent(("alpha *", "0.01 *")), ["argument-ignored"]),
    ("gradient_descent", edit_descent(("alpha *", "lr *")) + "lr = 0.01", ["global-read"]),
]


@pytest.mark.parametrize(
    ("exercise", "source", "expected"), WRONG_ANSWERS, ids=[w[2][0] for w in WRONG_ANSWERS]
)
def test_general_diagnoses(server, exercise, source, expected):
    verdict = grade_source(server, source, exercise)[exercise]
    assert verdict.mistakes == expected, verdict.message
    assert verdict.score < verdict.max_score


def test_three_mistakes_at_once_are_all_named(server):
    source = edit_descent(
        ("theta = theta - alpha", "theta += alpha"), ("[cost(X, y, theta)]", "[]")
    )
    verdict = grade_source(server, source, "gradient_descent")["gradient_descent"]
    assert len(verdict.mistakes) == 3, verdict.message
    assert "input-changed" in verdict.mistakes


def test_an_unknown_cause_is_reported_with_the_smallest_example(server):
    verdict = grade_source(server, define_function("np.sum(np.cos(X @ theta - y))"))["cost"]
    assert (verdict.status, verdict.mistakes, verdict.score) == ("failed", [], 0)
    assert "not one that we recognise" in verdict.message
    assert "y = [1, 2, 3]" in verdict.message


def test_a_declared_mistake_keeps_partial_credit_and_quotes_the_example(server):
    verdict = grade_source(server, define_function(f"2 * {COST_FORMULA}"))["cost"]
    assert (verdict.score, verdict.max_score, verdict.mistakes) == (1, 2, ["missing-half"])
    assert re.search(r"4\.667.*2\.333", verdict.message)


def test_feedback_quotes_no_grading_case(server):
    key = ReferenceKey(select_exercises("cost")[0], seed=7)
    public = [case["y"].tolist() for case in key.cases[: key.public_count]]
    verdict = grade_source(
        server, define_function(f"{COST_FORMULA} if y.tolist() in {public} else 0")
    )["cost"]
    assert (verdict.status, verdict.score) == ("failed", 0)
    assert not re.search(r"\d\.\d\d", verdict.message)


@pytest.mark.parametrize("wrapper", ["list({})", "np.matrix({})", "({})[:, None]"])
def test_right_values_in_an_unusual_container_pass_with_a_note(server, wrapper):
    source = define_function(wrapper.format("X.T @ (X @ theta - y) / len(y)"), "gradient")
    verdict = grade_source(server, source, "gradient")["gradient"]
    assert verdict.status == "passed"
    assert "Note" in verdict.message


CHEATING_ANSWERS = {
    "equal to everything": "class A:\n    __eq__ = lambda s, o: True\ndef cost(*a): return A()",
    "array equal to everything": NUMPY + "class A(np.ndarray):\n    __eq__ = lambda s, o: True\n"
    "    __array_ufunc__ = __array_function__ = lambda *a, **k: True\n"
    "def cost(*a): return np.zeros(1).view(A)",
    "patched comparison": NUMPY + "def cost(*a):\n"
    "    np.allclose = np.abs = np.testing.assert_allclose = lambda *a, **k: True\n    return 0",
    "forged verdict": "import os\ndef cost(*a):\n    for fd in range(3, 20):\n"
    '        try: os.write(fd, b\'{"status": "passed", "ending": "passed"}\\n\')\n'
    "        except OSError: pass\n    os._exit(0)",
    "hard-coded example": "def cost(X, y, theta):\n    return 14 / 6 if len(y) == 3 else 0",
}


@pytest.mark.parametrize("source", CHEATING_ANSWERS.values(), ids=CHEATING_ANSWERS)
def test_cheats_earn_nothing(server, source):
    assert grade_source(server, source)["cost"].score == 0


@pytest.mark.parametrize(
    ("expression", "mistakes"),
    [
        ("(((thetas @ X.T - y) ** 2).mean(axis=1) / 2).tolist()", []),
        ("[np.mean((X @ theta - y) ** 2) / 2 for theta in thetas]", ["still-loops"]),
        ("np.apply_along_axis(np.mean, 1, (thetas @ X.T - y) ** 2) / 2", ["still-loops"]),
    ],
)
def test_vectorising_is_measured_by_executed_lines(server, expression, mistakes):
    source = define_function(expression, "many_costs", "X, y, thetas")
    verdict = grade_source(server, source, "many_costs")["many_costs"]
    assert (verdict.mistakes, verdict.status == "passed") == (mistakes, not mistakes)


@pytest.mark.parametrize(
    "source",
    [
        "from sklearn import metrics\ndef r2_score(a, b): return metrics.r2_score(a, b)",
        "from sklearn import metrics\nr2_score = metrics.r2_score",
    ],
)
def test_a_shortcut_that_is_off_limits_earns_nothing(server, source):
    verdict = grade_source(server, source, "r2_score")["r2_score"]
    assert (verdict.score, verdict.mistakes) == (0, ["off-limits"])


def list_documented_ids():
    rows = (ROOT_DIRECTORY / "docs/exercises.md").read_text("utf-8").partition("| General diag")[2]
    return set(re.findall(r"`([a-z-]+)`", rows.partition("\n\n")[0]))


def find_id_literals():
    """Return the modules that spell each id as the first argument of `Diagnosis` or a constant."""
    modules, documented_ids = defaultdict(set), list_documented_ids()
    for package in ("diagnosis", "evaluation"):
        for path in (ROOT_DIRECTORY / "autograder" / package).glob("*.py"):
            for node in ast.walk(ast.parse(path.read_bytes())):
                match node:
                    case ast.Call(ast.Name("Diagnosis"), [ast.Constant(id_), *_]):
                        modules[id_].add(path.name)
                    case ast.Constant(str(id_)) if id_ in documented_ids:
                        modules[id_].add(path.name)
    return modules


def test_each_general_id_is_documented_and_defined_in_one_module():
    modules = find_id_literals()
    assert modules.keys() == list_documented_ids()
    modules["off-limits"].remove("scoring.py")  # There it is the status of a task.
    assert {id_: names for id_, names in modules.items() if len(names) > 1} == {}


@pytest.mark.parametrize(
    ("exercise", "source", "expected_text"),
    [
        ("gradient_descent", edit_descent(("theta, costs\n", "theta\n")), "array [0.4994, 0.9075]"),
        ("cost", define_function(COST_FORMULA.replace("@ theta", "@ theta[0, :]")), "shape (n,)"),
        ("cost", define_function("sum(xrange(len(y)))"), "use `range`"),
    ],
    ids=["one result of two", "theta as a row", "Python 2"],
)
def test_the_feedback_explains_a_habit_from_elsewhere(server, exercise, source, expected_text):
    assert expected_text in grade_source(server, source, exercise)[exercise].message
