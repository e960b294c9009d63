"""Published figures for two worked examples: a 97-row file, and five points."""

import numpy as np
import pytest

from autograder.exercises.ch04_descent.gradient_descent import GradientDescent
from solutions.costs import cost
from solutions.descent import gradient, gradient_descent, largest_safe_rate, line_step
from solutions.exact import normal_equation
from solutions.lines import add_bias
from solutions.loading import load_data

ZEROS = np.zeros(2)
TRAIN_X, TRAIN_Y = np.array([[0.5, 0.6, 0.8, 1.1, 1.4], [5.0, 5.5, 6.0, 6.8, 7.0]])
TEST_X, TEST_Y = np.array([[0.45, 0.55, 1.0, 1.3, 1.5], [4.8, 5.3, 6.4, 6.9, 7.3]])


@pytest.fixture(scope="module")
def rows(reference_data):
    features, y = load_data(reference_data / "ex1data1.txt")
    return add_bias(features), y


def test_the_cost_at_zero_matches_the_published_value(rows):
    assert cost(*rows, ZEROS) == pytest.approx(32.072733877455676, rel=1e-14)


def test_descent_for_1500_steps_matches_the_published_values(rows):
    theta, costs = gradient_descent(*rows, ZEROS, 0.01, 1500)
    assert theta == pytest.approx([-3.630291, 1.166362], abs=5e-7)
    assert costs[-1] == pytest.approx(4.483388, abs=5e-7)


def test_descent_converges_to_the_published_optimum(rows):
    optimum = pytest.approx([-3.895781, 1.193034], abs=5e-7)
    assert normal_equation(*rows) == optimum
    assert gradient_descent(*rows, ZEROS, 0.02, 5000)[0] == optimum


@pytest.mark.parametrize(
    ("mistake", "published"),
    [
        (GradientDescent.updated_in_turn, [-3.6361, 1.1670]),
        (GradientDescent.one_step_short, [-3.6298, 1.1663]),
    ],
    ids=["in turn", "one step short"],
)
def test_small_mistakes_match_published_values_and_exceed_the_tolerance(rows, mistake, published):
    exercise = GradientDescent()
    mistaken_theta, _ = mistake.implementation(exercise, *rows, ZEROS, 0.01, 1500)
    reference_theta, _ = gradient_descent(*rows, ZEROS, 0.01, 1500)
    assert mistaken_theta == pytest.approx(published, abs=5e-5)
    assert mistaken_theta != pytest.approx(reference_theta, rel=exercise.tolerance)


def test_the_largest_stable_rate_matches_the_eigenvalue_bound(rows):
    X, y = rows
    assert 2 / np.linalg.eigvalsh(X.T @ X / len(y)).max() == pytest.approx(0.024324, abs=5e-7)
    assert largest_safe_rate(X, y, ZEROS, np.arange(24310, 24340) / 1e6, 200) == pytest.approx(
        0.024324, abs=1.1e-6
    )


@pytest.mark.parametrize("theta", [(0, 0), (-3.63, 1.17), (5, -2)])
def test_gradient_matches_finite_differences(rows, theta):
    approximation = [
        (cost(*rows, theta + offset) - cost(*rows, theta - offset)) / 2e-4
        for offset in 1e-4 * np.eye(2)
    ]
    assert gradient(*rows, np.array(theta)) == pytest.approx(approximation, abs=1e-7)


def test_vectorized_descent_matches_the_five_point_example():
    # A rate of 0.01 on the summed loss is 0.05 on the mean of five rows.
    theta, _ = gradient_descent(add_bias(TRAIN_X), TRAIN_Y, np.array([2.0, 2.0]), 0.05, 1000)
    assert theta == pytest.approx([4.064123, 2.265093], abs=5e-7)
    assert 5 * cost(add_bias(TEST_X), TEST_Y, theta) == pytest.approx(0.061713, abs=5e-7)
    assert 5 * cost(add_bias(TEST_X), TEST_Y, theta[::-1]) == pytest.approx(1.3449, abs=5e-5)


def test_scalar_descent_matches_the_five_point_example():
    line = (2.0, 2.0)
    for _ in range(1000):
        line = line_step(TRAIN_X, TRAIN_Y, *line, 0.05)
    assert line == pytest.approx((4.064123, 2.265093), abs=5e-7)
