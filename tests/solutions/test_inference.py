import re

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from solutions.datasets import data_path
from solutions.exact import least_squares
from solutions.inference import (
    gaussian_log_likelihood,
    line_from_correlation,
    prediction_interval,
    standard_errors,
)
from solutions.lines import add_bias

THREE_TRIPS = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([11.0, 15, 16])
# Wampler1 and Wampler2 are exact fits, whose certified standard errors are 0.
NIST = ["Filip", "Longley", "NoInt1", "NoInt2", "Norris", "Pontius"]
NIST += [f"Wampler{number}" for number in range(3, 6)]


@pytest.fixture(params=["engel", "longley", "stack_loss"])
def real_fit(request):
    """X with its column of ones, y, and the fit by statsmodels."""
    table = np.loadtxt(data_path(f"{request.param}.csv"), delimiter=",", skiprows=1)
    X, y = add_bias(table[:, :-1]), table[:, -1]
    return X, y, sm.OLS(y, X).fit()


def test_the_three_trips_match_the_numbers_worked_by_hand():
    X, y = THREE_TRIPS
    likelihoods = [np.exp(gaussian_log_likelihood(X, y, theta, 1)) for theta in ([9, 2.5], [8, 3])]
    assert likelihoods == pytest.approx([0.030, 0.023], abs=5e-4)
    assert standard_errors(X, y) == pytest.approx(np.sqrt([3.5, 0.75]))
    low, high = prediction_interval(X, y, np.array([[1, 2], [1, 5]]), 1)
    assert ((high - low) / 2) ** 2 / 1.5 - 1 == pytest.approx([1 / 3, 1 / 3 + 9 / 2])


def test_log_likelihood_matches_statsmodels(real_fit):
    X, y, fit = real_fit
    sigma = np.sqrt(fit.ssr / len(y))
    assert gaussian_log_likelihood(X, y, fit.params, sigma) == pytest.approx(fit.llf)


def test_log_likelihood_stays_finite_where_the_densities_underflow():
    X, y = THREE_TRIPS
    expected = stats.norm.logpdf(y, scale=0.1).sum()
    assert gaussian_log_likelihood(X, y, np.zeros(2), 0.1) == pytest.approx(expected)


def test_line_from_correlation_matches_polyfit(real_fit):
    X, y, _ = real_fit
    x = X[:, 1]
    line = line_from_correlation(x.mean(), x.std(), y.mean(), y.std(), np.corrcoef(x, y)[0, 1])
    assert line == pytest.approx(np.polyfit(x, y, 1)[::-1])


def test_standard_errors_match_statsmodels(real_fit):
    X, y, fit = real_fit
    assert standard_errors(X, y) == pytest.approx(fit.bse)


@pytest.mark.parametrize("name", NIST)
def test_standard_errors_match_the_certified_nist_values(reference_data, name):
    path = reference_data / "nist" / f"{name}.dat"
    rows = re.findall(r"^ +B(\d+) +\S+ +(\S+)", path.read_text(), re.MULTILINE)
    powers, certified = np.array(rows, float).T
    table = np.loadtxt(path, skiprows=60)
    X = add_bias(table[:, 1:]) if name == "Longley" else table[:, 1:] ** powers
    tolerance = 1e-6 if name == "Filip" else 1e-10
    np.testing.assert_allclose(standard_errors(X, table[:, 0]), certified, rtol=tolerance)


def test_prediction_interval_matches_statsmodels(real_fit):
    X, y, fit = real_fit
    X_new = add_bias(1.001 * X[:5, 1:])
    interval = prediction_interval(X, y, X_new, stats.t.ppf(0.95, fit.df_resid))
    expected = fit.get_prediction(X_new).conf_int(obs=True, alpha=0.1)
    np.testing.assert_allclose(np.transpose(interval), expected, rtol=1e-7)


def test_intervals_have_their_nominal_coverage_on_five_examples():
    rng, true_theta, t = np.random.default_rng(0), np.array([8, 3]), stats.t.ppf(0.9, 3)
    X, X_new = add_bias(np.arange(5.0)), np.array([[1.0, 8]])
    covered = []
    for noise in rng.normal(0, 3, (1000, 6)):
        y, y_new = X @ true_theta + noise[:5], X_new @ true_theta + noise[5]
        low, high = prediction_interval(X, y, X_new, t)
        covers_theta = abs(least_squares(X, y) - true_theta) <= t * standard_errors(X, y)
        covered.append([*covers_theta, *((low <= y_new) & (y_new <= high))])
    assert np.mean(covered, axis=0) == pytest.approx([0.8] * 3, abs=0.035)


def test_a_fit_without_degrees_of_freedom_is_rejected():
    X, y = (array[:2] for array in THREE_TRIPS)
    with pytest.raises(ValueError, match="more than 2 rows"):
        standard_errors(X, y)
    with pytest.raises(ValueError, match="more than 2 rows"):
        prediction_interval(X, y, X, 2)
