import numpy as np
import pytest
from sklearn import metrics

from solutions.lines import add_bias


def test_rare_large_errors(get_correct_option):
    errors = {"A": [3, 3, 3, 3], "B": [0, 0, 0, 8]}
    mae, rmse = (
        min(errors, key=lambda model: metric(np.zeros(4), errors[model]))
        for metric in (metrics.mean_absolute_error, metrics.root_mean_squared_error)
    )
    expected = f"{mae} by the MAE, and {rmse} by the RMSE"
    assert get_correct_option("measuring-rare-large-misses") == expected


def test_negative_r2(get_correct_option):
    score = metrics.r2_score([10, 20, 30], [30, 20, 10])
    assert float(get_correct_option("measuring-negative-r2")) == score


def test_one_more_column(get_correct_option):
    rng = np.random.default_rng(0)
    changes = []
    for _ in range(50):
        X, y = add_bias(rng.normal(size=(40, 2))), rng.normal(size=40)
        squared_errors = [
            (X[:, :n] @ np.linalg.lstsq(X[:30, :n], y[:30])[0] - y) ** 2 for n in (2, 3)
        ]
        change = squared_errors[1] - squared_errors[0]
        changes.append([change[:30].sum(), change[30:].sum()])
    train, test = np.transpose(changes)
    assert train.max() <= 0
    assert test.min() < 0 < test.max()
    assert get_correct_option("measuring-one-more-column") == "The training RMSE does not rise."


def test_more_rows(get_correct_option):
    rng = np.random.default_rng(0)

    def compute_slope_std(m):
        km = np.linspace(0.5, 12, m)
        return np.polyfit(km, 8 + 3 * km[:, None] + rng.normal(0, 3, (m, 300)), 1)[0].std()

    assert compute_slope_std(8000) / compute_slope_std(80) == pytest.approx(0.1, rel=0.2)
    assert "slope's interval" in get_correct_option("measuring-more-rows")
