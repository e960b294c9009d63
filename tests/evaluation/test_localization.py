"""The search gives the faulty line and the kind of change, and never changes a score."""

import dataclasses
import re
import textwrap

import pytest

from autograder.core.script import Statement
from autograder.core.verdict import Location
from autograder.diagnosis.repair import search
from autograder.diagnosis.repair.descriptions import describe_edit, describe_first_wrong_value
from autograder.diagnosis.repair.source import Definition, Edit, EditKind, is_target
from autograder.diagnosis.repair.trace import Trace
from autograder.evaluation import localization
from autograder.evaluation.grader import Grader
from autograder.exercises.catalogue import load_private_exercises, select_exercises
from autograder.parsing.cells import read_cells
from autograder.parsing.program import Program
from autograder.reports.terminal import format_faults
from tests.answers import COST, DESCENT, GRADIENT, NUMPY, build_notebook, grade_source

EARLY_RETURN = """\
def cost(X, y, theta):
    total = 0
    for i in range(len(y)):
        total += (X[i] @ theta - y[i]) ** 2
        return total / (2 * len(y))  # FAULT
"""
WRONG_SIGN = """\
def gradient(X, y, theta):
    errors = y - X @ theta  # FAULT
    total = X.T @ errors
    return total / len(y)
"""
# By category: the exercise, the answer, and words of the description.
ANSWERS = {
    "early return": ("cost", EARLY_RETURN, "`return` is inside the loop"),
    "compensable sign": ("gradient", WRONG_SIGN, "order of the operands"),
    "property": (
        "pickle_copy",
        """
        def pickle_copy(model, path):
            import pickle, pathlib
            pathlib.Path(path).write_bytes(pickle.dumps(model))
            loaded = pickle.loads(pathlib.Path(path).read_bytes())
            return model  # FAULT
        """,
        "a change to this line",
    ),
    "variable behind a property": (
        "save_model",
        """
        def save_model(path, names, theta, mean, std):
            import json, pathlib
            model = {"format": 1, "names": list(names), "theta": list(map(float, theta))}
            model["mean"] = list(map(float, mean))
            model["std"] = list(map(float, mean))  # FAULT
            pathlib.Path(path).write_text(json.dumps(model))
        """,
        "whether `mean` is the variable",
    ),
    "discarded value": (
        "mean_absolute_error",
        """
        def mean_absolute_error(y_true, y_pred):
            errors = y_pred - y_true
            np.abs(errors)  # FAULT
            return errors.mean()
        """,
        "is not kept",
    ),
    "alias": (
        "sgd_epoch",
        """
        def sgd_epoch(X, y, theta, alpha):
            current = theta  # FAULT
            for row, target in zip(X, y):
                current -= alpha * (row @ current - target) * row
            return current
        """,
        "shares its data",
    ),
    "off by one": (
        "polynomial_features",
        """
        def polynomial_features(x, degree):
            columns = []
            for power in range(1, degree):  # FAULT
                columns.append(x**power)
            return np.array(columns).T
        """,
        "off by one",
    ),
    "floor division": (
        "minibatch_epoch",
        """
        def minibatch_epoch(X, y, theta, alpha, size):
            batch_count = len(y) // size  # FAULT
            for start in range(0, batch_count * size, size):
                A, b = X[start : start + size], y[start : start + size]
                theta = theta - alpha * A.T @ (A @ theta - b) / len(b)
            return theta
        """,
        "rounds down",
    ),
    "size is not blamed": (
        "root_mean_squared_error",
        """
        def root_mean_squared_error(y_true, y_pred):
            m = len(y_true)
            return np.linalg.norm(y_true - y_pred) / m  # FAULT
        """,
        "gives the right results",
    ),
    "missing call": (
        "mean_absolute_error",
        """
        def mean_absolute_error(y_true, y_pred):
            total = abs(y_pred - y_true).sum  # FAULT
            return float(total) / len(y_true)
        """,
        "never called",
    ),
    "late exception": (
        "predict",
        """
        def predict(X, theta):
            m, n = X.shape
            result = np.zeros(n)  # FAULT
            for i in range(m):
                result[i] = X[i] @ theta
            return result
        """,
        "the variable that you need",
    ),
    "helper": (
        "cost",
        """
        def square(errors):
            return errors * 2  # FAULT
        def cost(X, y, theta):
            squares = square(X @ theta - y)
            return squares.mean() / 2
        """,
        "operator",
    ),
    "two faults": (
        "bias_variance",
        """
        def bias_variance(predictions, truth):
            bias = predictions.mean(axis=0) + truth  # FAULT
            variance = predictions.std(axis=0)  # FAULT
            return np.mean(bias**2), np.mean(variance)
        """,
        "function or attribute",
    ),
    "the closest partial repair is paired first": (
        "original_units",
        """
        def original_units(theta, mean, std):
            w = theta[1:] * std  # FAULT
            b = theta[0] - np.sum(w * mean)
            return np.append(w, b)  # FAULT
        """,
        "check the operator",
    ),
    "endless loop": (
        "cost",
        """
        def cost(X, y, theta):
            total, i = 0, 0
            while i < len(y):  # FAULT
                total += (X[i] @ theta - y[i]) ** 2
            return total / (2 * len(y))
        """,
        "one more statement in the body of this loop",
    ),
    "not vectorised": (
        "many_costs",
        """
        def many_costs(X, y, thetas):
            costs = []
            for theta in thetas:  # FAULT
                costs.append(np.mean((X @ theta - y) ** 2) / 2)
            return np.array(costs)
        """,
        "once for each element",
    ),
    "undefined module": (
        "cost",
        """
        def cost(X, y, theta):
            errors = X @ theta - y
            return math.fsum(errors**2) / (2 * len(y))  # FAULT
        """,
        "import math",
    ),
    "scikit-learn": (
        "fit_linear",
        """
        from sklearn.linear_model import LinearRegression
        def fit_linear(X, y):
            model = LinearRegression(fit_intercept=False)  # FAULT
            model.fit(X, y)
            return model
        """,
        "check",
    ),
    "matplotlib": (
        "plot_feature",
        """
        import matplotlib.pyplot as plt
        def plot_feature(X, y, j, label):
            plt.scatter(y, X[:, j])  # FAULT
            plt.xlabel(label)
            plt.ylabel("time (min)")
        """,
        "order of the items",
    ),
    "torch": (
        "sgd_step",
        """
        import torch
        def sgd_step(params, lr):
            with torch.no_grad():
                for p in params:
                    p += lr * p.grad  # FAULT
                    p.grad.zero_()
        """,
        "operator",
    ),
}


