"""Exercise: find the constant predictions that minimize the MSE and the MAE."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array


class BestPromises(Exercise):
    id = "best_promises"
    title = "The best constant prediction"
    section = "3.3"
    kind = "experiment"
    level = 2
    statement = """
        Suppose that a model predicts the same time for every trip. Write
        `best_promises(y, promises)`, which evaluates each candidate in `promises`, shape (k,), as
        the prediction for all the targets in `y`, shape (m,). Return a pair of numbers from
        `promises`: the one with the lowest mean squared error, then the one with the lowest mean
        absolute error. There are no ties.

        Then try it on `y = np.array([10, 18, 20, 22, 80])` with `promises = np.arange(100)`. Which
        two familiar statistics of `y` come out?
    """
    hints = (
        "For one candidate p, the errors are `p - y`. Compute both metrics from them.",
        "Keep one list of values for each metric, in the order of `promises`.",
        "`np.argmin` gives the index of the lowest value. Use that index in `promises`.",
    )
    explanation = """
        The two searches differ only in the metric. On the five trips, the MSE is lowest at 30, the
        mean, and the MAE at 20, the median. If the outlier grows, the mean grows too, while the
        median does not change.
    """
    example = Case(y=[10, 18, 20, 22, 80], promises=[15, 21, 28, 40])
    returns = ("by_squares", "by_sizes")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (5, 7, 11):
            y = rng.permutation(np.r_[rng.integers(10, 25, m - 1), rng.integers(150, 200)]) * 1.0
            # One candidate is close to the mean and one to the median, but neither is exact.
            near_optima = np.array([y.mean(), np.median(y)]) + rng.uniform(0.1, 0.4, 2)
            promises = np.r_[rng.uniform(1, 5), near_optima, rng.uniform(70, 99, m // 3)]
            yield Case(y=y, promises=rng.permutation(promises).round(2))
        # The targets cluster just below the median, so the nearest candidate is not the best.
        median = rng.integers(20, 30)
        y, promises = median + np.array([[8, -1, 0, 90, -0.5], [19.5, 5, -15, -3, 35]])
        yield Case(y=y, promises=promises)

    @also_right
    def with_broadcasting(self, y: Array, promises: Array) -> object:
        errors = promises[:, None] - y
        return [promises[(abs(errors) ** power).sum(axis=1).argmin()] for power in (2, 1)]

    mse = derive(lambda y, promises: np.mean((promises[:, None] - y) ** 2, axis=1))
    mae = derive(lambda y, promises: np.mean(abs(promises[:, None] - y), axis=1))

    positions_returned = map_result(
        0.5, lambda result, promises: [list(promises).index(best) for best in result]
    )
    """Your result holds an index into `promises` instead of the candidate at that index.
    `np.argmin`, for example, returns an index."""
    scores_returned = use_formula(0.5, lambda mse, mae: (mse.min(), mae.min()))
    """You return the lowest values of the metrics, instead of the candidates that achieve them.
    `np.min` gives the lowest value, and `np.argmin` gives its index."""
    worst_chosen = use_formula(
        0.25, lambda promises, mse, mae: [*promises[[mse.argmax(), mae.argmax()]]]
    )
    """You return the candidates with the highest MSE and MAE. These metrics measure error, so lower
    is better."""
    candidates_ignored = use_formula(0.25, lambda y: (np.mean(y), np.median(y)))
    """You return the mean and the median of y. They are the best of all numbers, but they may not
    be candidates: choose among `promises`."""
    nearest_to_median = map_result(
        0.5, by_sizes=lambda y, promises: promises[np.argmin(abs(promises - np.median(y)))]
    )
    """Your second answer is the candidate nearest the median. The mean absolute error can rise
    faster on one side of the median than on the other, so evaluate every candidate."""
    same_choice_twice = map_result(0.5, by_sizes=lambda by_squares: by_squares)
    """Both results are the candidate nearest the mean. Tip: Check that the second search uses its
    own metric, and that it takes the absolute value of each error before averaging."""
    signs_kept = map_result(0.5, by_sizes=lambda promises: promises.min())
    """Your second result is the smallest candidate. Tip: This happens, for example, if the errors
    are averaged without taking their absolute values."""
