import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

from solutions.conventions import model_theta
from solutions.datasets import data_path
from solutions.descent import gradient_descent
from solutions.estimators import LeastSquaresRegressor, fit_linear, fit_sgd
from solutions.exact import least_squares, normal_equation
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.scaling import original_units, standardize

X, y = load_data(data_path("parcels.csv"))


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_the_estimator_passes_check_estimator_and_matches_scikit_learn(fit_intercept):
    estimator = LeastSquaresRegressor(fit_intercept)
    check_estimator(estimator, on_skip=None)
    reference = LinearRegression(fit_intercept=fit_intercept).fit(X, y)
    assert model_theta(estimator.fit(X, y)) == pytest.approx(model_theta(reference))
    assert estimator.predict(X) == pytest.approx(reference.predict(X))


@pytest.mark.parametrize("name", ["deliveries.csv", "parcels.csv"])
def test_descent_and_the_closed_form_solvers_match_scikit_learn(name):
    X, y = load_data(data_path(name))
    Z, mean, std = standardize(X)
    scaled_theta, _ = gradient_descent(add_bias(Z), y, np.zeros(len(mean) + 1), 0.5, 5000)
    expected = pytest.approx(model_theta(fit_linear(X, y)), rel=1e-8)
    assert original_units(scaled_theta, mean, std) == expected
    assert normal_equation(add_bias(X), y) == expected
    assert least_squares(add_bias(X), y) == expected


def test_the_sgd_pipeline_predicts_raw_rows_almost_as_well_as_the_exact_fit():
    assert fit_sgd(X, y).score(X, y) == pytest.approx(fit_linear(X, y).score(X, y), abs=0.005)
