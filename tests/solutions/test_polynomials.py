import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from solutions.datasets import data_path
from solutions.loading import load_data
from solutions.polynomials import (
    bias_variance,
    degree_errors,
    outside_range,
    polynomial_features,
    polynomial_predictions,
)

X, y = load_data(data_path("battery.csv"))
x = X[:, 0]


@pytest.mark.parametrize("degree", [1, 2, 5])
def test_features_equal_scikit_learn(degree):
    expected = PolynomialFeatures(degree, include_bias=False).fit_transform(X)
    np.testing.assert_allclose(polynomial_features(x, degree), expected, strict=True)


def test_powers_of_integers_do_not_overflow():
    assert polynomial_features(np.array([100]), 10)[0, -1] == pytest.approx(1e20)


@pytest.mark.parametrize("offset", [0, 1e5])
def test_predictions_match_numpy_at_any_offset(offset):
    expected = np.polynomial.Chebyshev.fit(x[:40], y[:40], 8)(x[40:])
    predicted = polynomial_predictions(x[:40] + offset, y[:40], x[40:] + offset, 8)
    np.testing.assert_allclose(predicted, expected)


def test_degree_errors_equal_a_validation_curve():
    scores = validation_curve(
        make_pipeline(StandardScaler(), PolynomialFeatures(), LinearRegression()),
        X,
        y,
        param_name="polynomialfeatures__degree",
        param_range=range(1, 7),
        cv=[(np.arange(20), np.arange(20, 60))],
        scoring="neg_root_mean_squared_error",
    )
    errors = degree_errors(x[:20], y[:20], x[20:], y[20:], 6)
    np.testing.assert_allclose(errors, -np.squeeze(scores))


def test_bias_and_variance_of_the_worked_example():
    assert bias_variance(np.array([[61.0], [62], [66]]), np.array([60.0])) == (9, 14 / 3)


def test_bias_and_variance_add_up_to_the_error():
    predictions = y + np.random.default_rng(0).normal(2, 3, (7, len(y)))
    assert sum(bias_variance(predictions, y)) == pytest.approx(np.mean((predictions - y) ** 2))


def test_each_feature_has_its_own_range():
    X_train = np.array([[1.0, 200], [5, 900]])
    X_new = np.array([[1.0, 900], [40, 500], [3, 100]])
    assert outside_range(X_train, X_new).tolist() == [False, True, True]
