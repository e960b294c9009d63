"""A count in the source gets one diagnosis and one mark, in every entry point."""

import linecache

import pytest

from autograder.interactive import check, mark_cells
from tests.answers import COST, DESCENT, GRADIENT, NUMPY, grade_source

SQUARES = "np.sum((X @ theta - y) ** 2)"
ANSWERS = {
    "folded": ("cost", f"def cost(X, y, theta):\n    return {SQUARES} / (2 * 97)", 97),
    "reciprocal": ("cost", f"def cost(X, y, theta):\n    return 0.5 / 83.0 * {SQUARES}", 83),
    "large": ("cost", f"def cost(X, y, theta):\n    return {SQUARES} / 2 / 1000", 1000),
    "small": ("add_bias", "def add_bias(X):\n    return np.c_[np.ones(97), X]", 97),
    "tuple": ("add_bias", "def add_bias(X):\n    return np.hstack([np.ones((47, 1)), X])", 47),
    "lambda": ("add_bias", "add_bias = lambda X: (lambda A: A)(np.c_[np.ones(97), X])", 97),
    "range": ("gradient_descent", COST + GRADIENT + DESCENT.replace("e(steps)", "e(100)"), 100),
    "closure": (
        "cost",
        "def make_cost(factor):\n    def cost(X, y, theta):\n"
        f"        return factor * {SQUARES} / 97\n    return cost\ncost = make_cost(0.5)",
        97,
    ),
    "decorated": (
        "cost",
        f"def keep(f): return f\n@keep\ndef cost(X, y, theta):\n    return {SQUARES} / (2 * 97)",
        97,
    ),
    "lazy annotation": (
        "add_bias",
        "def add_bias(X):\n    def join(ones: Undefined): return np.c_[ones, X]\n"
        "    return join(np.ones(97))",
        97,
    ),
    "method": (
        "Standardizer",
        "class Standardizer:\n    mean_: Undefined\n    def fit(self, X):\n"
        "        self.__n = X.shape[1]\n        self.mean_ = X.sum(axis=0) / 97\n"
        "        self.scale_ = X.std(axis=0)[: self.__n]\n        return self\n"
        "    def transform(self, X):\n        return (X - self.mean_) / self.scale_",
        97,
    ),
}


def run_cell(source, monkeypatch):
    """Execute `source` as IPython does, with its lines in `linecache`."""
    monkeypatch.setitem(linecache.cache, "<cell>", (0, None, source.splitlines(True), "<cell>"))
    namespace = {"__name__": "__main__"}
    exec(compile(source, "<cell>", "exec"), namespace)
    return namespace


@pytest.mark.parametrize(("exercise", "source", "count"), ANSWERS.values(), ids=ANSWERS)
def test_every_entry_point_names_the_count(server, monkeypatch, exercise, source, count):
    source = f"{NUMPY}{source}\n"
    namespace = run_cell(source, monkeypatch)
    exec(
        "verdict = check(answer, exercise)",
        namespace,
        live := {"check": check, "answer": namespace[exercise], "exercise": exercise},
    )
    for verdict in (
        grade_source(server, source, exercise)[exercise],
        mark_cells({"editor": source}, exercise),
        live["verdict"],
    ):
        assert verdict.mistakes == ["typed-in-count"], verdict.message
        assert f"The count {count} is hard-coded" in verdict.message
        assert verdict.score == verdict.max_score / 2


def test_a_check_restores_the_function_and_its_globals(monkeypatch):
    namespace = run_cell(NUMPY + ANSWERS["folded"][1], monkeypatch)
    code, names = namespace["cost"].__code__, set(namespace)
    assert check(namespace["cost"]).mistakes == ["typed-in-count"]
    assert namespace["cost"].__code__ is code
    assert set(namespace) == names


@pytest.mark.parametrize("name", ["folded", "small", "tuple", "range", "closure", "method"])
def test_a_function_without_source_gets_the_same_mark(name):
    exercise, source, _count = ANSWERS[name]
    namespace = {"__name__": "__main__", "check": check}
    exec(f"{NUMPY}{source}\nverdict = check({exercise})", namespace)
    verdict = namespace["verdict"]
    assert (verdict.mistakes, verdict.score) == (["typed-in-count"], verdict.max_score / 2)
