"""Exercise: compute the predictions of a linear model as a matrix product."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, Picture, also_right, map_arguments, map_result, use_formula
from autograder.core.exercise import Measurements
from autograder.exercises.samples import Array, generate_regressions, prepend_ones


class Predict(Exercise):
    id = "predict"
    title = "Predict every example"
    section = "2.4"
    statement = r"""
        Write `predict(X, theta)`, which returns the prediction $h_\theta$ for every row of `X`, as
        an array of shape (m,).

        `X` has shape (m, n) and already includes the column of ones. `theta` has shape (n,), with
        the intercept first. It must work for any m and n.
    """
    hints = (
        "Each prediction is the dot product of one row of `X` with `theta`.",
        "One matrix product computes every row. Order it so that both inner dimensions are n.",
    )
    explanation = """
        Shapes (m, n) and (n,) give (m,). The intercept needs no code of its own, because it
        multiplies the column of ones. The formula for one example puts theta first, but here the
        examples are the rows of `X`, so `X` comes first.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 5]], theta=[8, 3])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, _, theta in generate_regressions(rng):
            yield Case(X=X, theta=theta)

    def picture(self, measurements: Measurements, case: Case) -> Picture:
        return Picture(case["X"][:, 1], measurements[self.id], "x", "h")

    @also_right
    def row_by_row(self, X: Array, theta: Array) -> object:
        return [sum(t * x for t, x in zip(theta, row, strict=True)) for row in X]

    @also_right
    def with_separate_intercept(self, X: Array, theta: Array) -> object:
        return theta[0] + np.sum(X[:, 1:] * theta[1:], axis=1)

    @also_right
    def with_columns(self, X: Array, theta: Array) -> object:
        return np.dot(X, theta.reshape(-1, 1))

    products_not_added = use_formula(0.25, lambda X, theta: X * theta)
    """You return a matrix of products, as `*` makes. The products in each row must be added up,
    which a matrix product does."""
    added_down_columns = use_formula(0.25, lambda X, theta: (X * theta).sum(axis=0))
    """You add the products down each column, which leaves one number for each parameter. Add along
    each row, axis 1."""
    all_added_together = map_result(0.25, lambda result: result.sum())
    """You return one number, the total of all the predictions. Each row needs its own."""
    products_averaged = map_result(0.5, lambda result, theta: result / len(theta))
    """Each prediction is divided by n, the number of columns. The products are added up, not
    averaged."""
    theta_on_the_left = use_formula(0.25, lambda X, theta: theta @ X)
    """You multiply theta with the columns of X, which is possible only when X is square. The
    examples are its rows: order the product so that both inner dimensions are n."""
    one_feature_only = map_arguments(0.5, X=lambda X: X[:, :2], theta=lambda theta: theta[:2])
    """You use only the first two parameters, so any further features are ignored. A matrix product
    uses every column."""
    slope_times_table = use_formula(0.25, lambda X, theta: theta[0] + theta[1] * X)
    """You compute intercept plus slope times X on the whole matrix, ones included. Each column has
    a parameter of its own, and each row must give one number."""
    slope_times_ones = use_formula(0.25, lambda X, theta: theta[0] + theta[1] * X[:, 0])
    """Every prediction is the same, because the slope multiplies column 0, which holds the ones.
    Each parameter goes with the column with the same index."""
    parameters_swapped = map_arguments(0.25, theta=lambda theta: theta[::-1])
    """The parameters are in reverse order, so the intercept is used as a coefficient. `theta[0]`
    goes with the column of ones."""
    slope_then_intercept = use_formula(0.25, lambda X, theta: theta[0] * X[:, 1] + theta[1])
    """You use `theta[0]` as the slope and `theta[1]` as the intercept, and no others. The intercept
    comes first, and there may be more than two parameters."""
    intercept_left_out = map_result(0.5, lambda result, theta: result - theta[0])
    """The intercept is missing from every prediction. Include `theta[0]` and column 0."""
    intercept_twice = map_result(0.5, lambda result, theta: result + theta[0])
    """The intercept is counted twice. The column of ones already brings it into the product."""
    ones_added_again = use_formula(0.25, lambda X, theta: prepend_ones(X) @ theta)
    """The matrix in your product has one column more than there are parameters. X already includes
    the ones: do not add them again."""
    ones_added_before_dot = use_formula(0.25, lambda X, theta: np.dot(prepend_ones(X), theta))
    """The matrix that you give `np.dot` has one column more than there are parameters. X already
    includes the ones: do not add them again."""
    intercept_split_off = use_formula(0.25, lambda X, theta: X @ theta[1:] + theta[0])
    """Your product uses one parameter fewer than X has columns. X already includes the ones, so the
    intercept stays in theta."""
    slope_alone = use_formula(0.25, lambda X, theta: theta[1] * X[:, 1])
    """You return only `theta[1]` times column 1. The intercept is missing, and so are any further
    features: every column has a term."""
    predictions_averaged = map_result(0.25, lambda result: result.mean())
    """You return one number, the mean of all the predictions. Each row needs its own."""
    first_row_only = map_result(0.25, lambda result: result[0])
    """Only the first row is predicted. Tip: If you loop, check whether `return` is inside the
    loop."""
    last_row_only = map_result(0.25, lambda result: result[-1])
    """Only the last row's prediction is returned. Tip: If you loop, keep each prediction rather
    than overwriting it."""
    last_term_only = use_formula(0.25, lambda X, theta: X[:, -1] * theta[-1])
    """Each prediction is only the last parameter times the last column. Add up the terms of all the
    columns: in a loop, that is `+=` rather than `=`."""
    total_not_reset = map_result(0.5, lambda result: np.cumsum(result))
    """Each prediction includes all those before it. Start the total at 0 for every row."""
    sigmoid_applied = map_result(0.25, lambda result: 1 / (1 + np.exp(-result)))
    """You pass the predictions through a sigmoid, which belongs to logistic regression. A linear
    model returns the sums as they are."""
