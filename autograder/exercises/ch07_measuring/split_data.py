"""Exercise: split the rows into a training set and a test set with a seed."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, mistake
from autograder.core.exercise import Answer, Measurements
from autograder.exercises.samples import Array, draw_numbers


class SplitData(Exercise):
    id = "split_data"
    title = "Split into training and test sets"
    section = "7.3"
    level = 2
    points = 3
    statement = """
        Write `split_data(X, y, test_fraction, seed)`, which splits the rows at random and returns
        `X_train, X_test, y_train, y_test`, in that order.

        `X` has shape (m, n) and `y` has shape (m,). The test set gets `round(test_fraction * m)`
        rows and the training set all the others, each row with its own target. The same seed must
        give the same split, and another seed another; any way of shuffling passes. Do not modify
        `X` or `y`. scikit-learn is off limits.
    """
    hints = (
        "Shuffle the row indices, not the rows. Then one array of indices serves both X and y.",
        "`np.random.default_rng(seed).permutation(m)` gives 0 to m - 1 in random order.",
        "Split that array in two, and index X and y with each piece.",
    )
    explanation = """
        One permutation is split in two, so every row is in exactly one set. Using the same indices
        for X and y keeps each example with its target. A generator made from the seed gives the
        same split on every run. The two checks reject unusable arguments.
    """
    example = Case(
        X=[[km] for km in range(1, 81)],
        y=[8 + 3 * km for km in range(1, 81)],
        test_fraction=0.25,
        seed=0,
    )
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, fraction in ((32, 1, 0.375), (49, 3, 0.3125), (55, 2, 0.375)):
            X = np.column_stack([rng.permutation(m) + 0.5, draw_numbers(rng, m, n - 1)])
            y = 100.0 + rng.permutation(m)
            yield Case(X=X, y=y, test_fraction=fraction, seed=int(rng.integers(1000)))

    @staticmethod
    def observe(answer: Answer, /, X: Array, y: Array, test_fraction: float, seed: int) -> Any:
        others = [answer(X.copy(), y.copy(), test_fraction, seed + offset) for offset in (0, 1, 2)]
        first = answer(X, y, test_fraction, seed)
        return None if first is None else [first, *others]

    def measure(self, actual: Any, case: Case) -> Measurements:
        X, y = case["X"], case["y"]
        parts = [np.asarray(part) for part in actual[0]]
        if len(parts) != 4:
            raise ValueError(f"the result has {len(parts)} parts, expected 4")
        if not all(np.isin(part, X).all() for part in parts[:2]):
            return {"the order is X_train, X_test, y_train, y_test": False}
        rows, targets = np.vstack(parts[:2]), np.concatenate(parts[2:]).ravel()
        target_of = dict(zip(map(tuple, X), y, strict=True))
        test, repeated, *others = [set(np.asarray(split[1])[:, 0]) for split in actual]
        return {
            "rows in the test part": len(parts[1]),
            "every row appears once": all(
                sorted(np.vstack(split[:2]).tolist()) == sorted(X.tolist()) for split in actual
            ),
            "rows keep their targets": [target_of.get(tuple(r)) for r in rows] == list(targets),
            "the same seed gives the same split": test == repeated,
            "another seed gives another split": any(test != other for other in others),
        }

    @also_right
    def with_a_mask(self, X: Array, y: Array, test_fraction: float, seed: int) -> object:
        import random

        test_indices = random.Random(seed).sample(range(len(y)), round(len(y) * test_fraction))
        test = np.isin(np.arange(len(y)), test_indices)
        return [X[~test], X[test], y[~test], y[test]]

    @also_right
    def as_one_table(self, X: Array, y: Array, test_fraction: float, seed: int) -> object:
        table = np.column_stack([X, y])
        np.random.RandomState(seed).shuffle(table)
        train, test = np.split(table, [round(len(y) * (1 - test_fraction))])
        return train[:, :-1], test[:, :-1], train[:, -1:], test[:, -1:]

    seed_has_no_effect = map_arguments(0.5, seed=lambda: 0)
    """Every seed gives the same split. Tip: For example, the shuffle may be missing, its result may
    be discarded, or it may use a fixed number in place of `seed`."""
    not_repeatable = map_arguments(0.75, seed=lambda: None)
    """Two calls with the same seed give different splits. The shuffle must use a generator that is
    seeded on each call, such as `np.random.default_rng(seed)`."""
    targets_parted = map_arguments(0.25, y=lambda y: np.roll(y, 1))
    """The rows no longer match their targets, so there is nothing left to learn. Use the same order
    for X and for y."""
    parts_swapped = map_arguments(0.5, test_fraction=lambda test_fraction: 1 - test_fraction)
    """The training set has the size meant for the test set. `test_fraction` is the fraction that is
    held out, and the training set comes first in each pair."""
    count_rounded_down = map_arguments(
        0.75, test_fraction=lambda y, test_fraction: int(test_fraction * len(y)) / len(y)
    )
    """The test set is one row short when the fraction does not divide the rows evenly. Tip: For
    example, `int` drops the decimals, where `round` goes to the nearest whole number."""
    count_rounded_up = map_arguments(
        0.75, test_fraction=lambda y, test_fraction: np.ceil(test_fraction * len(y)) / len(y)
    )
    """The test set is sometimes one row too long. Tip: Rounding its size up does that, and so does
    `int` on the size of the training set. Use `round`."""

    @mistake(credit=0.75)
    def results_out_of_order(self, X: Array, y: Array, test_fraction: float, seed: int) -> object:
        """Your first two results are not both rows of X. The order is both parts of X, then both
        parts of y, as in scikit-learn."""
        X_train, X_test, y_train, y_test = self.answer(X, y, test_fraction, seed)
        return X_train, y_train, X_test, y_test

    @mistake(credit=0.25)
    def rows_repeated_or_lost(self, X: Array, y: Array, test_fraction: float, seed: int) -> object:
        """Some rows appear twice, or not at all. The two sets must contain every row exactly once.
        Tip: One cause is sampling with replacement, which `choice` does by default."""
        X_train, X_test, y_train, y_test = self.answer(X, y, test_fraction, seed)
        return X_train[1:], X_test, y_train[1:], y_test
