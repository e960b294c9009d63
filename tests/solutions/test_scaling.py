import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import StandardScaler

from solutions.datasets import data_path
from solutions.loading import load_data
from solutions.scaling import conditioning, original_units, predict_new, standardize

X, y = load_data(data_path("parcels.csv"))


def test_standardize_matches_scikit_learn_and_does_not_mutate_its_input():
    X_copy = X.copy()
    Z, mean, std = standardize(X_copy)
    scaler = StandardScaler().fit(X)
    np.testing.assert_allclose(Z, scaler.transform(X))
    np.testing.assert_allclose([mean, std], [scaler.mean_, scaler.scale_])
    np.testing.assert_array_equal(X_copy, X)


@pytest.mark.parametrize("value", [1, 0.1])
def test_a_constant_column_is_rejected_even_if_its_std_rounds_above_zero(value):
    with pytest.raises(ValueError, match="Column 1 of X never changes"):
        standardize(np.array([[1, value], [2, value], [4, value]]))


def test_conditioning_is_the_squared_ratio_of_singular_values():
    tables = X, StandardScaler().fit_transform(X)
    expected = [np.linalg.cond(np.insert(table, 0, 1, axis=1)) ** 2 for table in tables]
    assert conditioning(X) == pytest.approx(expected)


def test_a_repeated_column_has_a_huge_condition_number_never_a_negative_one():
    assert min(conditioning(X[:, [0, 0, 0]])) > 1e12


def test_a_scaled_model_is_the_raw_model_in_other_units():
    Z, mean, std = standardize(X)
    scaled, raw = LinearRegression().fit(Z, y), LinearRegression().fit(X, y)
    theta = np.append(scaled.intercept_, scaled.coef_)
    assert original_units(theta, mean, std) == pytest.approx([raw.intercept_, *raw.coef_])
    assert predict_new(X[:1], theta, mean, std) == pytest.approx(raw.predict(X[:1]))
