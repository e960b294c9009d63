import numpy as np
import pytest
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder

from solutions.preparing import dummy_columns, fill_missing


@pytest.mark.filterwarnings("ignore:Found unknown categories")
def test_dummy_columns_match_scikit_learn_even_for_an_unknown_category():
    categories, labels = ["rain", "dry", "snow"], ["snow", "hail", "rain", "dry", "snow"]
    encoder = OneHotEncoder(categories=[categories], drop="first", handle_unknown="ignore")
    expected = encoder.fit(np.c_[categories].astype(object)).transform(np.c_[labels]).toarray()
    np.testing.assert_array_equal(dummy_columns(labels, categories), expected, strict=True)


def test_fill_missing_matches_simple_imputer_and_does_not_mutate_its_inputs():
    rng = np.random.default_rng(0)
    X = np.where(rng.random((20, 3)) < 0.3, np.nan, rng.normal(size=(20, 3)))
    imputer = SimpleImputer(strategy="median").fit(X[:14])
    assert np.vstack(fill_missing(X[:14], X[14:])) == pytest.approx(imputer.transform(X))
    assert np.isnan(X[:14]).any()
    assert np.isnan(X[14:]).any()
