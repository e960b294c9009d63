"""Partial credit needs evidence of work, and never exceeds what an exercise's properties grant."""

import textwrap

import pytest

from autograder.evaluation import scoring
from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.verification import find_defects, grade_function
from autograder.exercises.catalogue import load_private_exercises, select_exercises
from tests.answers import NUMPY, RIGHT, grade_source

STANDARDIZER = """class Standardizer:
    def fit(self, X):
        self.mean_, self.scale_ = {}
        return self
    def transform(self, X):
        return X
"""
DESCENT = "def descend_until_flat(X, y, theta, alpha, tolerance, max_steps): return "
DEGENERATE = [
    ("largest_safe_rate", "def largest_safe_rate(*args): return 0"),
    ("matching_rate", "def matching_rate(*args): return 0.0"),
    ("matching_rate", "def matching_rate(alpha, size, reduction): return alpha"),
    ("fit_linear", "def fit_linear(X, y): return []"),
    ("fit_linear", "def fit_linear(X, y): return list(y)"),
    ("fit_linear", "def fit_linear(X, y): return np.ones(X.shape[1])"),
    ("standardize", "def standardize(X): return X.copy(), 0, 1"),
    ("standardize", "def standardize(X): return [X.tolist(), np.zeros(X.shape[1]), set()]"),
    ("descend_until_flat", DESCENT + "theta, 0"),
    ("descend_until_flat", DESCENT + "theta[:, None], max_steps"),
    ("gradient_descent", "def gradient_descent(X, y, t, alpha, steps): return t, [0] * steps"),
    ("autograd_slopes", "def autograd_slopes(f, theta): return theta.clone()"),
    ("batches", "def batches(X, y, batch_size): yield X, y"),
    ("split_data", "def split_data(X, y, test_fraction, seed): return X, X[:0], y, y[:0]"),
    ("Standardizer", STANDARDIZER.format("np.zeros(X.shape[1]), np.ones(X.shape[1])")),
]
PARTIAL = [
    ("standardize", "def standardize(X): return X, X.mean(axis=0), X.std(axis=0)"),
    ("fit_linear", "def fit_linear(X, y): return np.linalg.lstsq(X, y)[0]"),
    ("Standardizer", STANDARDIZER.format("X.mean(axis=0), 1")),
    (
        "match_columns",
        "def match_columns(X, names, wanted):\n"
        "    if set(wanted) - set(names): raise ValueError\n"
        "    return X",
    ),
    (
        "pickle_copy",
        "import pickle\ndef pickle_copy(model, path):\n"
        "    with open(path, 'wb') as file: pickle.dump(model, file)\n"
        "    return model",
    ),
    # Its result is constant until the globals follow the case.
    ("predict", "X, theta = np.eye(2), np.ones(2)\ndef predict(a, b): return X @ theta"),
]


@pytest.mark.parametrize(("exercise", "source"), DEGENERATE)
def test_a_degenerate_answer_earns_nothing(server, exercise, source):
    verdict = grade_source(server, NUMPY + source, exercise)[exercise]
    assert (verdict.status, verdict.score) == ("failed", 0), verdict.message
    assert "rounded" not in verdict.mistakes


@pytest.mark.parametrize(("exercise", "source"), PARTIAL)
def test_one_computed_part_or_side_effect_keeps_its_credit(server, exercise, source):
    verdict = grade_source(server, NUMPY + source, exercise)[exercise]
    assert 0 < verdict.score < verdict.max_score, verdict.message


PRIVATE = '''
import numpy as np
from autograder import Case, Exercise, also_right, mistake

def centre(x):
    """Return x minus its mean, and the mean."""
    return x - x.mean(), x.mean()

class Centre(Exercise):
    id, title, statement = "centre", "Centre", "Write `centre(x)`."
    returns = ("centred", "mean")
    example = Case(x=[1, 2, 6])

    def cases(self, rng):
        for m in (4, 7):
            yield Case(x=rng.uniform(1, 9, m))

    @also_right
    def by_sum(self, x):
        return x - x.sum() / len(x), x.sum() / len(x)

    @mistake(credit=0.5)
    def not_centred(self, x):
        """The mean is not subtracted."""
        return x, x.mean()
'''


