"""Exercise: compute the fraction of targets within each margin of the prediction."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, Picture, also_right
from autograder.core.exercise import Measurements
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array


class OnTimeShares(Exercise):
    id = "on_time_shares"
    title = "The share of trips on time"
    section = "2.6"
    kind = "experiment"
    level = 2
    statement = """
        The firm quotes each trip's prediction plus a margin, in minutes. A trip is on time if it
        takes no longer than the quoted time, so an exact match counts.

        Write `on_time_shares(X, y, theta, margins)`, which returns the share of trips on time,
        between 0 and 1, for each margin. `X` has shape (m, n) and includes the column of ones, `y`
        has shape (m,) and `theta` has shape (n,). `margins` and the result have shape (k,).
    """
    hints = (
        "The predictions are the same for every margin, so make them once.",
        "For one margin, compare `y` with the quoted times to get a mask, and take its "
        "mean. Do that for each margin.",
    )
    explanation = """
        Adding a margin is the same as raising the intercept: the line moves up, and more trips fall
        below it. So a larger margin can never lower the share. You can also broadcast on purpose: a
        column of margins plus the 1-D predictions is a (k, m) matrix of quoted times.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 5], [1, 4]], y=[8, 15, 27, 19], theta=[8, 3], margins=[0, 1, 5]
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Integers, so that a delay equal to a margin has no rounding error.
        for extra_count, n, margins in ((0, 2, [0, 2, 5]), (2, 3, [3, 0]), (6, 2, [1, 2, 4, 999])):
            delays = rng.permutation(np.append([-6, -1, 0, 2, 4], rng.integers(-5, 8, extra_count)))
            X = np.column_stack([np.ones(len(delays)), rng.integers(2, 12, (len(delays), n - 1))])
            theta = rng.integers(2, 9, n).astype(float)
            yield Case(X=X, y=X @ theta + delays, theta=theta, margins=margins)

    def picture(self, measurements: Measurements, case: Case) -> Picture:
        return Picture(case["margins"], measurements[self.id], "margin (min)", "share on time")

    @also_right
    def with_broadcasting(self, X: Array, y: Array, theta: Array, margins: Array) -> object:
        return 1 - (y - X @ theta > margins[:, None]).sum(axis=1) / len(y)

    h = derive(lambda X, theta: X @ theta)

    just_on_time_is_late = map_arguments(0.5, margins=lambda margins: margins - 1e-6)
    """A trip that takes exactly the quoted time is counted as late. It is on time."""
    share_late = map_result(0.5, lambda result: 1 - result)
    """You return the share of trips that are late. We need the share on time."""
    comparison_reversed = use_formula(
        0.25, lambda h, y, margins: (y >= h + margins[:, None]).mean(axis=1)
    )
    """You count the trips that take at least the quoted time. On time means at most."""
    margin_subtracted = map_arguments(0.25, margins=lambda margins: -margins)
    """A larger margin lowers your share. The margin must be added to the prediction. Tip: Check its
    sign, and which side of the comparison it is on."""
    early_and_late_swapped = map_arguments(0.25, y=lambda y: -y, theta=lambda theta: -theta)
    """You test how early each trip is against the margin. Lateness is the actual time minus the
    prediction."""
    early_is_a_miss = map_arguments(0.5, y=lambda h, y: h + np.abs(y - h))
    """A trip that is early by more than the margin counts as late, as it would with an absolute
    value. An early trip is always on time."""
    counted = map_result(0.5, lambda result, y: len(y) * result)
    """You return the number of trips on time. A share divides that by m."""
    percentage = map_result(0.75, lambda result: 100 * result)
    """You return percentages. We need shares, between 0 and 1."""
    margins_pile_up = map_arguments(0.25, margins=lambda margins: np.cumsum(margins))
    """Each margin is added on top of those before it. Start from the plain predictions every
    time."""
    first_margin_only = map_arguments(0.25, margins=lambda margins: margins[:1])
    """Only the first margin is reported. Tip: Check whether `return` is inside your loop."""
    margin_on_every_parameter = use_formula(
        0.25,
        lambda X, y, theta, margins: np.array([np.mean(y <= X @ (theta + d)) for d in margins]),
    )
    """The margin is added to every parameter, so it grows with the distance. Add it once, to each
    prediction."""
    margins_paired_with_trips = use_formula(0.25, lambda h, y, margins: np.mean(y <= h + margins))
    """You combine the m trips with the k margins one to one, and their numbers differ. Each margin
    applies to every trip."""