def grade_and_locate(launcher, source, exercises, name="work.py", files=None):
    """Return the verdict on the last of `exercises`, before and after the search."""
    grader = Grader(select_exercises(exercises) if isinstance(exercises, str) else exercises, 7)
    program = Program(read_cells(name, source.encode()), files)
    result = grader.grade_program("s01", program, launcher)
    return result.exercises[-1], grader.locate_faults(result, program, launcher).exercises[-1]


@pytest.mark.parametrize(("exercise", "source", "description"), ANSWERS.values(), ids=ANSWERS)
def test_the_faulty_lines_are_located_and_the_score_stays(server, exercise, source, description):
    source = NUMPY + textwrap.dedent(source)
    faulty = [n for n, line in enumerate(source.split("\n"), 1) if line.endswith("# FAULT")]
    before, after = grade_and_locate(server, source, exercise)
    assert after.locations == [Location("work.py", None, line) for line in faulty], after.message
    assert description in after.message
    assert dataclasses.replace(after, message=before.message, locations=[], edit_hint="") == before


def test_the_message_has_the_first_wrong_value_and_only_the_hint_has_the_edit(server):
    _, verdict = grade_and_locate(server, WRONG_SIGN, "gradient")
    assert "`errors` is [-2, -3, -4], and should be [2, 3, 4]" in verdict.message
    assert "+    errors = X @ theta - y" in verdict.edit_hint
    assert "X @ theta - y" not in str(verdict.to_dict())


