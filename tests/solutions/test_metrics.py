import numpy as np
import pytest
from sklearn import metrics

from solutions.metrics import median_absolute_error, r2_score, root_mean_squared_error


@pytest.mark.parametrize("metric", [root_mean_squared_error, median_absolute_error, r2_score])
@pytest.mark.parametrize("shapes", [(7, 7), (8, (8, 1)), ((8, 1), 8), ((8, 1), (8, 1))])
def test_matches_scikit_learn_on_vectors_and_columns(metric, shapes):
    rng = np.random.default_rng(0)
    y_true, y_pred = (rng.normal(size=shape) for shape in shapes)
    expected = getattr(metrics, metric.__name__)(y_true, y_pred)
    assert metric(y_true, y_pred) == pytest.approx(expected)


def test_r2_rejects_constant_targets():
    with pytest.raises(ValueError, match="every target is the same"):
        r2_score(np.full(3, 0.1), np.arange(3.0))
