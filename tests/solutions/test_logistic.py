import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics
from sklearn.linear_model import LogisticRegression

from solutions.lines import add_bias
from solutions.logistic import log_loss, logistic_descent, sigmoid


def test_sigmoid_matches_scipy():
    z = np.linspace(-700, 700, 1401)
    np.testing.assert_allclose(sigmoid(z), expit(z))


def test_log_loss_matches_scikit_learn_and_the_number_worked_by_hand():
    y, p = np.array([1, 0, 1]), np.array([0.9, 0.2, 0.1])
    assert log_loss(y, p) == pytest.approx(metrics.log_loss(y, p))
    assert log_loss(y, p) == pytest.approx(0.877, abs=5e-4)


def test_log_loss_of_certain_correct_predictions_is_zero():
    assert log_loss(np.array([0, 1]), np.array([0.0, 1.0])) == 0


def test_logistic_descent_converges_to_the_fit_of_scikit_learn():
    rng = np.random.default_rng(0)
    features, start = rng.normal(size=(100, 3)), np.zeros(4)
    y = rng.binomial(1, expit(features @ [1, -2, 0] + 0.5))
    model = LogisticRegression(alpha=0, tol=1e-10).fit(features, y)
    theta = logistic_descent(add_bias(features), y, start, 2, 500)
    assert theta == pytest.approx(np.append(model.intercept_, model.coef_), abs=1e-6)
    assert not start.any()
