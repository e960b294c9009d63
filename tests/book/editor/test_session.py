"""The page's Python, which is 32-bit and has another NumPy, gives the same verdicts as CPython."""

import json

import pytest

from autograder.evaluation.verification import grade_declared_mistakes
from autograder.exercises.catalogue import load_course
from autograder.interactive import mark_cells
from autograder.parsing.solution_source import get_solution_source
from autograder.parsing.stub_source import build_stub
from autograder.reports.notebook import render_verdict_html
from book.tools.worker_client import WorkerClient

BROWSER_EXERCISES = [exercise for exercise in load_course() if not exercise.needs]
GRADE_MISTAKES_SCRIPT = """
import json
from autograder.exercises.catalogue import select_exercises
from autograder.evaluation.verification import grade_declared_mistakes
verdicts = grade_declared_mistakes(select_exercises({id!r})[0], 0)
print(json.dumps({{name: [v.status, v.score, v.mistakes] for name, v in verdicts.items()}}))
"""
parametrize_exercises = pytest.mark.parametrize(
    "exercise", BROWSER_EXERCISES, ids=lambda exercise: exercise.id
)


@pytest.fixture(scope="module")
def worker(browser, site_url):
    return WorkerClient(browser.new_page(), site_url)


def test_enough_of_the_course_runs_in_the_page():
    assert len(BROWSER_EXERCISES) >= 36


@parametrize_exercises
def test_the_reference_runs_and_passes_with_all_else_skipped(worker, exercise):
    check_response = worker.send_request("check", exercise.id, get_solution_source(exercise))
    assert check_response.get("status") == "passed", check_response
    run_response = worker.send_request("run", exercise.id, get_solution_source(exercise))
    assert (run_response["error"], bool(run_response["output"])) == (None, True)
    assert (
        worker.send_request("check", exercise.id, build_stub(exercise))["status"] == "not_attempted"
    )


@parametrize_exercises
def test_declared_mistakes_get_the_same_diagnosis_as_in_cpython(worker, exercise):
    expected = {
        name: [verdict.status, verdict.score, verdict.mistakes]
        for name, verdict in grade_declared_mistakes(exercise, 0).items()
    }
    response = worker.send_request("run", exercise.id, GRADE_MISTAKES_SCRIPT.format(id=exercise.id))
    assert response["error"] is None
    assert json.loads(response["output"]) == expected


@pytest.mark.parametrize(
    ("exercise_id", "code", "expected_text"),
    [
        ("cost", "def cost(X, y, theta): return np.sum((X @ theta - y) ** 2) / (2 * 97)", "97"),
        ("add_bias", "def add_bias(X): return np.c_[np.ones(97), X]", "97"),
        ("largest_safe_rate", "def largest_safe_rate(*args): return 0", "zero"),
        (
            "cost",
            "h = [1]\ndef halve(values): values[0] /= 2\nhalve(h)\n"
            "def cost(X, y, theta): return h[0] * np.mean((X @ theta - y) ** 2)",
            "passed",
        ),
    ],
    ids=["folded count", "small count", "constant", "state set by a call"],
)
def test_source_gets_the_same_verdict_as_in_cpython(worker, exercise_id, code, expected_text):
    code = f"import numpy as np\n{code}"
    expected = mark_cells({exercise_id: code}, exercise_id)
    assert expected_text in expected.message
    assert worker.send_request("check", exercise_id, code)["html"] == render_verdict_html(expected)


CALLS_PREDICT = "def cost(X, y, theta): return np.mean((predict(X, theta) - y) ** 2) / 2"


@pytest.mark.parametrize(
    "predict",
    [
        "def predict(X, theta):\n    while True: pass",
        "def predict(X, theta):\n    h = X @ theta\n    raise NotImplementedError",
        "def predict(X, theta):\n    raise NotImplementedError\n    return X @ theta",
        "def predict(X, theta): return X @ theta\ntheta = np.zeros(2)\nwhile True: theta += 1",
    ],
    ids=["infinite loop", "raise at the end", "raise at the start", "top-level loop"],
)
def test_a_broken_earlier_answer_is_not_blamed_on_a_correct_one(worker, predict):
    check_response = worker.send_request("check", "cost", CALLS_PREDICT, predict=predict)
    assert check_response["status"] == "passed"
    run_response = worker.send_request("run", "cost", CALLS_PREDICT, predict=predict)
    assert run_response["error"] is None
    note, _heading, value = run_response["output"].splitlines()
    assert "predict" in note
    assert "2.333" in value


def test_check_shows_the_output_of_the_example_only(worker):
    code = "print('demo')\ndef cost(X, y, theta):\n    print(y)\n    return 0"
    assert worker.send_request("check", "cost", code)["output"] == "[1. 2. 3.]\n"


def test_check_of_an_infinite_loop_times_out_with_truncated_output(worker):
    code = "def cost(X, y, theta):\n    while True: print('x' * 99)"
    response = worker.send_request("check", "cost", code)
    assert response["status"] == "timeout"
    assert len(response["output"]) < 21_000
    assert response["output"].endswith("is not shown.")
