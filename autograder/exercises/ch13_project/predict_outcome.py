"""Exercise: choose a model that suits both a large and a small study, scored on a test set."""

from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, use_formula
from autograder.core.exercise import Measurements
from autograder.exercises.samples import Array, prepend_ones

TRAINING_ROW_COUNT = 330
IMPROVEMENT_TIERS = (10, 20, 30)
"""By how many per cent the test RMSE must lie below the baseline's."""
MARKER_COUNT = 96
SMALL_STUDY_ROW_COUNTS = (100, 300)
"""The sizes of the small study's training set and test set."""


@cache
def _load_diabetes() -> tuple[Array, Array]:
    from sklearn.datasets import load_diabetes

    X, progression = load_diabetes(return_X_y=True, scaled=False)
    return X, progression


def _draw_large_study(
    rng: np.random.Generator, X: Array, published_y: Array, tiers: tuple[int, ...]
) -> Case:
    """Split the rows of `X`, with a new target that is uncorrelated with `published_y`."""
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    magnitudes = np.tile(0.5 ** np.arange(X.shape[1]), (8, 1))
    weights = rng.choice([-1, 1], magnitudes.shape) * rng.permuted(magnitudes, axis=1)
    # Project out of each weight vector the component that correlates with `published_y`.
    covariances = Z.T @ published_y
    weights -= np.outer(weights @ covariances, covariances) / (covariances @ covariances)
    # Keep the largest variance: sound models miss a signal that lies between collinear features.
    signal = max(weights @ Z.T, key=np.std)
    y = (300 + 70 * signal / signal.std() + rng.normal(0, 15, len(X))).round()
    train, test = np.split(rng.permutation(len(X)), [TRAINING_ROW_COUNT])
    return Case(X_train=X[train], y_train=y[train], X_test=X[test], _y_test=y[test], _tiers=tiers)


def _draw_factors(rng: np.random.Generator, m: int) -> Array:
    """Return `m` rows of three standardised and exactly uncorrelated columns."""
    return np.asarray(np.sqrt(m) * np.linalg.qr(prepend_ones(rng.normal(size=(m, 3))))[0][:, 1:])


def _compute_leave_one_out_rmse(X: Array, y: Array) -> float:
    """Return the leave-one-out RMSE of ordinary least squares, for `X` without ones."""
    Q = np.linalg.qr(prepend_ones(X))[0]
    residuals = (y - Q @ (Q.T @ y)) / (1 - np.sum(Q**2, axis=1))
    return float(np.sqrt(np.mean(residuals**2)))


def _draw_small_study(rng: np.random.Generator) -> Case:
    """Return a case whose features are noisy copies of the two factors that set the target."""
    m = SMALL_STUDY_ROW_COUNTS[0]
    while True:
        factors = np.vstack([_draw_factors(rng, count) for count in SMALL_STUDY_ROW_COUNTS])
        X = factors[:, np.arange(MARKER_COUNT) % 2] * rng.choice([-1, 1], MARKER_COUNT)
        X = (rng.normal(X + 8) * 10 ** rng.uniform(0, 1.5, MARKER_COUNT)).round(1)
        y = (300 + factors @ [*rng.choice([-45, 45], 2), 34]).round()  # The third is the noise.
        # Reject the rare training set on which cross-validation would favour least squares.
        if _compute_leave_one_out_rmse(X[:m], y[:m]) > 2 * y.std():
            return Case(
                X_train=X[:m],
                y_train=y[:m],
                X_test=X[m:],
                _y_test=y[m:],
                _tiers=IMPROVEMENT_TIERS[1:],
            )


def _fit_ridge(X: Array, y: Array, X_new: Array, penalty: float) -> Array:
    """Return the predictions for `X_new` of ridge regression on the standardised `X`."""
    mean, std = X.mean(axis=0), X.std(axis=0)
    Z = (X - mean) / std
    weights = np.linalg.solve(Z.T @ Z + penalty * np.eye(len(mean)), Z.T @ y)
    return np.asarray(y.mean() + (X_new - mean) / std @ weights)


def _draw_example() -> Case:
    """Return a large study of made-up patients, without importing scikit-learn."""
    rng = np.random.default_rng(0)
    X, y = rng.uniform(20, 100, (442, 10)).round(), rng.normal(size=442)
    # With every tier, a strong penalty would fail all cases of width 10: a false `typed-in-count`.
    return _draw_large_study(rng, X, y, IMPROVEMENT_TIERS[:1])


def _classify_failure(predictions: Array, case: Case) -> str:
    """Return a label for what is wrong with `predictions` that reach no tier."""
    y_train, y_test = case["y_train"], case["_y_test"]
    if predictions.shape == y_train.shape:
        return "one for each training row"
    if predictions.dtype == object and predictions.item() is not None:
        return "not numbers"
    if not (abs(predictions) < 1e8).all():
        return "not finite, or enormous"
    if predictions.shape == y_test.shape and np.ptp(predictions) < 1e-6:
        return "all the same"
    correlation = np.corrcoef(predictions, y_test)[0, 1]
    if correlation > 0.7:
        return "on the wrong scale"
    return "unrelated" if correlation < 0.55 else "unclear"


