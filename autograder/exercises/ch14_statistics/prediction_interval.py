"""Exercise: compute a prediction interval for each new example."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Mistake, derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers, generate_datasets, prepend_ones


def _use_margin(credit: float, compute_margin: Callable[..., object]) -> Mistake:
    """Declare a mistake whose interval is the right prediction ± `compute_margin`."""
    return use_formula(
        credit, lambda center, margin: (center - margin, center + margin), margin=compute_margin
    )


class PredictionInterval(Exercise):
    id = "prediction_interval"
    title = "Prediction intervals"
    section = "14.6"
    level = 3
    points = 3
    statement = """
        Write `prediction_interval(X, y, X_new, t)`, which fits `X` and `y` by least squares and
        returns `low, high`: the ends of the prediction interval for each row of `X_new`, each of
        shape (k,).

        `X` has shape (m, n) with m > n, and `X_new` has shape (k, n). Both include the column of
        ones. `t` is the quantile of the t distribution, already computed. statsmodels is off
        limits.
    """
    hints = (
        "`theta`, s and the inverse of `X.T @ X` come from the training set alone.",
        "Each row of `X_new` has its own h, a single number. A loop over the rows is fine.",
    )
    explanation = """
        With `X = Q @ R`, h is the sum of squares of `x @ R_inv`, so one matrix product serves all
        k rows. The diagonal of `X_new @ np.linalg.inv(X.T @ X) @ X_new.T` has the same values, but
        that computes k² numbers to keep k of them.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[11, 15, 16], X_new=[[1, 2], [1, 5]], t=12.71)
    returns = ("low", "high")
    off_limits = ("statsmodels",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        datasets = generate_datasets(rng, (5, 2), (7, 3), (12, 2))
        for (X, y), k, t in zip(datasets, (3, 3, 4), (3.18, 2.78, 1.81), strict=True):
            yield Case(X=X, y=y, X_new=prepend_ones(draw_numbers(rng, k, X.shape[1] - 1)), t=t)

    @also_right
    def row_by_row(self, X: Array, y: Array, X_new: Array, t: float) -> object:
        theta = np.linalg.solve(X.T @ X, X.T @ y)
        s = np.linalg.norm(X @ theta - y) / np.sqrt(len(y) - len(theta))
        margins = [t * s * np.sqrt(1 + x @ np.linalg.solve(X.T @ X, x)) for x in X_new]
        return [X_new @ theta - margins, X_new @ theta + margins]

    center = derive(lambda X, y, X_new: X_new @ np.linalg.lstsq(X, y)[0])
    degrees = derive(lambda X: X.shape[0] - X.shape[1])
    s = derive(lambda X, y, degrees: np.sqrt(np.linalg.lstsq(X, y)[1][0] / degrees))
    h = derive(lambda X, X_new: np.diag(X_new @ np.linalg.inv(X.T @ X) @ X_new.T))

    interval_of_the_mean = _use_margin(0.5, lambda t, s, h: t * s * np.sqrt(h))
    """This is the confidence interval for the mean target. A new observation also has its own
    noise, whose variance must be added."""
    noise_only = _use_margin(0.5, lambda t, s: t * s)
    """Every interval has the same width, which allows for the noise alone. The fit is uncertain
    too, by an amount that depends on the row of `X_new`."""
    standard_deviations_added = _use_margin(0.5, lambda t, s, h: t * s * (1 + np.sqrt(h)))
    """Your margin adds the standard deviations of the noise and of the fit. Add their variances,
    and then take the square root."""
    root_missing = _use_margin(0.5, lambda t, s, h: t * s * (1 + h))
    """Your margin is proportional to 1 + h. It should be proportional to the square root of
    that."""
    variance_for_s = _use_margin(0.5, lambda t, s, h: t * s**2 * np.sqrt(1 + h))
    """Your margin is proportional to the noise variance s². It should be proportional to s."""
    divided_by_m = map_arguments(0.5, t=lambda t, degrees, y: t * np.sqrt(degrees / len(y)))
    """Your intervals are too narrow, as if the noise variance had the divisor m. Its divisor is
    m - n."""
    divided_by_m_minus_one = map_arguments(
        0.5, t=lambda t, degrees, y: t * np.sqrt(degrees / (len(y) - 1))
    )
    """Your intervals are too narrow, as if the noise variance had the divisor m - 1. Its divisor is
    m - n."""
    normal_quantile = map_arguments(0.5, t=lambda: 1.96)
    """Your margin has the factor 1.96, the normal quantile. Use the argument `t`."""
    quantile_missing = map_arguments(0.5, t=lambda: 1.0)
    """Your margin is one standard deviation of the prediction error. It should be `t` of them."""
    ends_swapped = map_result(0.75, lambda result: result[::-1])
    """The high end comes first. Return `low, high`, in that order."""
