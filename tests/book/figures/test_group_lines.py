"""The figure `group-lines` shows the fits of statsmodels, and keeps its points in the plot."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from book.figures.penguin_data import compute_penguin_data
from solutions.datasets import data_path

FORMULAS = ("y ~ x", "y ~ x + species", "y ~ x * species")


def fit_model(model, percent):
    """Return each species' [intercept, slope] and the RMSE, in grams, after `percent` centring."""
    table = pd.read_csv(data_path("penguins.csv")).dropna(subset="body_mass_g")
    for name, column in [("x", "bill_depth_mm"), ("y", "body_mass_g")]:
        offsets = table[column].mean() - table.groupby("species")[column].transform("mean")
        table[name] = table[column] + percent / 100 * offsets
    fit = ols(FORMULAS[model], table).fit()
    species = sorted(set(table["species"]))
    at_zero, at_one = (fit.predict(pd.DataFrame({"x": x, "species": species})) for x in (0, 1))
    return np.column_stack([at_zero, at_one - at_zero]), np.sqrt(fit.ssr / fit.nobs)


@pytest.mark.parametrize("percent", [0, 45, 100])
@pytest.mark.parametrize("model", range(3))
def test_fits_match_statsmodels(model, percent):
    data = compute_penguin_data()
    actual = data["fits"][data["percents"].index(percent)][model]
    lines, rmse = fit_model(model, percent)
    np.testing.assert_allclose(actual["lines"], lines / 1000, atol=1e-5)
    assert actual["rmse"] == pytest.approx(rmse / 1000, abs=1e-5)


def test_readouts_and_points_at_the_extremes_of_both_controls(new_context, site_url):
    page = new_context().new_page()
    page.goto(f"{site_url}15_real_data.html")
    figure = page.locator("#play-group-lines")
    figure.scroll_into_view_if_needed()
    figure.get_by_role("button", name="Start again").click()
    for model_key, model in [("Home", 0), ("End", 2)]:
        for centring_key, percent in [("Home", 0), ("End", 100)]:
            figure.locator("input[name=model]").press(model_key)
            figure.locator("input[name=centring]").press(centring_key)
            lines, rmse = fit_model(model, percent)
            expected = [fit_model(0, percent)[0][0, 1], *lines[:, 1], rmse]
            actual = [
                int(text.replace("−", "-")) for text in figure.locator("dd").all_inner_texts()
            ]
            assert actual == pytest.approx(expected, abs=0.51)
            assert figure.locator("svg").evaluate(
                """svg => [...svg.querySelectorAll("circle")].every(({ cx, cy }) =>
                    cx.baseVal.value > svg.scale("x").range[0]
                    && cx.baseVal.value < svg.scale("x").range[1]
                    && cy.baseVal.value < svg.scale("y").range[0]
                    && cy.baseVal.value > svg.scale("y").range[1])"""
            )