def test_a_notebook_gives_its_cell_and_the_line_in_that_cell(server):
    notebook = build_notebook(NUMPY, "%time 1\n\n" + EARLY_RETURN)
    _, verdict = grade_and_locate(server, notebook, "cost", name="work.ipynb")
    assert verdict.to_dict()["locations"] == [{"file": "work.ipynb", "cell": 2, "line": 7}]
    assert "work.ipynb, cell 2, line 7:" in verdict.message


def test_a_fault_in_a_helper_module_names_that_file(server):
    source = "from tools import square\n" + COST.replace(
        "(X @ theta - y) ** 2", "square(X @ theta - y)"
    )
    files = {"tools.py": b"def square(errors):\n    return errors * 2\n"}
    _, verdict = grade_and_locate(server, NUMPY + source, "cost", files=files)
    assert verdict.locations == [Location("tools.py", None, 2)]
    assert "  return errors * 2" in verdict.message


def test_a_wrong_earlier_answer_is_not_blamed_again(server):
    descent = DESCENT.replace("theta - alpha", "theta + alpha")
    source = NUMPY + COST.replace("** 2", "** 3") + GRADIENT + descent
    _, verdict = grade_and_locate(server, source, "gradient_descent")
    assert ["theta + alpha" in source.split("\n")[at.line - 1] for at in verdict.locations] == [
        True
    ]


def test_a_call_to_a_faulty_helper_is_not_blamed(server):
    source = NUMPY + textwrap.dedent("""
        def index_of_min(scores):
            best, smallest = 0, scores[0]
            for i in range(1, len(scores)):
                if scores[i] < smallest:
                    best = i
            return best

        def best_promises(y, promises):
            mses = [np.mean((y - p) ** 2) for p in promises]
            maes = [np.mean(abs(y - p)) for p in promises]
            return promises[index_of_min(mses)], promises[index_of_min(maes)]
    """)
    _, verdict = grade_and_locate(server, source, "best_promises")
    assert verdict.status == "failed"
    assert "return promises" not in verdict.message


def test_advice_that_matches_one_result_is_limited_to_that_result(server):
    source = NUMPY + textwrap.dedent("""
        def network_gradients(X, y, W, v, b):
            H = np.tanh(X @ W)
            errors = 1 / (1 + np.exp(-H @ v)) - y
            dW = X.T @ (np.outer(errors, v) * (1 - H**2)) / len(y)
            return dW, H.T @ errors / len(y), errors.max()
    """)
    verdict = grade_source(server, source, "network_gradients")["network_gradients"]
    assert "In `dW` alone: Your gradients are right for a bias of 0." in verdict.message


@pytest.mark.parametrize(
    ("exercise", "source"),
    [
        (
            "linear_forward",
            "def linear_forward(X, weight, bias):\n"
            "    out = np.zeros((len(X), len(bias)))\n"
            "    for j in range(-1, X.shape[1] - 1):\n"
            "        out[:, j] = X @ weight[j] + bias[j]\n"
            "    return out",
        ),
        (
            "on_time_shares",
            "def on_time_shares(X, y, theta, margins):\n"
            "    return np.array([np.mean(abs(y - m) <= X @ theta) for m in margins])",
        ),
    ],
)
def test_a_coincidental_repair_does_not_pass(server, exercise, source):
    assert grade_source(server, NUMPY + source, exercise)[exercise].status != "passed"


def test_an_unrelated_answer_gets_no_location(server):
    body = ["a = np.sin(X).prod()", "b = np.cos(y + a)", "return b.max() + a"]
    source = NUMPY + "\n    ".join(["def cost(X, y, theta):", *body])
    before, after = grade_and_locate(server, source, "cost")
    assert after == before


def test_an_answer_over_the_size_limit_is_not_searched(server, monkeypatch):
    monkeypatch.setattr(localization, "MAX_SEARCHED_EXPRESSIONS", 5)
    before, after = grade_and_locate(server, EARLY_RETURN, "cost")
    assert after == before


def test_edits_that_end_the_process_are_skipped(server, monkeypatch):
    monkeypatch.setattr(search, "_MAX_ABORTS", 1000)
    source = "import os\n" + WRONG_SIGN.replace(
        "    total =", "    if y is None: os._exit(1)\n    total ="
    )
    assert grade_and_locate(server, source, "gradient")[1].locations == [
        Location("work.py", None, 3)
    ]


