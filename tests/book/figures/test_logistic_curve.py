"""The figure `logistic-curve` shows the fit and the metrics of scikit-learn."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from solutions.datasets import data_path


def test_the_readouts_match_scikit_learn_and_stay_finite_at_the_extremes(new_context, site_url):
    penguins = pd.read_csv(data_path("penguins.csv")).dropna()
    lengths, y = penguins["flipper_length_mm"].to_numpy(), penguins["species"] == "Gentoo"
    page = new_context().new_page()
    page.goto(f"{site_url}16_beyond.html")
    figure = page.locator("#play-logistic-curve")
    figure.scroll_into_view_if_needed()

    def assert_view(logits, note):
        loss_text, accuracy_text = figure.locator("dd").all_inner_texts()
        expected_loss = np.logaddexp(0, np.where(y, -logits, logits)).mean()
        assert float(loss_text) == pytest.approx(expected_loss, abs=0.00051)
        assert accuracy_text == f"{np.mean((logits >= 0) == y):.1%}"
        assert figure.locator(".current").get_attribute("data-note") == note

    centered = lengths[:, np.newaxis] - 200
    model = LogisticRegression(alpha=0, tol=1e-10).fit(centered, y)
    boundary = 200 - model.intercept_.item() / model.coef_.item()
    figure.get_by_role("button", name="Lowest log loss").click()
    assert_view(model.decision_function(centered), "optimal")
    figure.locator("[name=weight]").press("Home")
    assert_view(0.05 * (lengths - boundary), "underconfident")
    figure.locator("[name=weight]").press("End")
    assert_view(3 * (lengths - boundary), "overconfident")
    figure.locator("[name=boundary]").press("End")
    assert_view(3 * (lengths - 220), "misplaced")
