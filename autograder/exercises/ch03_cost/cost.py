"""Exercise: compute the squared-error cost J."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.samples import Array, generate_regressions, prepend_ones


def _sum_terms(credit: float, terms: Function) -> Mistake:
    """Declare a mistake that sums `terms` in place of the squared errors, and divides by 2m."""
    return use_formula(credit, lambda terms, m: np.sum(terms) / (2 * m), terms=terms)


class Cost(Exercise):
    id = "cost"
    title = "The cost of a line"
    section = "3.2"
    statement = r"""
        Write `cost(X, y, theta)`, which returns one number:

        $$J(\theta) = \frac{1}{2m} \sum_{i=1}^{m} \left(h_\theta(x^{(i)}) - y^{(i)}\right)^2$$

        `X` has shape (m, n) and already includes the column of ones, `y` has shape (m,) and `theta`
        has shape (n,). It must work for any m and n.
    """
    hints = (
        "Start with the errors: one prediction minus one target for each row, shape (m,).",
        "Square first and add up afterwards. Take m from the data, with `len(y)`.",
    )
    explanation = """
        Both `predict(X, theta)` and `y` have shape (m,), so the subtraction pairs each row with its
        own target. The parentheses in `(2 * len(y))` matter: without them Python would divide by 2
        and then multiply by m.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], theta=[0, 0])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y, theta in generate_regressions(rng):
            yield Case(X=X, y=y, theta=theta)

    @also_right
    def row_by_row(self, X: Array, y: Array, theta: Array) -> object:
        total = sum((row @ theta - target) ** 2 for row, target in zip(X, y, strict=True))
        return total / 2 / len(X)

    @also_right
    def with_columns(self, X: Array, y: Array, theta: Array) -> object:
        errors = X @ theta.reshape(-1, 1) - y.reshape(-1, 1)
        return errors.T @ errors / (2 * y.size)

    m = derive(lambda y: len(y))
    h = derive(lambda X, theta: X @ theta)
    errors = derive(lambda h, y: h - y)
    error_matrix = derive(lambda h, y: h[:, None] - y)
    term_errors = derive(lambda X, y, theta: theta[0] + theta[1] * X - y[:, None])

    broadcast = _sum_terms(0.25, lambda error_matrix: error_matrix**2)
    """Every prediction is compared with every target. A column of shape (m, 1) minus a 1-D array of
    shape (m,) makes an m by m matrix: print the shape of your errors."""
    broadcast_then_mean = use_formula(0.25, lambda error_matrix: np.mean(error_matrix**2) / 2)
    """You average over every pair of a prediction and a target. A column of shape (m, 1) minus a
    1-D array of shape (m,) makes an m by m matrix: print the shape of your errors."""
    broadcast_half_summed = use_formula(
        0.25, lambda error_matrix: np.mean(error_matrix**2, axis=0) / 2
    )
    """Your errors form an m by m matrix, and you add up only its columns. A column of shape (m, 1)
    and a 1-D array of shape (m,) broadcast: print the shape of your errors."""
    broadcast_then_product = use_formula(
        0.25, lambda error_matrix, m: error_matrix @ error_matrix.T / (2 * m)
    )
    """Your errors form an m by m matrix, and so does their product. A column of shape (m, 1) and a
    1-D array of shape (m,) broadcast: print the shape of your errors."""
    never_summed = use_formula(0.25, lambda errors, m: errors**2 / (2 * m))
    """You return one number for each row. The cost adds them up into a single number."""
    outer_product = use_formula(0.25, lambda errors, m: np.outer(errors, errors) / (2 * m))
    """You multiply every error by every other, which makes an m by m matrix. A column times a row
    does that, while a row times a column adds up the squares. Tip: Look at which side has the
    `.T`."""
    missing_half = map_result(0.5, lambda result: 2 * result)
    """The 1/2 is missing, which doubles the result. Tip: Look at the factor in front of the sum."""
    not_averaged = map_result(0.5, lambda result, m: m * result)
    """The sum is not divided by m, so your cost grows with the number of rows. Tip: Look at the
    factor in front of the sum."""
    multiplied_by_m = map_result(0.5, lambda result, m: m**2 * result)
    """The sum is multiplied by m where it should be divided by m. Tip: For example, Python reads `1
    / 2 * m` from left to right, as half of m: look at the parentheses around the denominator."""
    doubled_not_halved = map_result(0.5, lambda result: 4 * result)
    """The result is four times the expected one. Tip: Often it is multiplied by 2 where it should
    be divided by 2."""
    averaged_twice = map_result(0.5, lambda result, m: result / m)
    """The sum is divided by m twice. Tip: `np.mean` already divides by m, and a factor inside the
    square is squared with it: look for the second division."""
    divided_by_columns = map_result(0.5, lambda result, m, theta: result * m / len(theta))
    """You divide by the number of columns, n. The cost is an average over the m rows. Tip: Check
    which entry of `X.shape`, or the length of which array, you took."""
    divided_by_size = map_result(0.5, lambda result, theta: result / len(theta))
    """You divide by m times n, which is `X.size`, the number of entries in the matrix. The cost is
    an average over the m rows alone."""
    m_minus_one = map_result(0.5, lambda result, m: result * m / (m - 1))
    """You divide by m - 1, as a sample variance does. The cost counts all m rows."""
    not_squared = _sum_terms(0.25, lambda errors: errors)
    """The errors are added up without being squared, so positive and negative errors cancel. Tip:
    Look for the square: in Python it is `** 2`."""
    residuals_not_squared = _sum_terms(0.25, lambda h, y: y - h)
    """You add up target minus prediction without squaring, so positive and negative errors cancel.
    Tip: Look for the square: in Python it is `** 2`."""
    squared_after_summing = use_formula(0.25, lambda errors, m: np.sum(errors) ** 2 / (2 * m))
    """You add the errors up and then square the total, so errors of opposite sign cancel. Each
    error is squared first. Tip: Look at where the parenthesis of the sum closes."""
    squared_after_averaging = use_formula(0.25, lambda errors: np.mean(errors) ** 2 / 2)
    """You average the errors and then square the result, so errors of opposite sign cancel. Each
    error is squared first. Tip: Look at where the parentheses close."""
    whole_formula_squared = use_formula(0.25, lambda errors, m: (np.sum(errors) / (2 * m)) ** 2)
    """The square is applied last, to the sum and its factor together. It belongs inside the sum, on
    each error."""
    mean_error = use_formula(0.25, lambda errors: np.mean(errors))
    """You return the plain mean of the errors, in which opposite signs cancel. Tip: Check that each
    error is squared, with `** 2` and not `* 2`, and that the sum is divided by 2m."""
    only_target_squared = _sum_terms(0.25, lambda h, y: h - y**2)
    """Only the target is squared. `**` binds more tightly than `-`, so the whole difference needs
    parentheses around it."""
    only_prediction_squared = _sum_terms(0.25, lambda h, y: h**2 - y)
    """Only the prediction is squared. Subtract the target first, and put parentheses around the
    whole difference."""
    difference_of_squares = _sum_terms(0.25, lambda h, y: h**2 - y**2)
    """You square the prediction and the target, and then subtract. Subtract first: it is the error
    that is squared."""
    absolute_errors = _sum_terms(0.25, lambda errors: np.abs(errors))
    """You add up the absolute values of the errors, as the mean absolute error does. The cost adds
    up their squares."""
    root_of_sum = use_formula(0.25, lambda errors, m: np.linalg.norm(errors) / (2 * m))
    """You use the square root of the sum of squares, which is what `np.linalg.norm` returns. The
    cost has no root."""
    root_of_mean = map_result(0.25, lambda result: np.sqrt(abs(result)))
    """You take a square root after averaging. That leads to another metric, the root mean squared
    error: the cost has no root."""
    target_added = map_arguments(0.25, y=lambda y: -y)
    """The target is added to the prediction. An error is their difference. Tip: Check the signs."""
    elementwise_product = _sum_terms(0.25, lambda X, y, theta: (X * theta - y[:, None]) ** 2)
    """Each entry of X times its parameter is compared with the target on its own. A row's products
    must first be added into one prediction: `*` does not add them, and `@` does."""
    predictions_added_up = _sum_terms(0.25, lambda h, y: (np.sum(h) - y) ** 2)
    """All the rows' predictions are added into one number, which is then compared with each target.
    Tip: `np.sum` without an `axis` reduces the whole matrix, but each row needs its own sum."""
    two_parameters_only = map_arguments(0.5, X=lambda X: X[:, :2], theta=lambda theta: theta[:2])
    """Only the first two parameters are used. That is enough for one feature, but X may have any
    number of columns, and a prediction uses them all."""
    parameters_swapped = map_arguments(0.25, X=lambda X: X[:, :2], theta=lambda theta: theta[1::-1])
    """Your predictions use `theta[0]` as the slope and `theta[1]` as the intercept. Each parameter
    multiplies the column with the same index, and the ones come first."""
    table_used_as_feature = _sum_terms(0.25, lambda term_errors: term_errors**2)
    """You multiply the whole of X by the slope, as if it were a single feature. X is a matrix that
    already includes the column of ones, and each column has a parameter of its own."""
    row_used_as_feature = use_formula(0.25, lambda term_errors: np.mean(term_errors**2, axis=0) / 2)
    """You return one number for each column, because the slope multiplies a whole row of X. A row
    holds the 1 and the features, and each of them has a parameter of its own."""
    intercept_left_out = map_arguments(0.25, theta=lambda theta: np.r_[0, theta[1:]])
    """Your predictions leave out the intercept, `theta[0]`. It multiplies the column of ones, so
    every column of X is used."""
    intercept_counted_twice = map_arguments(0.25, y=lambda y, theta: y - theta[0])
    """Your predictions add the intercept twice. X already includes the column of ones, so its
    product with theta includes `theta[0]`."""
    ones_added_again = _sum_terms(0.25, lambda X, y, theta: (prepend_ones(X) @ theta - y) ** 2)
    """Your matrix has one column more than theta has entries. X already includes the column of
    ones, so do not add it again."""
    ones_used_as_feature = _sum_terms(0.25, lambda term_errors: term_errors[:, 0] ** 2)
    """You multiply the slope by column 0 of X, which holds the ones, so every row gets the same
    prediction. Each parameter multiplies the column with the same index."""
    first_row_only = _sum_terms(0.25, lambda errors: errors[0] ** 2)
    """Only the first row counts. Tip: If you use a loop, check that `return` is not inside it."""
    last_row_only = _sum_terms(0.25, lambda errors: errors[-1] ** 2)
    """Only the last row counts. Tip: If you use a loop, check that each iteration adds to the
    total, and neither replaces nor resets it, and that the addition is inside the loop."""

    @mistake(credit=0.25)
    def divided_inside_loop(self, X: Array, y: Array, theta: Array) -> object:
        """The running total is divided in every iteration, so the early rows count for less. Divide
        once, after the loop."""
        total = 0.0
        for error in X @ theta - y:
            total = (total + error**2) / (2 * len(y))
        return total

    first_n_rows_only = map_arguments(
        0.25, X=lambda X, theta: X[: len(theta)], y=lambda y, theta: y[: len(theta)]
    )
    """You use as many rows as there are parameters. The sum runs over all m rows. Tip: Check which
    entry of `X.shape`, or the length of which array, you took for m."""
    first_row_skipped = _sum_terms(0.5, lambda errors: errors[1:] ** 2)
    """The first row is left out of the sum. Tip: The formula counts rows from 1, but Python counts
    them from 0."""
    last_row_skipped = _sum_terms(0.5, lambda errors: errors[:-1] ** 2)
    """The last row is left out of the sum. Tip: A common cause is an extra `- 1`: a range or a
    slice already excludes its end."""
    last_row_throughout = use_formula(0.25, lambda errors: errors[-1] ** 2 / 2)
    """Your result is the cost of the last row alone. Tip: If you use a loop, check that each
    iteration reads its own row, not one left over from an earlier loop, and adds to the total."""
    first_row_throughout = use_formula(0.25, lambda errors: errors[0] ** 2 / 2)
    """Your result is the cost of the first row alone. Tip: If you use a loop, check that the row's
    index changes in each iteration, and that `return` comes after the loop."""
