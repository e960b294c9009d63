"""Exercise: debug an `SGDRegressor` that diverges on unscaled features."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake, use_formula
from autograder.core.exercise import Answer, Measurements
from autograder.exercises.samples import Array, draw_numbers, generate_datasets, prepend_ones


def _create_sgd_regressor() -> Any:
    from sklearn.linear_model import SGDRegressor

    return SGDRegressor(random_state=0)


class FitSgd(Exercise):
    id = "fit_sgd"
    title = "Fix a diverging SGDRegressor"
    section = "6.4"
    kind = "debug"
    level = 2
    statement = """
        On the parcels, this model's predictions are wrong by trillions of minutes. Fix it.

        Return a fitted scikit-learn pipeline whose last step is an `SGDRegressor`, and whose
        `predict` takes raw rows. `X` has shape (m, n), with no column of ones and with features on
        very different scales, and `y` has shape (m,). Any hyperparameters and any seed pass if your
        predictions for `X` are close to the least-squares fit's: the root of their mean squared
        difference must be below a tenth of the standard deviation of `y`.
    """
    starter = """
        return make_pipeline(SGDRegressor(penalty=None, random_state=0)).fit(X, y)
    """
    hints = (
        "What did our own gradient descent need before it could handle grams together "
        "with kilometres?",
        "Put a `StandardScaler` into the pipeline, so that `predict` uses it too.",
    )
    explanation = """
        The scaler is a step of the pipeline, so `fit` learns the mean and standard deviation and
        `predict` applies them to new rows. Scaling X by hand before `fit` would make SGD converge,
        but the model would then be wrong for every raw row.
    """
    example = Case(
        X=[[km, grams] for km in range(1, 11) for grams in (1000, 3000, 5000, 7000)],
        y=[8 + 3 * km + kg for km in range(1, 11) for kg in (1, 3, 5, 7)],
    )
    needs = ("sklearn.linear_model", "sklearn.pipeline", "sklearn.preprocessing")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, _ in generate_datasets(rng, (60, 3), (80, 4)):
            y = 40 + 5 * X[:, 1:] @ (2 + rng.random(X.shape[1] - 1)) + draw_numbers(rng, len(X))
            yield Case(X=(X[:, 1:] + 4) * [1, 1000, 30][: X.shape[1] - 1], y=y.round(2))

    @staticmethod
    def observe(answer: Answer, /, X: Array, y: Array) -> Any:
        model = answer(X, y)
        if model is None:
            return None
        steps = [step for _, step in getattr(model, "steps", [("", model)])]
        is_fitted = hasattr(steps[-1], "coef_")
        return {
            "last": type(steps[-1]).__name__,
            "steps": len(steps),
            "predictions": model.predict(X) if is_fitted else [],
        }

    def measure(self, actual: Any, case: Case) -> Measurements:
        X, y = prepend_ones(case["X"]), case["y"]
        if actual["last"] != "SGDRegressor":
            return {"the last step is an SGDRegressor": False}
        if not len(actual["predictions"]):
            return {"the model is fitted": False}
        differences = np.ravel(actual["predictions"]) - X @ np.linalg.lstsq(X, y)[0]
        if np.sqrt(np.mean(differences**2)) < 0.1 * y.std():
            return {"raw rows are predicted well": True}
        return {"raw rows are predicted well": False, "rows are transformed": actual["steps"] > 1}

    @also_right
    def named_steps_and_no_seed(self, X: Array, y: Array) -> object:
        from sklearn.linear_model import SGDRegressor
        from sklearn.pipeline import Pipeline
        from sklearn.preprocessing import RobustScaler

        model = Pipeline([("scale", RobustScaler()), ("descend", SGDRegressor())])
        model.fit(X, y)
        return model

    no_scaler_in_the_model = use_formula(0, lambda X, y: _create_sgd_regressor().fit(X, y))
    """The model that you return has no scaling step, and its predictions for raw rows are far off.
    The scaler must be inside the pipeline, so that `fit` and `predict` both use it."""
    raw_rows_mispredicted = map_arguments(0, X=lambda X: (X - X.mean(axis=0)) / X.std(axis=0))
    """The pipeline has a first step, yet raw rows are predicted badly. Tip: Check that the step
    standardises each column, that `fit` is given the raw X, and that SGD can converge."""
    unfitted_model = use_formula(0, lambda: _create_sgd_regressor())
    """The model that you return has never been fitted. Call `fit` on the whole pipeline."""
    descent_replaced = map_result(0, lambda result: result[:-1])
    """What you return does not end in an `SGDRegressor`. Keep it as the last step of the pipeline,
    and return the pipeline alone."""

    @mistake(credit=0)
    def steps_out_of_order(self, X: Array, y: Array) -> object:
        """The regressor comes before another step. Rows pass through a pipeline from left to
        right, so the scaler goes first and the regressor last."""
        from sklearn.linear_model import SGDRegressor
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        regressor = SGDRegressor(penalty=None, random_state=0)
        return make_pipeline(regressor, StandardScaler()).fit(X, y)

    @mistake(credit=0)
    def scaler_never_made(self, X: Array, y: Array) -> object:
        """The pipeline is given the class `StandardScaler`, not an instance of it. Put parentheses
        after its name."""
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        return make_pipeline(StandardScaler, _create_sgd_regressor()).fit(X, y)
