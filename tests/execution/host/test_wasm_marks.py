"""The WebAssembly sandbox gives the marks that native Python gives, or withholds them."""

from dataclasses import replace

import numpy as np
import pytest

from autograder.core.paths import ROOT_DIRECTORY, list_package_files
from autograder.core.script import Script, Statement
from autograder.diagnosis.attempt import Attempt
from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.review import apply_restrictions
from autograder.evaluation.scoring import score_attempt
from autograder.execution.host.session import SandboxSession
from autograder.exercises.catalogue import load_course, select_exercises
from autograder.parsing import solution_source
from autograder.parsing.program import Program
from tests.answers import COST, DESCENT, NUMPY, build_cost_that_runs, grade_source

BUILD_ANSWER = """
from functools import partial
from copiedcode.exercises.catalogue import select_exercises
(exercise,) = select_exercises({exercise_id!r})
{name} = [
    exercise.answer,
    *(partial(a.implementation, exercise) for a in exercise.alternative_answers),
    *(m.apply(exercise, lambda: exercise.answer) for m in exercise.mistakes),
][{index}]
"""


def grade_declared_answers(launcher, keys):
    """Return the marks of each right answer and mistake, run from a renamed copy of the course."""
    files = {
        path.relative_to(ROOT_DIRECTORY).as_posix().replace("autograder", "copiedcode"): (
            path.read_bytes().replace(b"autograder", b"copiedcode")
        )
        for path in list_package_files()
        if path.suffix in (".py", ".pyi", ".json", ".mo")
    }
    marks = {}
    with SandboxSession(launcher, files) as session, np.errstate(all="ignore"):
        for key in keys:
            exercise = key.exercise
            labels = [f"right {index}" for index in range(1 + len(exercise.alternative_answers))]
            for index, label in enumerate([*labels, *(m.id for m in exercise.mistakes)]):
                name = f"{exercise.id}_{index}"
                source = BUILD_ANSWER.format(exercise_id=exercise.id, name=name, index=index)
                script = Script([Statement(source, "work.py", 1, frozenset([name]))], {})

                def run_task(task, script=script, name=name):
                    return session.run(script, replace(task, name=name, overrides={}))

                verdict = score_attempt(attempt := Attempt(key, run_task))
                if verdict.status != "passed":
                    verdict = apply_restrictions(verdict, attempt, Program([]))
                marks[exercise.id, label] = verdict.status, verdict.score, verdict.mistakes
    return marks


def find_different_marks(native, wasm, exercises):
    """Return the score under `wasm` of each answer to `exercises` whose verdicts differ."""
    keys = [ReferenceKey(exercise, seed=7) for exercise in exercises]
    expected, actual = grade_declared_answers(native, keys), grade_declared_answers(wasm, keys)
    assert {v[0] for (_, label), v in expected.items() if label.startswith("right ")} == {"passed"}
    return {key: verdict[1] for key, verdict in actual.items() if verdict != expected[key]}


def test_a_sample_of_declared_answers_gets_the_same_marks(server, wasm):
    assert find_different_marks(server, wasm, select_exercises("cost")) == {}


@pytest.mark.slow
def test_every_declared_answer_gets_the_same_mark(server, wasm):
    exercises = [exercise for exercise in load_course() if not exercise.needs]
    assert find_different_marks(server, wasm, exercises) == {}


@pytest.mark.slow
def test_references_pass_or_have_no_score(wasm):
    course = load_course()
    sources = [solution_source.build_preamble(course)]
    sources += map(solution_source.get_solution_source, course)
    verdicts = grade_source(wasm, "\n".join(sources), ",".join(e.id for e in course))
    expected = {e.id: None if e.needs else e.points for e in course}
    assert {name: verdict.score for name, verdict in verdicts.items()} == expected


@pytest.mark.parametrize(
    "result", ["inv(A.T.dot(A)).dot(A.T.dot(y))", "solve(A.T @ A * 0.7, A.T @ y * 0.7)"]
)
def test_rounding_does_not_decide_the_mark_of_a_singular_normal_equation(server, wasm, result):
    source = (
        f"{NUMPY}from numpy.linalg import inv, solve\ndef normal_equation(X, y):\n"
        f"    A = np.column_stack([np.ones(len(y)), X])\n    return {result}\n"
    )
    native = grade_source(server, source, "normal_equation")["normal_equation"]
    assert native.mistakes == ["singular-matrix-built"]
    assert grade_source(wasm, source, "normal_equation")["normal_equation"].score == native.score


def test_a_missing_answer_is_substituted(wasm):
    verdicts = grade_source(wasm, NUMPY + COST + DESCENT, "gradient_descent")
    assert verdicts["gradient_descent"].status == "passed"


@pytest.mark.parametrize(
    "condition",
    [
        "np.array([2**16]) ** 2 == 2**32",
        "np.array([-1]) * 2**16 * 2**16 == -(2**32)",
        "np.arange(2**16, 2**16 + 1) ** 2 == 2**32",
        "np.multiply(2**16, 2**16) == np.dot([2**16], [2**16]) == 2**32",
        "np.vander([2104], 4)[0, 0] == 2104**3",
        "np.array([2.0**32]).astype(int) == np.array([2.0**32]).astype('int') == 2**32",
        "np.ones(1, np.int64).dtype == int and np.int_ is np.int64",
        "np.repeat([1, 2], np.array([0, 1])) == np.bincount(np.array([0, 0])) == 2",
        "np.random.multinomial(3, [0, 1]).tolist() == [0, 3]",
    ],
)
def test_the_default_integer_has_64_bits(wasm, condition):
    verdict = grade_source(wasm, build_cost_that_runs(f"assert {condition}"))["cost"]
    assert verdict.status == "passed", verdict.message


@pytest.mark.slow
@pytest.mark.parametrize(
    "action",
    [
        "import pandas",
        "try: import scipy\nexcept ImportError: return 0",
        "np.add.reduceat(y, np.array([0]))",
        "np.array([2**40], np.intp)",
        "import threading; threading.Thread().start()",
        "try:\n    with np.errstate(all='raise'): np.ones(1) / 0\n    return 0\n"
        "except FloatingPointError: pass",
        "frozendict()",
        "[*row for row in X]",
    ],
)
def test_a_right_answer_that_pyodide_cannot_run_has_no_score(server, wasm, action):
    source = build_cost_that_runs(action)
    assert grade_source(server, source)["cost"].status == "passed"
    assert grade_source(wasm, source)["cost"].score is None
