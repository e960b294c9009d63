"""Exercise: debug a check for rows outside the training range."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import derive, use_formula
from autograder.exercises.samples import Array


class OutsideRange(Exercise):
    id = "outside_range"
    title = "Detect extrapolation"
    section = "10.7"
    kind = "debug"
    statement = """
        `outside_range(X_train, X_new)` should return a boolean array of shape (k,): `True` for
        each new row in which at least one feature is below the smallest, or above the largest,
        value of that feature in the training set. A value equal to a limit is inside. `X_train`
        has shape (m, n) and `X_new` has shape (k, n).

        This version works for one feature, but misses most such rows when there are several. It
        has two bugs. Fix both. In the example, 1 stands for `True` and 0 for `False`.
    """
    starter = """
        too_low = X_new < X_train.min()
        too_high = X_new > X_train.max()
        return np.all(too_low | too_high, axis=1)
    """
    hints = (
        "Print `X_train.max()`. Is that a sensible limit for both kilometres and grams?",
        "Each column needs its own limits. And how many features must be outside for the row to "
        "count?",
    )
    explanation = """
        `axis=0` gives each column its own limits, and `np.any` along `axis=1` asks whether any
        feature of a row exceeds them. This is only a first check: a long trip with no traffic
        lights can be inside both ranges and still be unlike every training example.
    """
    example = Case(X_train=[[1, 200], [5, 900]], X_new=[[3, 900], [40, 500], [3, 100]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Each feature's position in its training range, which runs from 0 to 1.
        positions = np.array(
            [[0.5, 0.5], [1.5, 0.5], [0.5, -0.5], [0, 1], [-2, 2], [0.5, 2], [2, -0.5]]
        )
        for m in 3, 4, 6:
            low, width = rng.integers([1, 100], [5, 200]), rng.integers([2, 20], [9, 90])
            X_train = low + width * np.vstack(
                [[0, 1], [1, 0], rng.uniform(size=(m - 2, 2)).round(1)]
            )
            yield Case(X_train=X_train, X_new=low + width * rng.permutation(positions))
        # Each of three features is the only one outside its range, in one row.
        low, width = rng.integers(1, 50, 3), rng.integers(2, 9, 3)
        positions = np.array([[0.5, 0.5, 2], [0.5, 0.5, 0.5], [-1, 0.5, 0.5], [0.5, 2, 0.5]])
        yield Case(X_train=low + width * np.eye(3), X_new=low + width * positions)

    @also_right
    def with_clip(self, X_train: Array, X_new: Array) -> object:
        clipped = np.clip(X_new, np.min(X_train, 0), np.max(X_train, 0))
        return [bool(row.any()) for row in clipped != X_new]

    low = derive(lambda X_train: X_train.min(axis=0))
    high = derive(lambda X_train: X_train.max(axis=0))
    is_outside = derive(lambda X_new, low, high: (X_new < low) | (X_new > high))

    @mistake(credit=0)
    def one_range_for_all(self, X_train: Array, X_new: Array) -> object:
        """All the features share one pair of limits, taken from the whole matrix. Each column needs
        its own."""
        limits = np.outer([X_train.min(), X_train.max()], np.ones(X_train.shape[1]))
        return self.answer(limits, X_new)

    every_feature_required = use_formula(0, lambda is_outside: is_outside.all(axis=1))
    """A row is flagged only when all its features are outside. One is enough."""
    nothing_flagged = use_formula(0, lambda X_new: np.zeros(len(X_new), dtype=bool))
    """No row is ever flagged. Tip: A value cannot be too low and too high at once, so check that
    either one is enough, and that the limits come from `X_train`."""
    limits_count_as_outside = use_formula(
        0, lambda X_new, low, high: np.any((X_new <= low) | (X_new >= high), axis=1)
    )
    """A value equal to a limit is flagged. The model has seen that value, so it is inside."""
    flag_for_each_entry = use_formula(0, lambda is_outside: is_outside)
    """You flag the right entries. Now combine the flags of each row into one."""
    flag_for_each_feature = use_formula(0, lambda is_outside: is_outside.any(axis=0))
    """You return a flag for each feature. Use the other axis to get one for each row."""
