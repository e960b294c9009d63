import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from solutions.lines import add_bias


def test_regression_to_the_mean(get_correct_option):
    first, unrelated = np.array([[1, 1, -1, -1], [1, -1, 1, -1]])
    x, y = 60 + 10 * first, 60 + 10 * (0.5 * first + np.sqrt(0.75) * unrelated)
    assert [y.mean(), y.std(), np.corrcoef(x, y)[0, 1]] == pytest.approx([60, 10, 0.5])
    expected = np.polyval(np.polyfit(x, y, 1), 80)
    assert float(get_correct_option("statistics-regression-to-the-mean")) == pytest.approx(expected)


def test_halving_the_standard_error(get_correct_option):
    rng = np.random.default_rng(0)

    def compute_slope_std(m):
        return np.polyfit(np.linspace(0.5, 12, m), rng.normal(0, 3, (m, 2000)), 1)[0].std()

    trip_count = int(get_correct_option("statistics-halving-the-standard-error"))
    assert compute_slope_std(trip_count) / compute_slope_std(80) == pytest.approx(0.5, rel=0.06)


def test_meaning_of_coverage(get_correct_option):
    km = np.linspace(0.5, 12, 80)
    samples = 8 + 3 * km + np.random.default_rng(0).normal(0, 3, (10_000, 80))
    (slopes, _), covariances = np.polyfit(km, samples.T, 1, cov=True)
    margins = stats.t.ppf(0.975, 78) * np.sqrt(covariances[0, 0])
    assert np.mean(abs(slopes - 3) <= margins) == pytest.approx(0.95, abs=0.01)
    assert np.mean(abs(slopes - np.roll(slopes, 1)) <= margins) == pytest.approx(0.83, abs=0.015)
    assert "contain the true slope" in get_correct_option("statistics-meaning-of-coverage")


def test_leverage_and_the_target(get_correct_option):
    X = add_bias(np.array([1, 2, 6, 9]))
    before, after = (
        sm.OLS([11, 15, minutes, 34], X).fit().get_influence().hat_matrix_diag
        for minutes in (25, 250)
    )
    assert after == pytest.approx(before)
    assert get_correct_option("statistics-leverage-and-the-target") == "It stays the same."
