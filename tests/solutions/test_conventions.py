import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, SGDRegressor
from sklearn.preprocessing import StandardScaler

from solutions.conventions import Standardizer, model_theta, sgd_epoch

X, y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([11.0, 15, 16])


@pytest.mark.parametrize("targets", [y, y[:, None]])
def test_model_theta_is_flat_whatever_the_shape_of_the_targets(targets):
    assert model_theta(LinearRegression().fit(X[:, 1:], targets)) == pytest.approx([9, 2.5])


def test_an_epoch_matches_sgd_regressor_and_the_chapters_table():
    model = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.1, shuffle=False)
    initial_theta = np.zeros(2)
    theta = sgd_epoch(X, y, initial_theta, 0.1)
    assert theta == pytest.approx(model_theta(model.partial_fit(X[:, 1:], y)))
    assert theta == pytest.approx([2.611, 4.463])
    assert not initial_theta.any()


def test_standardizer_matches_standard_scaler_on_new_rows():
    train, new = np.random.default_rng(0).normal(5, 3, (2, 6, 3))
    expected = StandardScaler().fit(train).transform(new)
    np.testing.assert_allclose(Standardizer().fit(train).transform(new), expected)
