import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import GridSearchCV

from solutions.datasets import data_path
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.penalties import best_penalty, ridge, ridge_cost, soft_threshold
from solutions.scaling import standardize

X, y = load_data(data_path("parcels.csv"))
Z = standardize(X)[0]


@pytest.mark.parametrize(
    ("name", "expected"), [("single.txt", [2.9418, 0.3179]), ("abnormal.txt", [3.3504, 0.5207])]
)
def test_ridge_reproduces_the_known_answers(reference_data, name, expected):
    X, y = load_data(reference_data / name)
    assert ridge(add_bias(X), y, 100) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize("penalty", [0.01, 1, 100, 1e6])
@pytest.mark.parametrize(
    "features", [X, Z[:3], np.column_stack([Z, Z])], ids=["raw", "few rows", "twin columns"]
)
def test_ridge_equals_scikit_learn(features, penalty):
    targets = y[: len(features)]
    model = Ridge(alpha=penalty).fit(features, targets)
    theta = ridge(add_bias(features), targets, penalty)
    assert theta == pytest.approx([model.intercept_, *model.coef_], rel=1e-6)


def test_ridge_cost_is_lowest_at_the_ridge_fit():
    minimum = minimize(lambda theta: ridge_cost(add_bias(Z), y, theta, 30), np.zeros(5))
    assert minimum.x == pytest.approx(ridge(add_bias(Z), y, 30), abs=1e-3)


def test_best_penalty_agrees_with_a_grid_search():
    penalties = np.logspace(-2, 2, 9)
    split = [(np.arange(10), np.arange(10, 200))]
    search = GridSearchCV(Ridge(), {"alpha": penalties}, cv=split).fit(Z, y)
    penalty = best_penalty(add_bias(Z[:10]), y[:10], add_bias(Z[10:]), y[10:], penalties)
    assert penalties[0] < penalty == search.best_params_["alpha"]


@pytest.mark.parametrize("weight", [-5.0, -1, 1.5, 4])
def test_soft_threshold_is_the_lasso_on_one_feature(weight):
    lasso = Lasso(alpha=2).fit(Z[:, :1], weight * Z[:, 0])
    assert soft_threshold(np.array([weight]), 2) == pytest.approx(lasso.coef_)
