"""Exercise: compute a bootstrap confidence interval for each coefficient."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Mistake, derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, generate_datasets


def _fit_resamples(X: Array, y: Array, resamples: Array) -> Array:
    return np.array([np.linalg.lstsq(X[rows], y[rows])[0] for rows in resamples])


def _use_percentiles(credit: float, low: float, high: float, axis: int | None = 0) -> Mistake:
    """Declare a mistake that takes the percentiles `low` and `high` of the fits along `axis`."""
    return use_formula(credit, lambda thetas: tuple(np.percentile(thetas, [low, high], axis=axis)))


class BootstrapInterval(Exercise):
    id = "bootstrap_interval"
    title = "A bootstrap confidence interval"
    section = "7.7"
    kind = "experiment"
    level = 3
    points = 3
    statement = """
        Write `bootstrap_interval(X, y, resamples)`, which returns `low, high`: the ends of a 95%
        confidence interval for each parameter, each of shape (n,).

        `X` has shape (m, n) and holds the column of ones, and `y` has shape (m,). The resamples are
        already drawn: `resamples` is an integer array of shape (B, m), and each of its rows lists
        the row indices of one resample. Fit each resample by least squares. The ends are the 2.5th
        and 97.5th percentiles of the B estimates, as `np.percentile` computes them.

        Then, for no marks, try it on the parcels, with resamples from
        `np.random.default_rng(0).integers(m, size=(1000, m))`. Which coefficient is least certain,
        relative to its value?
    """
    hints = (
        "For each `rows` in `resamples`, fit `X[rows]` and `y[rows]`, repeats included.",
        "Stack the thetas into shape (B, n). Take the percentiles of each column, on a "
        "scale from 0 to 100.",
    )
    explanation = """
        Indexing with an array repeats a row as often as its index appears, which is just what a
        resample needs. With `axis=0`, each parameter gets its own interval. On the parcels, the
        traffic lights have the least certain coefficient, because of their multicollinearity with
        distance.
    """
    example = Case(
        X=[[1, 1], [1, 2], [1, 3], [1, 4]],
        y=[11, 15, 16, 21],
        resamples=np.array([[0, 0, 1, 3], [1, 2, 2, 3], [0, 2, 3, 3]]),
    )
    returns = ("low", "high")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (12, 2), (16, 3)):
            candidates = rng.integers(len(y), size=(30, len(y)))
            well_conditioned = candidates[np.linalg.cond(X[candidates]) < 100]
            yield Case(X=X, y=y, resamples=well_conditioned[:9])

    @also_right
    def with_quantiles(self, X: Array, y: Array, resamples: Array) -> object:
        thetas = np.array([np.linalg.pinv(X[rows]) @ y[rows] for rows in resamples])
        return [[np.quantile(column, q) for column in thetas.T] for q in (0.025, 0.975)]

    thetas = derive(_fit_resamples)

    ninety_per_cent = _use_percentiles(0.5, 5, 95)
    """The interval leaves out 5% at each end, so it covers 90%. A 95% interval leaves out half as
    much."""
    fractions_for_percentages = _use_percentiles(0.5, 0.025, 0.975)
    """Both ends lie near the smallest estimate. `np.percentile` counts from 0 to 100, where
    `np.quantile` counts from 0 to 1."""
    no_axis = _use_percentiles(0.5, 2.5, 97.5, axis=None)
    """The percentiles are taken over intercepts and coefficients together. Each parameter needs its
    own. Tip: Look at the `axis` argument."""
    by_resample = _use_percentiles(0.5, 2.5, 97.5, axis=1)
    """You have one interval for each resample. You need one for each parameter. Tip: Check the
    axis."""
    extremes = use_formula(0.5, lambda thetas: (thetas.min(axis=0), thetas.max(axis=0)))
    """Your ends are the smallest and the largest estimate. Tip: `min` and `max` give those, and so
    does counting along a sorted list when B is this small. Use `np.percentile`, which interpolates
    between neighbours."""
    never_resampled = map_arguments(0.25, resamples=lambda y: [np.arange(len(y))])
    """The interval has zero width, as if every fit used the original rows. Each fit needs the rows
    of its own resample."""

    @mistake(credit=0.25)
    def targets_not_resampled(self, X: Array, y: Array, resamples: Array) -> object:
        """The rows of X are resampled but y is not, so the features no longer match their targets.
        Index both with the same row indices."""
        thetas = [np.linalg.lstsq(X[rows], y)[0] for rows in resamples]
        return tuple(np.percentile(thetas, [2.5, 97.5], axis=0))

    repeats_dropped = map_arguments(
        0.5, resamples=lambda resamples: [np.unique(rows) for rows in resamples]
    )
    """A row that is drawn twice counts only once in your fit. Keep the repeats, so that every
    resample has m rows."""

    @mistake(credit=0.5)
    def normal_approximation(self, X: Array, y: Array, resamples: Array) -> object:
        """Your ends lie 1.96 standard deviations either side of the mean estimate, which assumes a
        normal distribution. Here they are percentiles of the estimates themselves."""
        thetas = _fit_resamples(X, y, resamples)
        mean, margin = thetas.mean(axis=0), 1.96 * thetas.std(axis=0)
        return mean - margin, mean + margin

    ends_swapped = map_result(0.75, lambda result: result[::-1])
    """The high end comes first. Return `low, high`, in that order."""
    one_slope_only = use_formula(
        0.5, lambda thetas: tuple(np.percentile(thetas[:, 1], [2.5, 97.5]))
    )
    """You return the interval of `theta[1]` alone. Keep the whole theta of each fit, so that every
    parameter gets an interval."""
