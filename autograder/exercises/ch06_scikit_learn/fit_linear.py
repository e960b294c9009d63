"""Exercise: fit scikit-learn's `LinearRegression`."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake
from autograder.core.exercise import Answer, Measurements
from autograder.exercises.samples import Array, generate_datasets, prepend_ones


def _is_subset_fit(theta: Array, X: Array, y: Array) -> bool:
    """Whether `theta` is the least-squares fit to over half of the rows, but not to all."""
    if np.shape(theta) != X.shape[1:]:
        return False
    subsets = np.array(list(product((1, 0), repeat=len(y))))  # The first holds every row.
    gradients = subsets @ (X * (X @ theta - y)[:, None])
    is_stationary = (np.abs(gradients).max(axis=1) < 1e-9) & (subsets.sum(axis=1) > len(y) / 2)
    return bool(is_stationary.any() and not is_stationary[0])


class FitLinear(Exercise):
    id = "fit_linear"
    title = "Fit a LinearRegression"
    section = "6.1"
    statement = """
        Write `fit_linear(X, y)`, which returns a scikit-learn `LinearRegression`, fitted to
        all the rows, with an intercept.

        `X` has shape (m, n), for any n, and no column of ones. `y` has shape (m,). Return the
        model itself, ready to predict for new rows in the same units.
    """
    hints = (
        "There are two steps: create an estimator, then fit it to the data.",
        "`LinearRegression()`, with the parentheses, creates one. Its `fit` takes X, then y.",
    )
    explanation = """
        `fit` stores what it learns in the model and returns that same model, so creating, fitting
        and returning take one line. The model finds its own intercept.
    """
    example = Case(X=[[1], [2], [3]], y=[11, 15, 16])
    needs = ("sklearn.linear_model",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (6, 2), (10, 4)):
            yield Case(X=X[:, 1:], y=y)

    @staticmethod
    def observe(answer: Answer, /, X: Array, y: Array) -> Any:
        model = answer(X, y)
        if isinstance(model, type):
            return {"model": "the class"}
        if isinstance(model, tuple) and any(hasattr(item, "fit") for item in model):
            return {"model": "a model among other results"}
        if getattr(model, "__name__", "") == "fit":
            return {"model": "the method fit"}
        if not hasattr(model, "fit"):
            return model
        class_names = [base.__name__ for base in type(model).__mro__]
        if "LinearRegression" not in class_names:
            return {"model": "another estimator"}
        if not hasattr(model, "coef_"):
            return {"model": "an unfitted model"}
        return {"model": np.append(model.intercept_, model.coef_)}

    def measure(self, actual: Any, case: Case) -> Measurements:
        if isinstance(actual, float | list | np.ndarray):
            actual = {"model": "numbers in place of a model"}
        elif _is_subset_fit(actual["model"], prepend_ones(case["X"]), case["y"]):
            actual = {"model": "a fit to some of the rows"}
        return {"intercept_ and coef_": actual["model"]}

    @also_right
    def with_list_and_column(self, X: Array, y: Array) -> object:
        import sklearn.linear_model as lm

        model = lm.LinearRegression(fit_intercept=True)
        model.fit(X.tolist(), y.reshape(-1, 1))
        return model

    unfitted_model = map_result(0.25, lambda result: type(result)())
    """The model that you return has never been fitted: it has no `coef_`. Call its `fit` with the
    data, and return that same model."""
    class_returned = map_result(0, lambda result: type(result))
    """You return the class, not an instance of it. Parentheses after its name create a model, which
    you can then fit."""
    fit_never_called = map_result(0.25, lambda result: result.fit)
    """You return the method `fit` without calling it. Give it X and y, in parentheses."""
    model_never_made = map_result(0.25, lambda result, X, y: type(result).fit(X, y))
    """`fit` reports that y is missing. Tip: A common cause is calling it on the class, so that X is
    taken for `self`. Parentheses after `LinearRegression` create an instance."""
    data_in_the_constructor = map_result(0.25, lambda result, X, y: type(result)(X, y))
    """The data is passed to `LinearRegression(...)`, which takes only hyperparameters. Create the
    model first, and give the data to its `fit`."""
    numbers_returned = map_result(0.25, lambda result, X: result.predict(X))
    """You return numbers, such as predictions, coefficients or a score. Return the fitted model
    itself, from which the caller can get all of those."""
    more_than_the_model = map_result(0.75, lambda result, y: (result, y))
    """You return the model together with something else. Return the model alone."""

    @mistake(credit=0.25)
    def another_estimator(self, X: Array, y: Array) -> object:
        """You return another kind of estimator, or a pipeline. This exercise asks for a plain
        `LinearRegression`."""
        from sklearn.linear_model import Ridge

        return Ridge()

    flat_x = map_arguments(0.25, X=lambda X: X[:, 0])
    """scikit-learn is given a 1-D array for X. It needs a 2-D array of shape (m, n), even for one
    feature, and X arrives in that shape already."""
    x_flattened = map_arguments(0.25, X=lambda X: X.ravel())
    """X is flattened, which loses track of rows and features. scikit-learn needs a 2-D array of
    shape (m, n), and X arrives in that shape already."""
    x_transposed = map_arguments(0.25, X=lambda X: X.T)
    """X is transposed, so its rows no longer match y. scikit-learn expects one row per example,
    which is how X arrives."""
    arguments_swapped = map_arguments(0.25, X=lambda y: y, y=lambda X: X)
    """`fit` receives y where it expects the feature matrix. X goes first."""
    removed_setting = map_result(0.5, lambda result: type(result)(normalize=True))
    """`normalize` is an argument from old versions of scikit-learn, and has been removed. The
    closed-form solution needs no scaling, so leave it out."""

    @mistake(credit=0.25)
    def classifier_used(self, X: Array, y: Array) -> object:
        """You fit a classifier, which predicts categories. Despite its name,
        `LogisticRegression` is one. To predict a number, use `LinearRegression`."""
        from sklearn.linear_model import LogisticRegression

        return LogisticRegression().fit(X, y)

    reshaped_to_one_column = map_arguments(0.5, X=lambda X: X.reshape(-1, 1))
    """X has more rows than y when there are several features, as happens after `reshape(-1, 1)`.
    That reshape is for a 1-D array, and this X is 2-D already."""
    first_feature_only = map_arguments(0.5, X=lambda X: X[:, :1])
    """The model is fitted to the first column alone. Give it every column of X."""
    target_as_feature = map_arguments(0.25, X=lambda y: y.reshape(-1, 1), y=lambda X: X)
    """The model predicts X from y. `fit` takes the features first and the targets second."""
    no_intercept = map_result(
        0.5, lambda result, X, y: result.set_params(fit_intercept=False).fit(X, y)
    )
    """The intercept is 0, so the line is forced through the origin. X has no column of ones here:
    `fit_intercept` must stay `True`."""
    ones_added = map_arguments(0.5, X=lambda X: prepend_ones(X))
    """The model was fitted with a column of ones, so it has a coefficient too many and will reject
    rows without one. scikit-learn handles the intercept itself."""
    ones_for_the_intercept = map_result(
        0.5, lambda result, X, y: result.set_params(fit_intercept=False).fit(prepend_ones(X), y)
    )
    """Your intercept is a coefficient, on a column of ones, so the model will reject rows without
    that column. Pass X as it is, and leave `fit_intercept` at its default."""
    fitted_on_scaled_rows = map_arguments(0.5, X=lambda X: (X - X.mean(axis=0)) / X.std(axis=0))
    """The model was fitted on standardised features, so its predictions for rows in the original
    units are wrong. This solver needs no scaling: fit on X as it is."""
    rows_left_out = map_arguments(0.5, X=lambda X: X[1:], y=lambda y: y[1:])
    """The model is fitted to only some of the rows, as after `train_test_split`. Nothing is held
    out in this exercise: fit to all of them."""
    wrapped_in_a_list = map_arguments(0.25, X=lambda X: [X], y=lambda y: [y])
    """X has gained a third dimension, as it does inside another pair of square brackets. It is 2-D
    already: pass it as it is."""
