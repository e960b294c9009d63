import numpy as np
import pytest
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.utils.validation import check_is_fitted, validate_data

from solutions.datasets import data_path
from solutions.loading import load_data
from solutions.scaling import standardize

X, y = load_data(data_path("parcels.csv"))
Z, _, _ = standardize(X)


def test_single_row_shape(get_correct_option):
    model = LinearRegression().fit(X, y)
    assert get_correct_option("sklearn-one-trip") == str((1, model.n_features_in_))
    for shape in [(4, 1), (1, 5)]:
        with pytest.raises(ValueError, match="expecting 4 features"):
            model.predict(np.ones(shape))


def test_second_fit(get_correct_option):
    refitted = LinearRegression().fit(X[:100], y[:100]).fit(X[100:], y[100:])
    assert refitted.coef_ == pytest.approx(LinearRegression().fit(X[100:], y[100:]).coef_)
    assert "Tuesday's trips alone" in get_correct_option("sklearn-second-fit")


def test_scaling_an_exact_fit(get_correct_option):
    raw, scaled = LinearRegression().fit(X, y), LinearRegression().fit(Z, y)
    assert scaled.predict(Z) == pytest.approx(raw.predict(X))
    assert scaled.coef_ != pytest.approx(raw.coef_)
    assert get_correct_option("sklearn-scaling-an-exact-fit").startswith(
        "The coefficients, but not"
    )


def test_alpha_is_not_the_learning_rate(get_correct_option):
    before, after = (
        SGDRegressor(penalty=None, alpha=alpha, random_state=0).fit(Z, y) for alpha in (1e-4, 1e-2)
    )
    np.testing.assert_array_equal(before.coef_, after.coef_)
    assert "exactly as before" in get_correct_option("sklearn-which-is-the-rate")


def test_coef_in_init(get_correct_option):
    class PresetRegressor(RegressorMixin, BaseEstimator):
        def __init__(self):
            self.mean_ = 0

        def fit(self, X, y):
            raise AssertionError

        def predict(self, X):
            check_is_fitted(self)
            return np.full(len(validate_data(self, X, reset=False)), self.mean_)

    assert not PresetRegressor().predict(X).any()
    assert "predicts zeros" in get_correct_option("sklearn-coef-in-init")
