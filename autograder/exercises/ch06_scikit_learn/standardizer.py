"""Exercise: write a scaler class with `fit` and `transform`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.exercise import Answer
from autograder.exercises.ch06_scikit_learn.shared import override_methods, set_attributes
from autograder.exercises.samples import Array, draw_features


class OwnScaler(Exercise):
    id = "Standardizer"
    title = "Write a transformer"
    section = "6.5"
    level = 2
    points = 3
    statement = """
        Write the class `Standardizer`, a small `StandardScaler`.

        `fit(X)` stores each column's mean in `mean_` and its population standard deviation in
        `scale_`, both of shape (n,), and returns `self`. Fitting again replaces them.
        `transform(X)` returns a new array: any rows, standardised with the stored numbers. `X` has
        shape (m, n) and no constant column when it is fitted. You may call `standardize`;
        scikit-learn is off limits.
    """
    hints = (
        "Whatever `transform` needs from `fit` must be stored on `self`.",
        "`transform` computes no mean and no standard deviation. `fit` ends with `return self`.",
    )
    explanation = """
        `fit` is the only method that learns, and `transform` only applies what was learnt. That
        separation is what keeps new rows on the training scale. Returning `self` allows a chain
        such as `Standardizer().fit(X).transform(X_new)`.
    """
    example = Case(X=[[1], [1], [7], [7]], X_new=[[4], [10]])
    returns = ("fit returns self", "mean_", "scale_", "transformed rows")
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, new_count in ((4, 2, 3), (3, 3, 3), (7, 4, 5)):
            yield Case(X=draw_features(rng, m, n), X_new=draw_features(rng, new_count, n))

    @staticmethod
    def observe(answer: Answer, /, X: Array, X_new: Array) -> Any:
        scaler = answer()
        scaler.fit(2 * X + 1)
        returns_self = scaler.fit(X) is scaler
        return returns_self, np.copy(scaler.mean_), np.copy(scaler.scale_), scaler.transform(X_new)

    @also_right
    def with_a_constructor(self) -> object:
        class Scaler:
            def __init__(self) -> None:
                self.mean_ = self.scale_ = np.empty(0)

            def fit(self, X: Array, y: object = None) -> object:
                self.mean_ = X.sum(axis=0) / len(X)
                self.scale_ = np.sqrt(((X - self.mean_) ** 2).mean(axis=0))
                return self

            def transform(self, X: Array) -> object:
                return [(row - self.mean_) / self.scale_ for row in X]

        return Scaler()

    self_not_returned = override_methods(0.75, fit=lambda scaler, fit, X: fit(scaler, X) and None)
    """`fit` does not return the scaler, so a chain such as `fit(X).transform(X)` breaks. End it
    with `return self`."""
    mean_not_stored = override_methods(0, fit=lambda scaler, _, X: scaler)
    """After `fit`, the scaler has no `mean_`. It must be stored on `self`, with the trailing
    underscore. Tip: A local variable is discarded when its method ends."""
    transform_learns = override_methods(
        0.5, transform=lambda scaler, _, X: (X - X.mean(axis=0)) / X.std(axis=0)
    )
    """`transform` scales the rows by their own mean and standard deviation, so it learns from them.
    It must use the numbers that `fit` stored."""
    not_centred = override_methods(0.5, transform=lambda scaler, _, X: X / scaler.scale_)
    """`transform` divides by the standard deviation, but does not subtract the mean."""
    missing_brackets = override_methods(
        0.5, transform=lambda scaler, _, X: X - scaler.mean_ / scaler.scale_
    )
    """`transform` divides only the mean by the standard deviation. Tip: Look for missing
    parentheses round the subtraction."""
    no_axis = override_methods(
        0.25, fit=lambda scaler, _, X: set_attributes(scaler, mean_=X.mean(), scale_=X.std())
    )
    """One mean and one standard deviation are taken over the whole matrix. Each column needs its
    own. Tip: Look at the `axis` argument."""
    sample_deviation = override_methods(
        0.75,
        fit=lambda scaler, fit, X: set_attributes(fit(scaler, X), scale_=X.std(axis=0, ddof=1)),
    )
    """The standard deviation is computed with m - 1. `StandardScaler` uses the population standard
    deviation, which divides by m."""
    scale_not_stored = override_methods(
        0.25, fit=lambda scaler, _, X: set_attributes(scaler, mean_=X.mean(axis=0))
    )
    """After `fit`, the scaler has no `scale_`. Store the standard deviations on `self` under that
    name, as scikit-learn does."""
