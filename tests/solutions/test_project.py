import numpy as np
import pytest
from sklearn.datasets import load_diabetes
from sklearn.decomposition import PCA
from sklearn.linear_model import LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.exercises.ch13_project.predict_outcome import PredictOutcome
from solutions.project import predict_outcome

X, y = load_diabetes(return_X_y=True, scaled=False)


def count_tiers(predict, seed_count):
    """Return the set of the numbers of tiers that `predict` reaches on `seed_count` seeds."""
    project, tier_counts = PredictOutcome(), set()
    for seed in range(seed_count):
        large, small = (
            project.measure(predict(*case.arguments.values()), case)
            for case in project.cases(np.random.default_rng(seed))
        )
        tier_counts.add(sum(large[name] is True and small.get(name, True) for name in large))
    return tier_counts


def test_the_solution_has_an_r2_above_one_half_on_held_out_data():
    assert r2_score(y[330:], predict_outcome(X[:330], y[:330], X[330:])) > 0.5


@pytest.mark.parametrize("seed_count", [3, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize(
    "model",
    [
        make_pipeline(StandardScaler(), RidgeCV(np.logspace(-3, 4, 15))),
        make_pipeline(StandardScaler(), GridSearchCV(Ridge(), {"alpha": [0.1, 1, 10, 100, 1000]})),
        make_pipeline(StandardScaler(), LassoCV(alphas=[1, 2, 5, 10, 20])),
        make_pipeline(StandardScaler(), PCA(10), LinearRegression()),
        make_pipeline(StandardScaler(), KNeighborsRegressor(10)),
    ],
)
def test_regularised_models_reach_every_tier(model, seed_count):
    assert count_tiers(lambda X, y, X_test: model.fit(X, y).predict(X_test), seed_count) == {3}


@pytest.mark.parametrize("seed_count", [3, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", [LinearRegression(), Ridge(), RidgeCV()])
def test_a_one_line_linear_model_reaches_only_the_first_tier(model, seed_count):
    assert count_tiers(lambda X, y, X_test: model.fit(X, y).predict(X_test), seed_count) == {1}


@pytest.mark.parametrize("seed_count", [5, pytest.param(200, marks=pytest.mark.slow)])
@pytest.mark.parametrize("model", [KNeighborsRegressor(1), LinearRegression()])
def test_the_published_targets_reach_no_tier_even_when_recentered(model, seed_count):
    def predict_from_public_data(X_train, y_train, X_test):
        return model.fit(X, y).predict(X_test[:, :10]) - y.mean() + y_train.mean()

    assert count_tiers(predict_from_public_data, seed_count) == {0}
