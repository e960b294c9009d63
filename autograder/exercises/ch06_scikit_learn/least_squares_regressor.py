"""Exercise: write a scikit-learn estimator for least squares."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.exercise import Answer
from autograder.core.mistakes import Function, map_arguments
from autograder.exercises.ch06_scikit_learn.shared import override_methods, set_attributes
from autograder.exercises.samples import Array, generate_datasets


def _fit_with_intercept(model: Any, fit: Function, X: Array, y: Array) -> Any:
    fit_intercept = model.fit_intercept
    result = fit(set_attributes(model, fit_intercept=True), X, y)
    model.fit_intercept = fit_intercept
    return result


def _fit_then_drop_intercept(model: Any, fit: Function, X: Array, y: Array) -> Any:
    result = _fit_with_intercept(model, fit, X, y)
    model.intercept_ = model.intercept_ * model.fit_intercept
    return result


class OwnEstimator(Exercise):
    id = "LeastSquaresRegressor"
    title = "Write a regressor"
    section = "6.5"
    y_mean = 3
    points = 4
    statement = """
        Write the estimator `LeastSquaresRegressor`, which computes the closed-form solution with
        your `least_squares` or with NumPy. It inherits from `RegressorMixin` and `BaseEstimator`.

        - `__init__` stores its one hyperparameter, `fit_intercept`, under that name.
        - `fit(X, y)` stores `coef_`, shape (n,), and `intercept_`, a number, and returns `self`.
          With `fit_intercept=False` it fits a model through the origin, and `intercept_` is 0.
        - `predict(X)` returns shape (m,). Before `fit`, it raises `NotFittedError`.

        `X` has shape (m, n) and no column of ones, and `y` has shape (m,). `validate_data` is good
        practice, but is not marked. `sklearn.linear_model` is off limits.
    """
    hints = (
        "Start from the chapter's `MeanRegressor`: only what is learnt, and its use, differ.",
        "With an intercept, add the ones, solve, and split theta. Without one, solve on X "
        "as it is.",
        "`check_is_fitted` looks for attributes that end in `_`, so create none in `__init__`.",
    )
    explanation = """
        `__init__` only stores the hyperparameter, because scikit-learn copies an estimator by
        reading its hyperparameters back and calling the constructor again. `validate_data` turns
        lists and data frames into arrays, rejects missing values, and notes the number of columns,
        so that `predict` can reject rows with another number. `score` is inherited.
    """
    example = Case(X=[[1], [2], [3]], y=[11, 15, 16], fit_intercept=True)
    returns = (
        "can be cloned",
        "refuses to predict before fit",
        "fit returns self",
        "intercept_",
        "coef_",
        "predictions",
    )
    level = 3
    needs = ("sklearn.base", "sklearn.linear_model", "sklearn.pipeline", "sklearn.preprocessing")
    off_limits = ("sklearn.linear_model",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        datasets = generate_datasets(rng, (5, 2), (7, 3), (8, 4))
        for (X, y), fit_intercept in zip(datasets, (True, False, True), strict=True):
            yield Case(X=X[:, 1:], y=y, fit_intercept=fit_intercept)

    @staticmethod
    def observe(answer: Answer, /, X: Array, y: Array, fit_intercept: bool) -> Any:
        from sklearn.base import clone
        from sklearn.exceptions import NotFittedError

        model = answer(fit_intercept=fit_intercept)
        try:
            is_cloneable = clone(model).get_params()["fit_intercept"] == fit_intercept
        except AttributeError, KeyError, RuntimeError, TypeError:
            is_cloneable = False
        try:
            model.predict(X)
            raises_not_fitted = False
        except (AttributeError, TypeError, ValueError) as error:
            raises_not_fitted = isinstance(error, NotFittedError)
        returns_self = model.fit(X, y) is model
        return (
            is_cloneable,
            raises_not_fitted,
            returns_self,
            model.intercept_,
            model.coef_,
            model.predict(X[:3] + 1),
        )

    @also_right
    def by_centering(self, fit_intercept: bool = True) -> object:
        from sklearn.base import BaseEstimator, RegressorMixin
        from sklearn.exceptions import NotFittedError

        class CenteredRegressor(RegressorMixin, BaseEstimator):  # type: ignore[misc]
            def __init__(self, fit_intercept: bool = True) -> None:
                self.fit_intercept = fit_intercept

            def fit(self, X: Array, y: Array) -> object:
                X_mean, y_mean = X.mean(axis=0) * self.fit_intercept, y.mean() * self.fit_intercept
                self.coef_ = np.linalg.pinv(X - X_mean) @ (y - y_mean)
                self.intercept_ = y_mean - X_mean @ self.coef_
                return self

            def predict(self, X: Array) -> object:
                if not hasattr(self, "coef_"):
                    raise NotFittedError
                return self.intercept_ + X.dot(self.coef_)

        return CenteredRegressor(fit_intercept)

    self_not_returned = override_methods(
        0.75, fit=lambda model, fit, X, y: fit(model, X, y) and None
    )
    """`fit` does not return the estimator, so a chain such as `fit(X, y).predict(X)` breaks. End it
    with `return self`."""
    unfitted_use_not_refused = override_methods(0.75, __sklearn_is_fitted__=lambda *_: True)
    """Before `fit`, `predict` does not raise `NotFittedError`. `check_is_fitted(self)` raises it,
    provided that no attribute ends in `_` until `fit` has run."""
    cannot_be_cloned = override_methods(0.75, get_params=lambda *_, deep=True: {})
    """scikit-learn cannot clone your estimator with its hyperparameter. It must inherit from
    `BaseEstimator`, and store `fit_intercept` unchanged, under that name."""
    setting_ignored = override_methods(0.5, fit=_fit_with_intercept)
    """An intercept is fitted even with `fit_intercept=False`. In that case, solve without the
    column of ones and set `intercept_` to 0."""
    intercept_not_added = override_methods(
        0.5, predict=lambda model, predict, X: predict(model, X) - model.intercept_
    )
    """The predictions lack the intercept: they equal the features times `coef_`, without
    `intercept_`."""
    setting_always_true = map_arguments(0.5, fit_intercept=lambda: True)
    """The estimator holds `fit_intercept=True` whatever it was given. In `__init__`, store the
    argument itself."""
    intercept_dropped_afterwards = override_methods(0.5, fit=_fit_then_drop_intercept)
    """With `fit_intercept=False`, `intercept_` is 0, but the coefficients are those of a fit with
    an intercept. The fit through the origin has different ones: solve on X as it is."""
