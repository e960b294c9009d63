import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.dummy import DummyRegressor
from sklearn.metrics import root_mean_squared_error

from solutions.yardsticks import baseline_rmse, error_margin


def test_baseline_rmse_matches_dummy_regressor():
    rng = np.random.default_rng(0)
    y_train, y_test = rng.normal(size=9), rng.normal(2, size=4)
    predictions = DummyRegressor().fit(y_train, y_train).predict(y_test)
    assert baseline_rmse(y_train, y_test) == pytest.approx(
        root_mean_squared_error(y_test, predictions)
    )


@given(st.lists(st.integers(-20, 20), min_size=1, max_size=30), st.integers(1, 100))
def test_the_margin_is_the_smallest_that_covers_the_percentage(errors, percent):
    absolute_errors = np.abs(errors)
    margin = error_margin(np.zeros(len(errors)), np.array(errors), percent)
    assert (
        100 * np.sum(absolute_errors < margin)
        < percent * len(errors)
        <= 100 * np.sum(absolute_errors <= margin)
    )


@pytest.mark.parametrize("percent", [0, 101])
def test_a_percent_out_of_range_is_rejected(percent):
    with pytest.raises(ValueError, match="percent"):
        error_margin(np.zeros(3), np.ones(3), percent)
