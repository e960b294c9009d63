"""Exercise: engineer features for a table of flats, scored on a test set."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_result, use_formula
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Mistake
from autograder.exercises.samples import Array, prepend_ones
from autograder.reference import solutions

TRAINING_ROW_COUNT, TEST_ROW_COUNT = 240, 200
ERROR_TIERS = (60, 12, 5)
"""Upper limits on the mean absolute percentage error of the test set."""
PATTERN_THRESHOLDS = {"district": 0.17, "interaction": 0.05, "indicator": 0.05}
"""The standard deviation of the log errors above which a term counts as absent from the model."""


def _draw_case(seed: int) -> Case:
    m = TRAINING_ROW_COUNT
    X, y = solutions.simulate_rents(m + TEST_ROW_COUNT, seed)
    return Case(X_train=X[:m], y_train=y[:m], X_test=X[m:], _y_test=y[m:])


def _build_terms(X: Array) -> dict[str, Array]:
    """Return the columns of a sufficient model for the flats `X`, by the name of each term."""
    area, district, floor, lift, age = X.T
    return {
        "linear": prepend_ones(np.c_[district, floor, lift, np.nan_to_num(age, nan=25)]),
        "area": np.log(area),
        "district": district[:, None] == [1, 2],
        "interaction": floor * lift,
        "indicator": np.isnan(age),
    }


def _build_design(X: Array, omitted_term: str = "") -> Array:
    return np.column_stack([term for name, term in _build_terms(X).items() if name != omitted_term])


def _fit_and_predict(X: Array, y: Array, X_new: Array) -> Array:
    return np.asarray(X_new @ np.linalg.lstsq(X, y)[0])


def _omit_term(credit: float, term: str) -> Mistake:
    """Declare a mistake that fits the log rent without `term`."""

    def predict(X_train: Array, y_train: Array, X_test: Array) -> Array:
        train, test = (_build_design(X, term) for X in (X_train, X_test))
        return np.asarray(np.exp(_fit_and_predict(train, np.log(y_train), test)))

    return use_formula(credit, predict)


def _classify_errors(predictions: Array, percentage_error: float, case: Case) -> str:
    """Return a label for the main pattern in the errors of `predictions`, given their MAPE."""
    X, y = case["X_test"], case["_y_test"]
    if predictions.shape == case["y_train"].shape:
        return "one for each training row"
    if not np.isfinite(predictions.reshape(y.shape)).all():
        return "not finite"
    if np.ptp(predictions) > 0 and abs(np.median(predictions / np.log(y)) - 1) < 0.2:
        return "logarithms"
    errors, design = np.log(np.clip(predictions / y, 0.5, 2)), _build_design(X)
    explained = _fit_and_predict(design, errors, design)
    # Errors beyond the second tier would hide the two smaller patterns, or imitate them.
    for term in ["interaction", "indicator"] if percentage_error < ERROR_TIERS[1] else ["district"]:
        reduced = _build_design(X, term)
        if (
            np.std(explained - _fit_and_predict(reduced, errors, reduced))
            > PATTERN_THRESHOLDS[term]
        ):
            return term
    return "no pattern"


class PredictRent(Exercise):
    id = "predict_rent"
    title = "The project: predict rents"
    section = "15.7"
    kind = "experiment"
    level = 3
    points = 6
    seconds = 5
    statement = """
        Write `predict_rent(X_train, y_train, X_test)`, which returns a 1-D array with the
        predicted rent of each flat in `X_test`. There are 240 training flats. The five columns
        are area, district, floor, lift and age, as described above, with no column of ones. Only
        the age can be NaN. Each call simulates a new city, with its own coefficients.

        You earn 2 points for a mean absolute percentage error on the test set below 60%, 4 for
        below 12%, and 6 for below 5%. NumPy is enough, and you may call your earlier answers.
    """
    hints = (
        "Write one function that turns an array of flats into a design matrix, and apply it to "
        "both sets. Start with imputation and least squares, and then change one thing at a time.",
        "Ask of each column: is it a quantity or a category? Does it add to the rent or multiply "
        "it? Does its effect depend on another column? Does its absence tell you something?",
        "Each of this chapter's tools is needed once: dummy variables, logarithms, an interaction "
        "and a missing indicator.",
    )
    explanation = """
        The rent is a power of the area times a factor for everything else, so the model is linear
        after taking the logarithms of rent and area. The district is categorical. A high floor
        raises the rent with a lift and lowers it without one, which is an interaction. The age is
        missing for the oldest buildings, so the indicator carries information that the median
        would hide. The remaining error, under 3%, is noise.
    """
    example = _draw_case(0)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        yield _draw_case(int(rng.integers(2**32)))

    def measure(self, actual: Any, case: Case) -> Measurements:
        predictions, y_test = np.squeeze(actual), case["_y_test"]
        has_shape = predictions.shape == y_test.shape
        error = 100 * np.mean(abs(predictions / y_test - 1)) if has_shape else np.inf
        # In place of False, a label selects the mistake whose advice applies.
        return {
            f"the mean absolute percentage error is below {tier}%": bool(error < tier)
            or _classify_errors(predictions, error, case)
            for tier in ERROR_TIERS
        }

    @also_right
    def with_all_products(self, X_train: Array, y_train: Array, X_test: Array) -> object:
        def expand(X: Array) -> Array:
            features = [np.log(X[:, 0]), X[:, 2], X[:, 3], np.isnan(X[:, 4])]
            products = [a * b for a, b in itertools.combinations(features, 2)]
            one_hot = np.eye(4)[X[:, 1].astype(int)]
            return np.column_stack([one_hot, np.nan_to_num(X[:, 4]), *features, *products])

        return 10 ** _fit_and_predict(expand(X_train), np.log10(y_train), expand(X_test))

    @also_right
    def separately_by_lift(self, X_train: Array, y_train: Array, X_test: Array) -> object:
        train, test = (_build_design(X, "interaction") for X in (X_train, X_test))
        log_rents = [
            _fit_and_predict(train[rows], np.log(y_train[rows]), test)
            for rows in (X_train[:, 3] == 1, X_train[:, 3] == 0)
        ]
        return np.exp(np.where(X_test[:, 3], *log_rents))[:, None]

    district_pattern = _omit_term(1 / 3, "district")
    """Your predictions are too high in some districts and too low in others. Tip: This happens when
    the district is left out, or used as a number. Its codes have no order, so encode it as a
    categorical feature."""
    floor_pattern = _omit_term(2 / 3, "interaction")
    """Your errors rise with the floor for one value of `lift`, and fall with it for the other. The
    effect of the floor depends on the lift, which calls for an interaction."""
    missing_age_pattern = _omit_term(2 / 3, "indicator")
    """Your errors differ systematically between flats of unknown age and the others. The age is not
    missing at random, so the model needs to know which ages were missing."""
    wrong_scale = use_formula(
        1 / 3,
        lambda X_train, y_train, X_test: _fit_and_predict(
            _build_design(X_train), y_train, _build_design(X_test)
        ),
    )
    """Your errors show no strong pattern by district, but are still large. Tip: A common cause is
    the scale of the model: if the effects multiply, both the rent and the area need a log
    transform."""
    log_returned = map_result(0, lambda result: np.log(result))
    """Your predictions are about the size of the logarithms of the rents. Convert them back to
    rents."""
    not_finite_predictions = use_formula(0, lambda X_test: np.full(len(X_test), np.nan))
    """Some of your predictions are NaN or infinite. Tip: Check that missing ages are imputed in
    both sets, and that no logarithm is taken of a column that contains 0."""
    training_rows_predicted = use_formula(0, lambda y_train: y_train)
    """You return a number for each training flat. Fit on those, and predict for `X_test`."""
