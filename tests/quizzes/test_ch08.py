import pickle
import sys

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

from solutions.scaling import predict_new, standardize

X = np.random.default_rng(0).normal(size=(20_000, 4))


def test_how_many_numbers(get_correct_option):
    model = LinearRegression().fit(X, X.sum(axis=1))
    assert get_correct_option("saving-how-many-numbers") == str(
        model.coef_.size + model.intercept_.size
    )


def test_what_pickle_holds(get_correct_option, monkeypatch):
    pickled = pickle.dumps(LinearRegression())
    monkeypatch.setitem(sys.modules, LinearRegression.__module__, None)
    with pytest.raises(ModuleNotFoundError):
        pickle.loads(pickled)
    assert "cannot be imported" in get_correct_option("saving-what-pickle-holds")


def test_scaler_refitted_on_new_rows(get_correct_option):
    batch = np.array([[1.0], [3]])
    minutes = predict_new(batch, np.array([20, 6]), *standardize(batch)[1:])
    assert get_correct_option("saving-own-scaler") == f"{minutes[1]:g} minutes"


def test_which_test(get_correct_option):
    def detects_refitted_scaler(rows):
        expected, actual = (
            predict_new(rows, np.ones(5), *standardize(scaler_rows)[1:])
            for scaler_rows in (X, rows)
        )
        return not np.allclose(expected, actual)

    (detecting_name,) = (
        name for name, rows in [("three", X[:3]), ("all", X)] if detects_refitted_scaler(rows)
    )
    assert get_correct_option("saving-which-test").startswith(f"Predict {detecting_name} ")