PRIVATE = """
from autograder import Case, Exercise
def rescale(x):
    return x * 31337.0 - 1
class Rescale(Exercise):
    id = title = statement = "rescale"
    example = Case(x=[1, 2])
    def cases(self, rng):
        yield Case(x=rng.uniform(1, 2, 3))
"""


def test_a_private_answer_supplies_no_fragment(server, tmp_path):
    (tmp_path / "private.py").write_text(PRIVATE)
    exercises = load_private_exercises(tmp_path / "private.py")
    _, borrowed = grade_and_locate(server, "def rescale(x):\n    return x * 7 - 1", exercises)
    _, general = grade_and_locate(server, "def rescale(x):\n    return x * 31337 + 1", exercises)
    assert (borrowed.locations, borrowed.edit_hint) == ([], "")
    assert general.locations == [Location("work.py", None, 2)]


def test_each_kind_of_edit_has_its_own_description():
    definition = Definition(Statement("f = lambda: 1", "work.py", 1, frozenset("f")))
    edits = [Edit(definition, definition.tree.body[0], (), kind, 1) for kind in EditKind]
    assert len(set(map(describe_edit, edits))) == len(EditKind)


def test_an_edit_that_leaves_a_mutated_argument_is_not_offered_as_a_hint(server):
    source = NUMPY + COST + GRADIENT + DESCENT.replace("theta = theta - alpha", "theta += alpha")
    _, verdict = grade_and_locate(server, source, "gradient_descent")
    assert "input-changed" in verdict.mistakes
    assert (len(verdict.locations), verdict.edit_hint) == (1, "")


def test_a_tip_is_removed_once_the_line_is_found_and_the_terminal_repeats_nothing(server):
    before, after = grade_and_locate(server, NUMPY + EARLY_RETURN, "cost")
    assert "Tip:" in before.message
    assert "Tip:" not in after.message
    assert format_faults(before, after).startswith("Line ")


@pytest.mark.parametrize(
    ("exercise", "body", "expected"),
    [
        pytest.param(
            "bias_variance(predictions, truth)",
            [
                "a, b = predictions.mean(axis=0) + truth, predictions.std(axis=0)",
                "return np.mean(a**2), np.mean(b)",
            ],
            ["a change to this line gives the right results."],
            id="two edits of one line",
        ),
        pytest.param(
            "mean_absolute_error(y_true, y_pred)",
            ["total = np.sum(y_true - y_pred)", "return total * len(y_true)"],
            2 * ["the results are right once this line and one other both change."],
            id="neither edit of a pair is enough",
        ),
        pytest.param(
            "sigmoid(z)",
            ["return 1 / 1 + np.exp(-z)"],
            ["a change to this line gives the right results."],
            id="the edited expression has a verified value",
        ),
    ],
)
def test_a_description_claims_no_more_than_the_repair_shows(server, exercise, body, expected):
    source = NUMPY + "\n    ".join([f"def {exercise}:", *body])
    _, verdict = grade_and_locate(server, source, exercise.partition("(")[0])
    assert re.findall(r"(?m)^Line \d+: (.*)", verdict.message) == expected
    assert "should be" not in verdict.message


def test_combined_causes_say_that_each_is_described_alone(server):
    source = NUMPY + "def cost(X, y, theta):\n    return np.mean((X @ theta + y) ** 2) * 2"
    verdict, _ = grade_and_locate(server, source, "cost")
    assert "four times" in verdict.message
    assert "as if it were the only one" in verdict.message


def test_the_memory_of_an_uninitialized_array_is_not_a_wrong_value():
    source = "def f():\n    a = np.empty(2)\n    b = a + 1"
    definition = Definition(Statement(source, "work.py", 1, frozenset("f")))
    targets = [index for index, node in enumerate(definition.expressions) if is_target(node)]
    original, repaired = (
        Trace([definition], [(0, index, "float", value) for index in targets]) for value in (1, 2)
    )
    assert "`b` is 1" in describe_first_wrong_value(original, repaired, repaired.digests)
