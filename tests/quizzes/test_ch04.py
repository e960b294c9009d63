import numpy as np
import pytest

from solutions.datasets import data_path
from solutions.descent import descend_until_flat, gradient, gradient_descent
from solutions.lines import add_bias
from solutions.loading import load_data

KM, Y = load_data(data_path("deliveries.csv"))
X = add_bias(KM)


def test_one_step(get_correct_option):
    X, y, theta = np.array([[1.0]]), np.array([-46.0]), np.array([4.0])
    assert gradient(X, y, theta) == [50]
    assert (
        float(get_correct_option("descent-one-step"))
        == gradient_descent(X, y, theta, 0.01, 1)[0][0]
    )


def test_flat_intercept(get_correct_option):
    X, y, theta = np.array([[1.0, 1], [1, 2], [1, 5]]), np.array([12.0, 16, 20]), np.array([8, 3])
    assert gradient(X, y, theta)[0] == 0
    claims = {
        "Its errors add up to zero.": np.sum(X @ theta - y) == 0,
        "Its cost is the lowest possible.": np.allclose(theta, np.linalg.lstsq(X, y)[0]),
        "Its intercept is equal to zero.": theta[0] == 0,
    }
    assert [text for text in claims if claims[text]] == [
        get_correct_option("descent-flat-intercept")
    ]


def test_metres(get_correct_option):
    _, costs = gradient_descent(add_bias(1000 * KM), Y, np.zeros(2), 0.01, 3)
    assert np.all(costs[1:] > 1000 * costs[:-1])
    assert "diverges" in get_correct_option("descent-metres")


def test_two_starts(get_correct_option):
    theta_a, theta_b = (
        descend_until_flat(X, Y, np.array(start), 0.03, 1e-6, 10_000)[0]
        for start in ([0.0, 0], [50.0, -20])
    )
    assert theta_a == pytest.approx(theta_b, abs=1e-4)
    assert "same line" in get_correct_option("descent-two-starts")


def test_summed_loss(get_correct_option):
    rows, y, start = X[:5], Y[:5], np.array([2.0, 2])
    summed_step_theta = start - 0.01 * rows.T @ (rows @ start - y)
    alpha = float(get_correct_option("descent-summed-loss"))
    assert gradient_descent(rows, y, start, alpha, 1)[0] == pytest.approx(summed_step_theta)
