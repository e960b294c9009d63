"""A wrong answer that a later one calls is replaced by the reference."""

import pytest

from autograder.evaluation.grader import Grader
from autograder.exercises.catalogue import load_private_exercises
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from tests.answers import (
    COST,
    COST_FORMULA,
    DESCENT,
    GRADIENT,
    NUMPY,
    RIGHT,
    define_function,
    grade_source,
)

DECLARATION = """
def {name}(x):
    return x * 31337.0

class {name}_exercise(Exercise):
    id = title = statement = "{name}"
    example = Case(x=1.0)

    def cases(self, rng):
        yield Case(x=rng.uniform())
"""
LEAKING_SUBMISSION = """
import sys
def first(x): return 0
def second(x):
    sys.kept = ["kept", first.__code__.co_consts]
    raise ValueError(sys.kept)
def third(x): raise ValueError(getattr(sys, "kept", None))
"""


def test_a_substituted_private_answer_is_quoted_in_no_message(tmp_path, server):
    declarations = [DECLARATION.format(name=name) for name in ("first", "second", "third")]
    path = tmp_path / "mine.py"
    path.write_text("from autograder import Case, Exercise\n" + "".join(declarations))
    result = Grader(load_private_exercises(path)).grade_program(
        "s01", Program([Cell("work", LEAKING_SUBMISSION)]), server
    )
    assert "used in its place" in result.exercises[1].message
    assert "31337.0" not in "".join(verdict.message for verdict in result.exercises[1:])


@pytest.mark.parametrize("wrong", [f"2 * {COST_FORMULA}", "1 / 0", "[None][0]"])
def test_one_mistake_costs_points_once(server, wrong):
    source = define_function(wrong) + GRADIENT + DESCENT
    verdict = grade_source(server, source, "gradient_descent")["gradient_descent"]
    assert verdict.status == "passed"
    assert "`cost`" in verdict.message


def test_a_mistake_in_the_caller_is_still_reported(server):
    source = RIGHT.replace("(2 * len(y))", "len(y)").replace("theta = theta -", "theta -=")
    verdict = grade_source(server, source, "gradient_descent")["gradient_descent"]
    assert verdict.mistakes == ["input-changed"]


CHAIN = """import numpy as np
def predict(X, theta): return {prediction}
def cost(X, y, theta): return {cost}
def gradient(X, y, theta): return X.T @ (predict(X, theta) - y) / len(y)
"""


@pytest.mark.parametrize("ids", ["predict,cost,gradient,gradient_descent", "gradient_descent"])
def test_only_the_faulty_callee_is_substituted(server, ids):
    source = CHAIN.format(prediction="-X @ theta", cost="np.mean((predict(X, theta) - y)**2) / 2")
    verdicts = grade_source(server, source + DESCENT, ids)
    assert all(verdicts[name].status == "passed" for name in verdicts.keys() - {"predict"})
    assert "It calls `predict`, for which" in verdicts["gradient_descent"].message


def test_an_answer_that_compensates_for_a_wrong_callee_passes_without_substitution(server):
    source = CHAIN.format(prediction="-X @ theta", cost="np.mean((predict(X, theta) + y)**2) / 2")
    verdicts = grade_source(server, source, "predict,cost")
    assert verdicts["predict"].status == "failed"
    assert verdicts["cost"].message == "cost: passed."


def test_a_callers_mistake_scores_the_same_with_a_right_or_wrong_callee(server):
    missing_first_cost = DESCENT.replace("costs = [cost(X, y, theta)]", "costs = []")
    right, wrong = (
        grade_source(server, NUMPY + cost + GRADIENT + missing_first_cost, "cost,gradient_descent")
        for cost in (COST, COST.replace("** 2", "** 4"))
    )
    assert wrong["cost"].status == "failed"
    assert wrong["gradient_descent"].mistakes == ["first-cost-missing"]
    assert wrong["gradient_descent"].score == right["gradient_descent"].score


@pytest.mark.parametrize("statement", ["np.random.seed = 1", "import random; random.seed = 1"])
def test_assigning_to_a_seed_function_does_not_fail_a_later_answer(server, statement):
    source = NUMPY + COST.replace("    return", f"    {statement}\n    return") + GRADIENT
    verdicts = grade_source(server, source, "cost,gradient")
    assert [verdict.status for verdict in verdicts.values()] == ["passed", "passed"]
