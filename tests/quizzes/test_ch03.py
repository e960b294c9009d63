import numpy as np
import pytest

from solutions.costs import best_promises, cost, mean_absolute_error

X, Y = np.array([[1.0, 1], [1, 2], [1, 5]]), np.array([12.0, 16, 20])
THETA = np.array([8.0, 3])


def test_zero_mean_error(get_correct_option):
    predictions = np.array(get_correct_option("cost-zero-mean-error").split(","), dtype=float)
    assert np.mean(predictions - Y) == 0


def test_doubling(get_correct_option):
    y_doubled_errors = X @ THETA - 2 * (X @ THETA - Y)
    factor = cost(X, y_doubled_errors, THETA) / cost(X, Y, THETA)
    assert get_correct_option("cost-doubling") == f"It is multiplied by {factor:g}."


def test_duplicated_rows(get_correct_option):
    factor = cost(np.vstack([X, X]), np.tile(Y, 2), THETA) / cost(X, Y, THETA)
    options = {2: "It doubles.", 0.5: "It halves.", 1: "It stays the same."}
    assert get_correct_option("cost-rows-twice") == options[round(factor, 6)]


def test_larger_outlier(get_correct_option):
    mse_optimum, mae_optimum = best_promises(np.array([10, 18, 20, 22, 130]), np.arange(131))
    expected = f"MSE chooses {mse_optimum:g}, and MAE chooses {mae_optimum:g}."
    assert get_correct_option("cost-slower-puncture") == expected


def test_same_contour(get_correct_option):
    X, y = np.array([[1.0, 0], [1, 1]]), np.zeros(2)
    theta_a, theta_b = np.array([5.0, 0]), np.array([1.0, 6])
    assert cost(X, y, theta_a) == pytest.approx(cost(X, y, theta_b))
    claims = {
        "error on every trip": np.array_equal(X @ theta_a, X @ theta_b),
        "sum of squared errors": np.sum((X @ theta_a) ** 2) == np.sum((X @ theta_b) ** 2),
        "mean absolute error": mean_absolute_error(y, X @ theta_a)
        == mean_absolute_error(y, X @ theta_b),
    }
    true_options = [f"They have the same {name}." for name, holds in claims.items() if holds]
    assert true_options == [get_correct_option("cost-same-contour")]
