"""Exercise: compute the coefficient of determination."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.ch07_measuring.shared import PREDICTION_EXAMPLE, generate_prediction_cases
from autograder.exercises.samples import Array


def _sum_squares(values: Array) -> float:
    return float(np.sum(values**2))


class R2Score(Exercise):
    id = "r2_score"
    title = "Compute R²"
    section = "7.2"
    statement = r"""
        Write `r2_score(y_true, y_pred)`, which returns $R^2$ as one number.

        Both arguments have shape (m,), and the targets are not all equal. The baseline is the
        mean of `y_true`. The predictions may come from any model, however bad, so the result may
        be negative. scikit-learn is off limits.
    """
    hints = (
        "You need two sums of squared residuals: the model's, and that of always "
        "predicting the mean.",
        "Only `y_true` appears in the denominator. The ratio is the fraction left unexplained.",
    )
    explanation = """
        The ratio compares the model's sum of squared residuals with the baseline's, and 1 minus it
        is the fraction that the model removes. The ratio can exceed 1, so the score can be
        negative. If every target is the same, the denominator is 0, and the function raises an
        error.
    """
    example = PREDICTION_EXAMPLE
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        yield from generate_prediction_cases(rng, 4, 5, 9)
        (case,) = generate_prediction_cases(rng, 6)
        yield Case(y_true=case["y_true"], y_pred=(70 - 1.5 * case["y_pred"]).round(2))

    @also_right
    def from_the_variance(self, y_true: Array, y_pred: Array) -> object:
        return 1 - np.mean((y_pred - y_true) ** 2) / np.var(y_true)

    @also_right
    def row_by_row(self, y_true: Array, y_pred: Array) -> object:
        mean, tss, rss = sum(y_true) / len(y_true), 0, 0
        for target, prediction in zip(y_true, y_pred, strict=True):
            tss += (target - mean) ** 2
            rss += (target - prediction) ** 2
        return [(tss - rss) / tss]

    residuals = derive(lambda y_true, y_pred: y_true - y_pred)
    deviations = derive(lambda y_true: y_true - y_true.mean())
    rss = derive(lambda residuals: _sum_squares(residuals))
    tss = derive(lambda deviations: _sum_squares(deviations))
    ess = derive(lambda y_true, y_pred: _sum_squares(y_pred - y_true.mean()))
    correlations = derive(lambda y_true, y_pred: np.corrcoef(y_true, y_pred))

    arguments_swapped = map_arguments(
        0.5, y_true=lambda y_pred: y_pred, y_pred=lambda y_true: y_true
    )
    """The result is as if the targets and predictions were swapped: the denominator measures the
    variation of the predictions. It must measure that of `y_true`."""
    unexplained_share = map_result(0.5, lambda result: 1 - result)
    """You return the fraction left unexplained, which is 0 for a perfect model. R² is 1 minus
    that."""
    ratio_upside_down = use_formula(0.25, lambda rss, tss: 1 - tss / rss)
    """The ratio is inverted. The model's squared residuals belong in the numerator, and the
    baseline's in the denominator."""
    clipped_at_zero = map_result(0.75, lambda result: max(0.0, result))
    """You return 0 where the score is negative. R² has no lower bound: a model can be worse than
    predicting the mean."""
    sign_dropped = map_result(0.75, lambda result: abs(result))
    """A negative score comes back positive, so a very poor model looks good. Despite its name, R²
    can be negative: keep the sign."""
    squared_correlation = use_formula(0.25, lambda correlations: correlations[0, 1] ** 2)
    """This is the squared correlation, which equals R² for a least-squares fit on its training set,
    but does not change if all the predictions are too high. Use the two sums of squares."""
    correlation = use_formula(0.25, lambda correlations: correlations[0, 1])
    """This is the correlation between targets and predictions, not R². Compare the model's squared
    residuals with those of the mean."""
    spread_of_predictions = use_formula(0.25, lambda ess, tss: ess / tss)
    """You divide the predictions' squared distances from the mean by the targets'. That equals R²
    for a least-squares fit on its training set, but not in general: use the residuals."""
    predictions_against_the_mean = use_formula(0.25, lambda ess, tss: 1 - ess / tss)
    """Your numerator compares the predictions with the mean. It must compare each prediction with
    its own target."""
    mean_of_predictions = use_formula(
        0.5, lambda y_true, y_pred, rss: 1 - rss / _sum_squares(y_true - y_pred.mean())
    )
    """Your baseline is the mean of the predictions. It must be the mean of the targets, so that it
    is the same for every model."""
    predictions_in_the_denominator = use_formula(0.5, lambda rss, ess: 1 - rss / ess)
    """Your denominator measures how far the predictions lie from the mean target. It must measure
    how far the targets do."""
    baseline_of_zero = use_formula(0.5, lambda y_true, rss: 1 - rss / _sum_squares(y_true))
    """The denominator squares the targets themselves, so your baseline always predicts 0. Subtract
    their mean first."""
    explained_variance = use_formula(
        0.5, lambda y_true, residuals: 1 - residuals.var() / y_true.var()
    )
    """The numerator behaves like the variance of the residuals, which subtracts their mean and so
    ignores a constant error. Square the residuals as they are."""
    mean_over_sum = map_result(0.5, lambda result, y_true: 1 - (1 - result) / len(y_true))
    """The numerator is a mean of squares and the denominator a sum. Make both sums, or both
    means."""
    sum_over_mean = map_result(0.5, lambda result, y_true: 1 - (1 - result) * len(y_true))
    """The numerator is a sum of squares and the denominator a mean, such as a variance. Make both
    sums, or both means."""
    sample_variance = use_formula(
        0.5, lambda y_true, rss: 1 - rss / len(y_true) / y_true.var(ddof=1)
    )
    """The numerator divides by m and the denominator by m - 1, as a sample variance does. Treat
    both alike."""
    sizes_for_squares = use_formula(
        0.25, lambda residuals, deviations: 1 - abs(residuals).sum() / abs(deviations).sum()
    )
    """The result uses sums of absolute values. Both sums in R² are sums of squares."""
    roots_taken = use_formula(0.5, lambda rss, tss: 1 - np.sqrt(rss / tss))
    """You compare the roots of the two sums, as RMSE over a standard deviation or `norm` does. R²
    compares the sums of squares themselves."""
    summed_before_squaring = use_formula(
        0.25, lambda residuals, tss: 1 - residuals.sum() ** 2 / tss
    )
    """The residuals are added up before they are squared, so positive and negative values cancel.
    Tip: Check where the parentheses close."""
    misplaced_brackets = use_formula(0.5, lambda rss, tss: (1 - rss) / tss)
    """You subtract the sum of squared residuals from 1 and then divide. Divide first: it is the
    whole ratio that is subtracted from 1."""
    residuals_not_squared = use_formula(0.25, lambda residuals, tss: 1 - residuals.sum() / tss)
    """The residuals are added up without being squared, so positive and negative values cancel."""
    deviation_for_variance = use_formula(
        0.5, lambda y_true, rss: 1 - rss / len(y_true) / y_true.std()
    )
    """You divide a mean of squares by the standard deviation, so the units do not cancel. The
    baseline's mean squared error is the variance."""
    half_kept = map_result(0.5, lambda result: 1 - (1 - result) / 2)
    """The ratio is half of what it should be, as if the cost J were the numerator. Neither sum in
    R² has a 1/2."""
    squared_again = map_result(0.5, lambda result: result**2)
    """You square the finished score. One minus the ratio is R² already."""
    ratio_of_variances = use_formula(0.25, lambda y_true, y_pred: np.var(y_pred) / np.var(y_true))
    """You divide the variance of the predictions by that of the targets, which never compares a
    prediction with its own target. Use the residuals."""
    divided_row_by_row = use_formula(
        0.25, lambda residuals, deviations: 1 - np.sum(residuals**2 / deviations**2)
    )
    """You divide row by row, and add up afterwards. Finish both sums, then divide once."""
    never_summed = use_formula(0.25, lambda residuals, deviations: 1 - residuals**2 / deviations**2)
    """You return one number for each row. Add up each set of squares before you divide."""
    broadcast = use_formula(
        0.25, lambda y_true, y_pred, tss: 1 - _sum_squares(y_true[:, None] - y_pred) / tss
    )
    """Every prediction is compared with every target. Tip: For example, a column of shape (m, 1)
    minus a 1-D array makes an m by m matrix: print the shape of your residuals."""
    total_from_the_parts = use_formula(0.25, lambda rss, ess: 1 - rss / (ess + rss))
    """Your denominator is the predictions' squared distances from the mean plus the squared
    residuals. Those add up to the baseline's squares for a least-squares fit on its training set,
    but not in general: compute the baseline's from `y_true` alone."""
    correlation_table = use_formula(0.25, lambda correlations: correlations)
    """You return a 2 by 2 matrix of correlations, as `np.corrcoef` does. No entry of it is R²:
    compare the model's squared residuals with those of the mean."""
    squared_correlation_table = use_formula(0.25, lambda correlations: correlations**2)
    """You return a 2 by 2 matrix of squared correlations. Even the entry off its diagonal is not R²
    in general, since it does not change if all the predictions are too high. Use the two sums of
    squares."""
    ratio_of_raw_squares = use_formula(
        0.25, lambda y_true, y_pred: y_pred @ y_pred / (y_true @ y_true)
    )
    """You divide the squares of the predictions by those of the targets, which never compares a
    prediction with its own target. R² is built from the residuals, and from the targets' distances
    from their mean."""
