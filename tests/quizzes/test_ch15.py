import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from solutions.datasets import data_path
from solutions.exact import least_squares
from solutions.groups import interaction_design
from solutions.lines import add_bias


def test_reference_level(get_correct_option):
    formula = "body_mass_g ~ bill_depth_mm + C(species, Treatment('Gentoo'))"
    coefficients = ols(formula, pd.read_csv(data_path("penguins.csv"))).fit().params
    expected = round(coefficients.filter(like="Adelie").item())
    assert int(get_correct_option("reference-level")) == expected


def test_omitted_variable(get_correct_option):
    sunscreen = np.array([1.0, 2, 3, 4])
    temperature = 0.5 * sunscreen + [1, -1, -1, 1]  # The added vector is orthogonal to sunscreen.
    slope = np.polyfit(sunscreen, 2 * sunscreen + 30 * temperature, 1)[0]
    assert int(get_correct_option("omitted-variable")) == pytest.approx(slope)


def test_interaction_slope(get_correct_option):
    predictions = interaction_design(np.array([0, 1]), np.ones((2, 1))) @ [10, 3, 4, -5]
    assert int(get_correct_option("interaction-slope")) == predictions[1] - predictions[0]


def test_log_coefficient(get_correct_option):
    assert get_correct_option("log-coefficient") == f"{round(np.expm1(0.7), 1):.0%}"


def test_imputed_constant(get_correct_option):
    x, y = np.random.default_rng(0).normal(5, 1, (2, 20))
    is_missing = np.arange(20) < 6
    designs = [add_bias(np.c_[np.where(is_missing, value, x), is_missing]) for value in (0, 5)]
    np.testing.assert_allclose(*(X @ least_squares(X, y) for X in designs))
    assert get_correct_option("imputed-constant") == "They all stay the same."
