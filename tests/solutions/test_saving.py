import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from solutions.datasets import data_path
from solutions.loading import load_data
from solutions.saving import load_model, match_columns, pickle_copy, rounding_error, save_model
from solutions.scaling import predict_new

VALID_FIELDS = {
    "format": 1,
    "names": ["距离", "g"],
    "theta": [1, 2, 3],
    "mean": [4, 5],
    "std": [6, 7],
}


def test_a_saved_model_predicts_as_the_pipeline_did(tmp_path):
    X, y = load_data(data_path("parcels.csv"))
    pipeline = make_pipeline(StandardScaler(), LinearRegression()).fit(X, y)
    scaler, model = pipeline
    path = tmp_path / "model.json"
    save_model(
        path, list("abcd"), np.r_[model.intercept_, model.coef_], scaler.mean_, scaler.scale_
    )

    names, *parameters = load_model(path)
    rows = match_columns(X[:3, [2, 0, 3, 1]], list("cadb"), names)

    np.testing.assert_allclose(predict_new(rows, *parameters), pipeline.predict(X[:3]))


@given(st.text(), st.floats(allow_nan=False, allow_infinity=False))
def test_names_and_floats_round_trip_exactly(tmp_path_factory, name, value):
    path = tmp_path_factory.mktemp("saved") / "model.json"
    save_model(path, [name], np.array([value, 1]), np.array([-value]), np.array([1 / 3]))
    names, *arrays = load_model(path)
    assert [names, *map(list, arrays)] == [[name], [value, 1], [-value], [1 / 3]]


def test_saving_nan_does_not_overwrite_an_existing_file(tmp_path):
    path = tmp_path / "model.json"
    path.write_text("the last good model")
    with pytest.raises(ValueError, match="not JSON compliant"):
        save_model(path, ["km"], np.array([np.nan, 1]), np.ones(1), np.ones(1))
    assert path.read_text() == "the last good model"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_load_model_accepts_other_encodings_and_line_endings(tmp_path, encoding):
    path = tmp_path / "model.json"
    path.write_text(
        json.dumps(VALID_FIELDS, ensure_ascii=False, indent=2), encoding, newline="\r\n"
    )
    names, theta, _, _ = load_model(path)
    assert (names, list(theta)) == (VALID_FIELDS["names"], VALID_FIELDS["theta"])


@pytest.mark.parametrize(
    ("fields", "expected_message"),
    [
        ([1, 2], "format 1"),
        (VALID_FIELDS | {"format": 2}, "format 1"),
        (VALID_FIELDS | {"names": "ab"}, "names"),
        (VALID_FIELDS | {"theta": [1, 2]}, "theta must be a list of 3"),
        (VALID_FIELDS | {"mean": [4]}, "mean must be a list of 2"),
        (VALID_FIELDS | {"mean": [4, None]}, "mean must be"),
        (VALID_FIELDS | {"std": [[6, 7]]}, "std must be"),
        (VALID_FIELDS | {"std": [6, 0]}, "above zero"),
        ({"format": 1, "names": ["km"]}, "theta must be"),
    ],
)
def test_an_invalid_model_file_is_rejected_with_the_cause(tmp_path, fields, expected_message):
    path = tmp_path / "model.json"
    path.write_text(json.dumps(fields))
    with pytest.raises(ValueError, match=expected_message):
        load_model(path)


def test_pickle_copy_is_equal_but_separate(tmp_path):
    model = {"theta": [8, 3]}
    copy = pickle_copy(model, tmp_path / "model.pkl")
    assert copy == model
    assert copy is not model


def test_a_missing_column_is_named():
    with pytest.raises(ValueError, match="'floors'"):
        match_columns(np.ones((1, 2)), ["km", "grams"], ["km", "floors"])


def test_rounding_error_is_that_of_the_worst_row():
    X = np.array([[1, 1000], [1, 3000]])
    assert rounding_error(X, np.array([4, 0.004]), 2) == pytest.approx(12)
