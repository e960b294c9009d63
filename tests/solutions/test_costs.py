import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from solutions.costs import (
    best_promises,
    cost,
    many_costs,
    mean_absolute_error,
    mean_squared_error,
)


@given(m=st.integers(1, 20), n=st.integers(1, 5))
def test_scores_agree_with_scikit_learn(m, n):
    rng = np.random.default_rng([m, n])
    X, y, theta = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=n)
    h = X @ theta
    mse = metrics.mean_squared_error(y, h)
    assert mean_absolute_error(y, h) == pytest.approx(metrics.mean_absolute_error(y, h))
    assert cost(X, y, theta) == pytest.approx(mse / 2)
    assert mean_squared_error(y, h) == pytest.approx(mse)
    assert mean_squared_error(y, h[:, None]) == pytest.approx(mse)


@given(m=st.integers(1, 4), n=st.integers(1, 4), k=st.integers(1, 4))
def test_many_costs_scores_each_row_even_when_the_sizes_coincide(m, n, k):
    rng = np.random.default_rng([m, n, k])
    X, y, thetas = rng.normal(size=(m, n)), rng.normal(size=m), rng.normal(size=(k, n))
    assert many_costs(X, y, thetas) == pytest.approx([cost(X, y, theta) for theta in thetas])


@given(st.lists(st.integers(0, 99), min_size=5, max_size=5))
def test_the_mean_minimizes_mse_and_the_median_minimizes_mae(times):
    best_predictions = best_promises(np.array(times), np.arange(500) / 5)
    assert best_predictions == pytest.approx((np.mean(times), np.median(times)))
