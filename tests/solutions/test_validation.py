import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import StandardScaler

from solutions.datasets import data_path
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.validation import bootstrap_interval, fold_errors, split_and_scale, split_data

X, y = load_data(data_path("parcels.csv"))


def test_a_split_partitions_the_rows_with_their_targets():
    X_train, X_test, train, test = split_data(X, np.arange(200), 0.25, seed=1)
    assert len(test) == 50
    assert sorted([*train, *test]) == list(range(200))
    np.testing.assert_array_equal(np.vstack([X_train, X_test]), X[[*train, *test]])


def test_the_seed_determines_the_split():
    first, repeated, other = (split_data(X, y, 0.25, seed)[3].tolist() for seed in (1, 1, 2))
    assert first == repeated != other


@pytest.mark.parametrize("fraction", [-0.2, 0, 0.001, 1, 25])
def test_a_split_with_an_empty_part_is_rejected(fraction):
    with pytest.raises(ValueError, match="one part empty"):
        split_data(X, y, fraction, 0)


def test_rows_without_targets_are_rejected():
    with pytest.raises(ValueError, match="200 rows, but y has 199"):
        split_data(X, y[1:], 0.25, 0)


@pytest.mark.parametrize("k", [2, 7])
def test_fold_errors_match_scikit_learn(k):
    scores = cross_val_score(LinearRegression(), X, y, cv=k, scoring="neg_root_mean_squared_error")
    assert fold_errors(add_bias(X), y, k) == pytest.approx(-scores)


@pytest.mark.parametrize("k", [1, 201])
def test_a_fold_count_out_of_range_is_rejected(k):
    with pytest.raises(ValueError, match="k must lie between"):
        fold_errors(add_bias(X), y, k)


def test_the_scale_comes_from_the_training_rows():
    expected = StandardScaler().fit(X[:150]).transform(X)
    np.testing.assert_allclose(np.vstack(split_and_scale(X, 150)), expected)


def test_the_bootstrap_is_close_to_the_classical_interval():
    A = add_bias(X)
    theta, squared_error_sums, _, _ = np.linalg.lstsq(A, y)
    standard_errors = np.sqrt(np.diag(np.linalg.inv(A.T @ A)) * squared_error_sums / (200 - 5))
    bounds = bootstrap_interval(A, y, np.random.default_rng(0).integers(200, size=(2000, 200)))
    z_scores = (np.array(bounds) - theta) / standard_errors
    assert z_scores.mean(axis=1) == pytest.approx([-1.96, 1.96], abs=0.15)
