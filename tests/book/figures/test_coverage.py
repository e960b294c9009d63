"""The figure `interval-coverage` shows the confidence intervals of statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm

from book.figures.coverage_data import compute_coverage_data
from solutions.lines import add_bias


def test_the_intervals_match_statsmodels_and_stay_inside_the_axes(new_context, site_url):
    data, page = compute_coverage_data(), new_context().new_page()
    page.goto(f"{site_url}14_statistics.html")
    figure = page.locator("#play-interval-coverage")
    figure.scroll_into_view_if_needed()
    figure.get_by_role("button", name="Draw 100 samples").click()
    # The widest intervals, and then the narrowest.
    for size_key, level_key, design_index, alpha in [
        ("Home", "End", 0, 0.01),
        ("End", "Home", -1, 0.2),
    ]:
        figure.locator("[name=sizeIndex]").press(size_key)
        figure.locator("[name=levelIndex]").press(level_key)
        km = np.array(data["designs"][design_index]["km"])
        samples = 8 + 3 * km + np.array(data["noise"])[:, : len(km)]
        fits = [sm.OLS(y, add_bias(km)).fit() for y in samples]
        low, high = np.transpose([fit.conf_int(alpha)[1] for fit in fits])
        covering_count = np.sum((low <= 3) & (high >= 3))

        count_text, width_text, slope_text = figure.locator("dd").all_inner_texts()
        assert count_text == f"{covering_count} / 100"
        assert covering_count == pytest.approx(100 * (1 - alpha), abs=5)
        expected = [np.mean(high - low), fits[-1].params[1]]
        assert [float(width_text), float(slope_text)] == pytest.approx(expected, abs=0.0051)
        bottom, top = figure.locator("svg").last.evaluate("svg => svg.scale('y').domain")
        assert bottom < low.min() < high.max() < top
