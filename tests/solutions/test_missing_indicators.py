import numpy as np
import pytest
from sklearn.impute import SimpleImputer

from solutions.missing_indicators import impute_with_indicators


@pytest.mark.parametrize("incomplete_columns", [[], [1], [0, 2]])
def test_both_results_match_scikit_learn(incomplete_columns):
    X_train, X_test = np.random.default_rng(0).normal(size=(2, 8, 3))
    X_train[incomplete_columns, incomplete_columns] = np.nan
    X_test[[4, 5], [1, 2]] = np.nan
    imputer = SimpleImputer(strategy="median", add_indicator=True).fit(X_train)
    for actual, X in zip(impute_with_indicators(X_train, X_test), (X_train, X_test), strict=True):
        np.testing.assert_allclose(actual, imputer.transform(X))
