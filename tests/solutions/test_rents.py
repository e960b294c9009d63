import numpy as np
import pandas as pd
import pytest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from statsmodels.formula.api import ols

from autograder.evaluation.reference_key import ReferenceKey
from autograder.evaluation.verification import grade_function
from autograder.exercises.ch15_real_data.predict_rent import PredictRent
from solutions.rent_data import simulate_rents
from solutions.rents import predict_rent

FULL_FORMULA = "np.log(rent) ~ np.log(area) + C(district) + floor * lift + age + is_missing"
parametrize_seed_count = pytest.mark.parametrize(
    "seed_count", [1, pytest.param(50, marks=pytest.mark.slow)]
)


def build_table(X):
    table = pd.DataFrame(X, columns=["area", "district", "floor", "lift", "age"])
    return table.assign(is_missing=table["age"].isna()).fillna(25)


def build_predictor(formula):
    """Return an answer that fits `formula`, whose target is the log rent, with statsmodels."""

    def predict(X_train, y_train, X_test):
        fit = ols(formula, build_table(X_train).assign(rent=y_train)).fit()
        return np.exp(fit.predict(build_table(X_test)).to_numpy())

    return predict


def collect_outcomes(predict, seed_count):
    """Return the set of (score, *mistake ids) that `predict` gets on `seed_count` seeds."""
    keys = (ReferenceKey(PredictRent(), seed) for seed in range(seed_count))
    verdicts = (grade_function(key, predict) for key in keys)
    return {(verdict.score, *verdict.mistakes) for verdict in verdicts}


def test_the_solution_matches_statsmodels():
    X, y = simulate_rents(100, seed=0)
    arguments = X[:80], y[:80], X[80:]
    np.testing.assert_allclose(predict_rent(*arguments), build_predictor(FULL_FORMULA)(*arguments))


@parametrize_seed_count
@pytest.mark.parametrize("add_indicator", [False, True])
def test_a_one_line_model_with_imputation_earns_a_third(add_indicator, seed_count):
    def predict(X_train, y_train, X_test):
        model = make_pipeline(SimpleImputer(add_indicator=add_indicator), LinearRegression())
        return model.fit(X_train, y_train).predict(X_test)

    assert collect_outcomes(predict, seed_count) == {(2, "district-pattern")}


@parametrize_seed_count
@pytest.mark.parametrize(
    ("term", "replacement", "expected"),
    [
        ("C(district)", "district", (2, "district-pattern")),
        ("np.log(area)", "area", (2, "wrong-scale")),
        ("floor * lift", "floor + lift", (4, "floor-pattern")),
        (" + is_missing", "", (4, "missing-age-pattern")),
        (" + age", "", (6,)),
    ],
)
def test_each_omission_gets_its_own_score_and_advice(term, replacement, expected, seed_count):
    predict = build_predictor(FULL_FORMULA.replace(term, replacement))
    assert collect_outcomes(predict, seed_count) == {expected}