@pytest.fixture
def private_exercise(tmp_path):
    (tmp_path / "centring.py").write_text(PRIVATE)
    return load_private_exercises(tmp_path / "centring.py")[0]


def test_a_private_exercise_needs_evidence_of_work(private_exercise):
    key = ReferenceKey(private_exercise, seed=3)
    assert grade_function(key, lambda x: (x, 0)).score == 0
    assert grade_function(key, lambda x: (x, x.mean())).score == 1
    assert list(find_defects(private_exercise, range(1))) == []


def test_verify_reports_a_degenerate_answer_that_earns_points(private_exercise, monkeypatch):
    monkeypatch.setattr(scoring, "is_degenerate", lambda attempt: False)
    assert "`return x, 0` earns 0.5 points" in find_defects(private_exercise, range(1))


PROJECT = """
from sklearn.linear_model import Ridge
PENALTY = 1400
def predict_outcome({parameters}):
    mean, std = X_train.mean(axis=0), X_train.std(axis=0)
    A, B = (X_train - mean) / std, (X_test - mean) / std
    return {expression}
"""
PARAMETERS = "X_train, y_train, X_test"


@pytest.mark.parametrize(
    ("parameters", "expression", "score", "mistakes"),
    [
        (PARAMETERS, "Ridge().fit(A[:, :3], y_train).predict(B[:, :3])", 0, []),
        (PARAMETERS, "Ridge(1400).fit(A, y_train).predict(B)", 2, []),
        (PARAMETERS, "Ridge(PENALTY).fit(A, y_train).predict(B)", 2, []),
        (PARAMETERS, "Ridge(0).fit(A, y_train).predict(B)", 2, ["overfits-small-study"]),
        (PARAMETERS, "Ridge(800).fit(A, y_train).predict(B)", 4, []),
        (PARAMETERS, "Ridge(100).fit(A, y_train[:, 0]).predict(B)", 3, ["expects-columns"]),
        (
            "y_train, X_train, X_test",
            "Ridge(100).fit(A, y_train).predict(B)",
            4.5,
            ["argument-order"],
        ),
    ],
)
def test_the_tiers_set_the_project_mark_unless_a_cause_is_proved(
    server, parameters, expression, score, mistakes
):
    source = PROJECT.format(parameters=parameters, expression=expression)
    verdict = grade_source(server, source, "predict_outcome")["predict_outcome"]
    assert (verdict.score, verdict.mistakes) == (score, mistakes), verdict.message


@pytest.mark.parametrize(
    ("row_count", "score", "mistakes"), [("1000", 1, ["typed-in-count"]), ("m - 1", 0, [])]
)
def test_a_property_check_names_only_a_true_cause(server, row_count, score, mistakes):
    source = textwrap.dedent(f"""
        import torch
        def synthetic_data(w, b, m, noise):
            X = torch.randn({row_count}, len(w))
            return X, X @ w + b + noise * torch.randn(len(X))
    """)
    verdict = grade_source(server, source, "synthetic_data")["synthetic_data"]
    assert (verdict.score, verdict.mistakes) == (score, mistakes), verdict.message


def test_a_right_answer_is_not_recorded(monkeypatch):
    monkeypatch.delattr(scoring, "is_degenerate")
    (exercise,) = select_exercises("fit_linear")
    assert grade_function(ReferenceKey(exercise, seed=0), exercise.answer).status == "passed"


@pytest.mark.parametrize("points", [3.333, 16.667])
def test_right_answers_earn_the_total_of_points_with_three_decimals(
    grade, write_submissions, tmp_path, points
):
    path = tmp_path / "assignment.toml"
    ids = ["cost", "gradient", "gradient_descent"]
    path.write_text(f"exercises = {ids}\n[points]\n" + "".join(f"{i} = {points}\n" for i in ids))
    student = grade(write_submissions({"s01.py": RIGHT}), "--assignment", path).students["s01"]
    assert student["score"] == student["max_score"] == round(3 * points)
