"""Exercise: compute the slope of y on x, adjusted for a categorical feature."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, derive, map_arguments, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _compute_group_means(values: Array, groups: Array) -> Array:
    """Return the mean of `values` in each of `groups`, shape (k,)."""
    return np.asarray(np.bincount(groups, values) / np.bincount(groups))


def _centre_by_group(values: Array, groups: Array) -> Array:
    return np.asarray(values - _compute_group_means(values, groups)[groups])


def _fit_slope(x: Array, y: Array) -> float:
    return float(np.cov(x, y)[0, 1] / np.var(x, ddof=1))


class WithinGroupSlope(Exercise):
    id = "within_group_slope"
    title = "Adjust for a confounder"
    section = "15.3"
    level = 2
    statement = """
        Write `within_group_slope(x, y, groups)`, which returns the common slope of parallel
        least-squares lines, one for each group. All three arrays have shape (m,), and `groups`
        gives each example's group as an integer from 0 to k - 1.

        Centre `x` and `y` within each group, and then fit one slope to all the centred values.
        The arguments must not change.
    """
    hints = (
        "`groups == 0` selects the examples of group 0. Subtract their mean of `x` from their "
        "`x`, and likewise for `y` and for each other group.",
        "For centred vectors `u` and `v`, the least-squares slope of `v` on `u` is "
        "`u @ v / (u @ u)`.",
    )
    explanation = """
        Each group's line passes through that group's means, so centring moves all the parallel
        lines onto one line through the origin. The result is a weighted mean of the groups' own
        slopes, in which a group counts for more if it is larger or its `x` varies more.
    """
    example = Case(x=[1, 3, 4, 6, 8], y=[5, 9, 1, 2, 3], groups=np.array([0, 0, 1, 1, 1]))

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for sizes in ((3, 4), (5, 2, 3), (3, 6, 2, 4)):
            groups = np.repeat(np.arange(len(sizes)), sizes)
            offsets = np.concatenate([np.arange(size) for size in sizes])
            x = (3 * groups + offsets + rng.uniform(0, 0.5, len(groups))).round(2)
            y = (40 - 9 * groups + (2 + groups) * offsets + draw_numbers(rng, len(x)) / 3).round(2)
            order = rng.permutation(len(x))
            yield Case(x=x[order], y=y[order], groups=groups[order])

    @also_right
    def with_dummy_variables(self, x: Array, y: Array, groups: Array) -> object:
        return np.linalg.lstsq(np.column_stack([x, np.eye(groups.max() + 1)[groups]]), y)[0][0]

    @also_right
    def centring_only_x(self, x: Array, y: Array, groups: Array) -> object:
        return np.polyfit(_centre_by_group(x, groups), y, 1)[0]

    y_centred = derive(lambda y, groups: _centre_by_group(y, groups))
    slopes = derive(
        lambda x, y, groups: [_fit_slope(x[groups == g], y[groups == g]) for g in np.unique(groups)]
    )

    pooled = map_arguments(0.25, groups=lambda groups: np.zeros_like(groups))
    """Your result is the slope of one line through all the examples, as when the overall means are
    subtracted. Each group needs its own means."""
    axes_swapped = map_arguments(0.5, x=lambda y: y, y=lambda x: x)
    """Your result is the slope of `x` on `y`. The denominator is the sum of squares of the centred
    feature, not of the centred target."""
    mean_of_slopes = use_formula(0.5, lambda slopes: np.mean(slopes))
    """Your result is the plain mean of the groups' own slopes. Least squares weights the groups
    unequally: fit one slope to all the centred values together."""
    weighted_by_size = use_formula(
        0.5, lambda slopes, groups: np.average(slopes, weights=np.bincount(groups))
    )
    """Your result weights each group's slope by the group's size. The weight also depends on how
    much `x` varies in the group: fit one slope to all the centred values together."""
    last_group_only = use_formula(0.25, lambda slopes: slopes[-1])
    """Your result is the slope of the last group alone. Tip: This often comes from a loop that
    overwrites a value instead of accumulating it."""
    overall_variance = use_formula(0.5, lambda x, y_centred: _fit_slope(x, y_centred))
    """Your slope is too close to zero: its denominator includes the variation of `x` between the
    groups. Tip: This happens when `x` is not centred within each group."""
    between_groups = use_formula(
        0.25,
        lambda x, y, groups: _fit_slope(*(_compute_group_means(v, groups) for v in (x, y))),
    )
    """Your result is the slope of a line through the groups' means. Subtract those means, and fit
    what remains."""
