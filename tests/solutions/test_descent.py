import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from solutions.costs import cost
from solutions.datasets import data_path
from solutions.descent import (
    descend_until_flat,
    gradient,
    gradient_descent,
    largest_safe_rate,
    line_step,
    numerical_gradient,
)
from solutions.lines import add_bias
from solutions.loading import load_data

FEATURES, Y = load_data(data_path("deliveries.csv"))
X = add_bias(FEATURES)
ZEROS = np.zeros(2)


def test_numerical_gradient_matches_calculus():
    approximation = numerical_gradient(lambda t: t[0] * np.sin(t[1]), np.array([2.0, 0.5]), 1e-5)
    assert approximation == pytest.approx([np.sin(0.5), 2 * np.cos(0.5)])


@given(m=st.integers(1, 20), n=st.integers(1, 5))
def test_gradient_matches_finite_differences(m, n):
    rng = np.random.default_rng([m, n])
    X, y, theta = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n)
    approximation = numerical_gradient(lambda t: cost(X, y, t), theta, 1e-4)
    assert gradient(X, y, theta) == pytest.approx(approximation, abs=1e-8)


@pytest.mark.parametrize("steps", [0, 1, 40])
def test_descent_follows_the_closed_form_and_does_not_mutate_theta(steps):
    initial_theta, optimum = np.array([1.0, -2.0]), np.linalg.lstsq(X, Y)[0]
    iteration_matrix = np.eye(2) - 0.01 * X.T @ X / len(Y)
    path = [
        optimum + np.linalg.matrix_power(iteration_matrix, k) @ (initial_theta - optimum)
        for k in range(steps + 1)
    ]
    theta, costs = gradient_descent(X, Y, initial_theta, 0.01, steps)
    assert theta == pytest.approx(path[-1])
    assert costs == pytest.approx([cost(X, Y, point) for point in path])
    assert list(initial_theta) == [1, -2]


def test_largest_safe_rate_is_just_under_two_over_the_largest_eigenvalue():
    stability_limit = 2 / np.linalg.eigvalsh(X.T @ X / len(Y)).max()
    assert (
        stability_limit - 0.001
        < largest_safe_rate(X, Y, ZEROS, np.arange(1, 50) / 1000, 100)
        < stability_limit
    )


def test_descend_until_flat_stops_once_the_gradient_norm_is_below_tolerance():
    theta, steps = descend_until_flat(X, Y, ZEROS, 0.03, 1e-4, 10_000)
    previous_theta, _ = gradient_descent(X, Y, ZEROS, 0.03, steps - 1)
    assert (
        np.linalg.norm(gradient(X, Y, theta))
        < 1e-4
        < np.linalg.norm(gradient(X, Y, previous_theta))
    )
    assert theta == pytest.approx(np.linalg.lstsq(X, Y)[0], abs=1e-3)
    assert descend_until_flat(X, Y, theta, 0.03, 1e-4, 10)[1] == 0


def test_descend_until_flat_stops_at_max_steps():
    theta, steps = descend_until_flat(X, Y, ZEROS, 0.04, 1e-4, 7)
    assert steps == 7
    assert theta == pytest.approx(gradient_descent(X, Y, ZEROS, 0.04, 7)[0])


def test_line_step_matches_the_step_worked_by_hand():
    x, y = np.array([[1.0, 2, 5], [12, 16, 20]])
    assert line_step(x, y, 8, 2, 0.03) == pytest.approx((8.08, 2.2))