class PredictOutcome(Exercise):
    id = "predict_outcome"
    title = "The project: predict for new patients"
    section = "13.7"
    kind = "experiment"
    level = 3
    points = 6
    needs = ("sklearn.linear_model", "sklearn.pipeline", "sklearn.preprocessing")
    seconds = 20
    statement = """
        Write `predict_outcome(X_train, y_train, X_test)`. Fit any model, with any library, and
        return a 1-D array with one prediction for each row of `X_test`. The NumPy arrays are
        unscaled and have no column of ones. The same code must handle two studies:

        - a **large study**, with 330 training patients and 10 features;
        - a **small study**, with 100 training patients and 96 noisy, correlated blood tests.

        The targets are simulated afresh for each call, and are roughly linear in the features.
        The baseline predicts the mean of `y_train`. You earn 2 points for a test RMSE 10% below
        the baseline's in the large study, 4 for 20% below in both studies, and 6 for 30% below
        in both.
    """
    hints = (
        "Start with ordinary least squares. In the small study it has 97 parameters for 100 "
        "examples. How will its training error compare with its validation error?",
        "The small study needs regularisation, and the two studies need different strengths. Let "
        "cross-validation choose inside your function, from values that span several powers of 10.",
        "A penalty depends on the units of the features, so standardise them first. A pipeline "
        "applies the training set's scaling to the test set.",
    )
    explanation = """
        In the large study, 330 examples determine 11 parameters well, and a penalty changes
        little. In the small study, least squares fits the noise and loses to the baseline. Ridge
        spreads the weight over the correlated features, so their noise averages out.
        Cross-validation finds a suitable strength for each study. The lasso and early stopping
        can reach every tier too.
    """
    example = _draw_example()

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        yield _draw_large_study(rng, *_load_diabetes(), IMPROVEMENT_TIERS)
        yield _draw_small_study(rng)

    def measure(self, actual: Any, case: Case) -> Measurements:
        predictions, y_test = np.squeeze(actual), case["_y_test"]
        has_shape = predictions.shape == y_test.shape
        error = np.linalg.norm(predictions - y_test) if has_shape else np.inf
        improvement = 100 * (1 - error / np.linalg.norm(case["y_train"].mean() - y_test))
        failure = ""
        if IMPROVEMENT_TIERS[0] in case["_tiers"] and not improvement >= IMPROVEMENT_TIERS[0]:
            # In place of False, a label distinguishes one total failure from another.
            failure = _classify_failure(predictions, case)
        return {
            f"the RMSE is {tier}% below the baseline's": failure or bool(improvement >= tier)
            for tier in case["_tiers"]
        }

    @also_right
    def with_validation_set(self, X_train: Array, y_train: Array, X_test: Array) -> object:
        def compute_validation_error(penalty: float) -> float:
            predictions = _fit_ridge(X_train[30:], y_train[30:], X_train[:30], penalty)
            return float(np.linalg.norm(predictions - y_train[:30]))

        penalty = min((20, 50, 100, 200), key=compute_validation_error)
        return _fit_ridge(X_train, y_train, X_test, penalty)[:, None]

    @also_right
    def with_principal_components(self, X_train: Array, y_train: Array, X_test: Array) -> object:
        mean, std = X_train.mean(axis=0), X_train.std(axis=0)
        Z = (X_train - mean) / std
        components = np.linalg.svd(Z, full_matrices=False)[2][:10].T
        weights = components @ np.linalg.lstsq(Z @ components, y_train)[0]
        return y_train.mean() + (X_test - mean) / std @ weights

    @also_right
    def with_early_stopping(self, X_train: Array, y_train: Array, X_test: Array) -> object:
        mean, std = X_train.mean(axis=0), X_train.std(axis=0)
        Z, w = (X_train - mean) / std, np.zeros(len(mean))
        for _ in range(100):
            w -= 0.01 * Z.T @ (Z @ w - y_train) / len(Z)
        return list(y_train.mean() + (X_test - mean) / std @ w)

    overfits_small_study = use_formula(
        1 / 3, lambda X_train, y_train, X_test: _fit_ridge(X_train, y_train, X_test, 0)
    )
    """Your model predicts well in the large study, but not in the small one, which has nearly as
    many features as examples. Tip: The usual cause is overfitting, with no penalty or too weak a
    one. Try ridge or the lasso on standardised features, and choose the regularisation strength by
    cross-validation over a wide range."""
    one_prediction_for_all = use_formula(
        0, lambda y_train, X_test: np.full(len(X_test), y_train.mean())
    )
    """You predict the same number for every patient, as the baseline does. Tip: Use the features.
    If you have a penalty, check that it does not shrink every coefficient to zero."""
    training_rows_predicted = use_formula(0, lambda y_train: y_train)
    """You return a number for each training example. Fit on those, and predict for `X_test`."""
    model_returned = use_formula(0, lambda: object())
    """You return an object, such as the model. Return its predictions for `X_test`."""
    wrong_scale = map_arguments(0, y_train=lambda y_train: y_train - y_train.mean())
    """Your predictions are correlated with the targets, but their mean or their scale is wrong.
    Tip: Common causes are a missing intercept, a test set scaled differently from the training set,
    a centring or scaling of y that is not undone, too strong a penalty, and gradient descent that
    has not converged."""
    diverged = use_formula(0, lambda X_test: np.full(len(X_test), np.nan))
    """Your predictions are enormous, infinite or NaN. Tip: If you use gradient descent, it has
    probably diverged: standardise the features, or lower the learning rate."""
    outcome_not_learnt = use_formula(0, lambda y_train, X_test: np.resize(y_train, len(X_test)))
    """Your predictions are at most weakly correlated with the test targets. Tip: Check that the
    model is fitted to this call's `y_train`, that the rows stay in order, and that both sets are
    preprocessed in the same way."""
