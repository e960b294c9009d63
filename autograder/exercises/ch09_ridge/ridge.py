"""Exercise: solve ridge regression in closed form."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.linalg import inv

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.ch09_ridge.shared import draw_penalty, solve_penalized
from autograder.exercises.results import elide_extra_results
from autograder.exercises.samples import Array, generate_regressions
from autograder.reference import solutions


def _build_penalty_matrix(n: int, exempt_index: int = 0) -> Array:
    """Return the identity of size `n`, with a 0 at `exempt_index` on the diagonal."""
    return np.diag(np.arange(n) != exempt_index % n).astype(float)


def _use_penalty_matrix(credit: float, matrix: Function) -> Mistake:
    """Declare a mistake that adds `penalty` times `matrix` to `X.T @ X`."""
    return use_formula(
        credit, lambda X, y, penalty, D: solve_penalized(X, y, penalty * D), D=matrix
    )


def _fit_without_intercept(X: Array, y: Array, penalty: float) -> Array:
    return solve_penalized(X[:, 1:], y, penalty * np.eye(X.shape[1] - 1))


class Ridge(Exercise):
    id = "ridge"
    title = "The closed-form solution of ridge regression"
    section = "9.3"
    level = 2
    points = 3
    statement = r"""
        Write `ridge(X, y, penalty)`, which returns the theta, shape (n,), that minimises

        $$\sum_{i=1}^{m} \left(h_\theta(x^{(i)}) - y^{(i)}\right)^2
        + \lambda \sum_{j \ge 1} \theta_j^2$$

        where $\lambda \ge 0$ is `penalty`. `X` has shape (m, n) and its first column already
        holds the ones. The intercept, `theta[0]`, is not penalised. Use the columns as they are,
        without scaling. The result equals that of scikit-learn's `Ridge(alpha=penalty)`, but
        scikit-learn is off limits.
    """
    hints = (
        "It is the normal equation with one more term on the left. What shape has that term?",
        "`np.eye(n)` is the n by n identity. Change the one entry that belongs to the intercept.",
        "Add `penalty` times that matrix to `X.T @ X`, then use `np.linalg.solve`. There is no m "
        "and no 2 in the equation.",
    )
    explanation = """
        `D` has a row and a column for each parameter, and its zero exempts the intercept. Adding
        `penalty * D` changes the diagonal only; adding the scalar `penalty` would change every
        entry. With a penalty of 0 this is the normal equation again.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[2, 6, 7], penalty=3.0)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y, _ in generate_regressions(rng):
            yield Case(X=X, y=y, penalty=draw_penalty(rng))
        yield Case(X=X, y=y, penalty=0.0)

    def measure(self, actual: Any, case: Case) -> Measurements:
        return {self.id: elide_extra_results(actual, case["X"].shape[1])}

    @also_right
    def by_centering(self, X: Array, y: Array, penalty: float) -> object:
        mean = X[:, 1:].mean(axis=0)
        centered = X[:, 1:] - mean
        weights = (
            np.linalg.inv(centered.T @ centered + penalty * np.eye(len(mean)))
            @ centered.T
            @ (y - y.mean())
        )
        return [y.mean() - mean @ weights, *weights]

    @also_right
    def with_augmented_rows(self, X: Array, y: Array, penalty: float) -> object:
        rows = np.sqrt(penalty) * np.eye(X.shape[1])[1:]
        return np.linalg.lstsq(np.vstack([X, rows]), np.r_[y, np.zeros(len(rows))])[0][:, None]

    n = derive(lambda X: X.shape[1])
    D = derive(lambda n: _build_penalty_matrix(n))
    gram = derive(lambda X, D, penalty: X.T @ X + penalty * D)
    weights = derive(_fit_without_intercept)

    intercept_penalised = _use_penalty_matrix(0.5, lambda n: np.eye(n))
    """The intercept is penalised along with the weights. Nothing should be added to the intercept's
    diagonal entry of `X.T @ X`."""
    no_intercept = use_formula(0.25, lambda weights: weights)
    """Your result is the fit without the column of ones, so it has no intercept. The intercept is
    fitted like any parameter, and is left out of the penalty only."""
    intercept_zero = use_formula(0.25, lambda weights: np.r_[0, weights])
    """Your fit is forced through the origin: its intercept is always 0. An unpenalised intercept is
    free to take any value."""
    intercept_left_out = map_result(0.5, lambda result: result[1:])
    """You return the weights without the intercept. Theta has one entry for each column of X, the
    intercept first."""
    intercept_is_mean = map_result(0.5, lambda result, y: np.r_[y.mean(), result[1:]])
    """Your intercept is the mean of y, which is right only for centred features. The fit must
    predict the mean of y at the mean of the features."""
    only_targets_centred = use_formula(
        0.25,
        lambda X, y, penalty: np.r_[y.mean(), _fit_without_intercept(X, y - y.mean(), penalty)],
    )
    """You take the mean of y for the intercept, and fit the rest to features that are not centred.
    Centre the features too and correct the intercept afterwards, or solve for all the parameters
    together."""
    intercept_from_least_squares = map_result(
        0.25, lambda result, X, y: np.r_[solve_penalized(X, y, 0)[0], result[1:]]
    )
    """Your intercept is that of plain least squares. It is not penalised, but it still changes when
    the weights shrink: solve for all the parameters together."""
    last_weight_exempt = _use_penalty_matrix(0.5, lambda n: _build_penalty_matrix(n, -1))
    """The last parameter is not penalised, and the intercept is. In this course the intercept comes
    first."""
    first_weight_exempt = _use_penalty_matrix(0.5, lambda n: _build_penalty_matrix(n, 1))
    """`theta[1]` is not penalised, and the intercept is. Python counts rows and columns from 0."""
    penalty_subtracted = map_arguments(0.25, penalty=lambda penalty: -penalty)
    """The penalty is subtracted, which rewards large weights. Tip: Look at the sign between the two
    matrices."""
    penalty_ignored = use_formula(0, lambda X, y: solve_penalized(X, y, 0))
    """This is plain least squares: the penalty has no effect. Tip: Print the matrix that you add
    and check that it is not all zeros, and that the sum is what you solve with."""
    penalty_always_one = map_arguments(0.25, penalty=lambda: 1)
    """You always fit with a penalty of 1. The matrix that you add has to be multiplied by
    `penalty`."""
    penalty_times_m = map_arguments(0.5, penalty=lambda y, penalty: penalty * len(y))
    """Your penalty acts m times too strongly, as if it were added to the mean of the squared
    errors. Here it is added to their sum, so no m appears in the equation."""
    penalty_over_m = map_arguments(0.5, penalty=lambda y, penalty: penalty / len(y))
    """Your penalty is divided by m. The 1/m of the cost multiplies both terms, so it cancels when
    the gradient is set to zero."""
    penalty_doubled = map_arguments(0.5, penalty=lambda penalty: 2 * penalty)
    """Your penalty carries an extra factor of 2. Differentiating brings a 2 down from both sums of
    squares, so it cancels."""
    penalty_halved = map_arguments(0.5, penalty=lambda penalty: penalty / 2)
    """Your penalty carries an extra factor of 1/2. The 1/2 of the cost multiplies both terms, so it
    cancels."""
    penalty_squared = map_arguments(0.5, penalty=lambda penalty: penalty**2)
    """The penalty ends up squared. Tip: Check that it is multiplied in only once; if you append
    rows to X, remember that least squares will square them."""
    penalty_on_every_entry = _use_penalty_matrix(0.25, lambda: 1)
    """The penalty is added to every entry of the matrix, as happens when NumPy broadcasts a scalar.
    It belongs on the diagonal only."""
    ones_for_identity = _use_penalty_matrix(0.25, lambda n, D: np.ones((n, n)) - np.eye(n) + D)
    """The penalty reaches the entries off the diagonal too. An identity matrix has ones on its
    diagonal and zeros elsewhere: it is not a matrix full of ones."""
    vector_for_diagonal = _use_penalty_matrix(0.25, lambda D: np.diag(D))
    """The penalties are added to every row of the matrix, as happens when NumPy broadcasts a 1-D
    array. They belong on the diagonal only."""
    identity_of_rows = _use_penalty_matrix(0.25, lambda X: _build_penalty_matrix(len(X)))
    """The matrix that you add is m by m. It needs a row and a column for each parameter, so its
    size is the number of columns of X."""
    full_identity_of_rows = _use_penalty_matrix(0.25, lambda X: np.eye(len(X)))
    """You add the whole m by m identity. The matrix needs a row and a column for each column of X,
    and a zero in the intercept's position."""
    ones_added_again = map_arguments(0.5, X=lambda X: solutions.add_bias(X))
    """You add a column of ones, but X already has one, so theta is one entry too long."""

    @mistake(credit=0.5)
    def ones_added_before_pinv(self, X: Array, y: Array, penalty: float) -> object:
        """Theta is one entry too long, since you add a second column of ones. X has one already."""
        X = solutions.add_bias(X)
        return np.linalg.pinv(X.T @ X + penalty * _build_penalty_matrix(X.shape[1])) @ X.T @ y

    penalty_outside_inverse = use_formula(
        0.25, lambda X, y, D, penalty: (inv(X.T @ X) + penalty * D) @ X.T @ y
    )
    """The penalty is added after the matrix has been inverted. Tip: Look at your parentheses: add
    first, then invert or solve."""
    never_inverted = use_formula(0.25, lambda X, y, gram: gram @ X.T @ y)
    """You multiply by the matrix where the equation has to be solved for theta. That takes
    `np.linalg.solve`, or the matrix's inverse."""
    inverted_entry_by_entry = use_formula(0.25, lambda X, y, gram: (1 / gram) @ X.T @ y)
    """You take the reciprocal of each entry, as `** -1` and `1 /` do on an array. That is not the
    inverse of the matrix: use `np.linalg.solve`."""
    features_standardised = map_arguments(
        0.5, X=lambda X: solutions.add_bias(solutions.standardize(X[:, 1:])[0])
    )
    """Your theta belongs to the standardised features. The caller does the scaling: fit the columns
    of X as they are."""
    penalty_times_2m = map_arguments(0.5, penalty=lambda y, penalty: penalty * 2 * len(y))
    """Your penalty acts 2m times too strongly, as if it were added to the cost J. Here it is added
    to the plain sum of the squared errors, so no m and no 2 appear in the equation."""
    penalty_over_2m = map_arguments(0.5, penalty=lambda y, penalty: penalty / (2 * len(y)))
    """Your penalty is divided by 2m. The 1/(2m) of the cost multiplies both terms, so it cancels
    when the gradient is set to zero."""
    penalty_times_half_m = map_arguments(0.5, penalty=lambda y, penalty: penalty * len(y) / 2)
    """Your penalty is multiplied by m/2. Both terms are plain sums of squares, so no m and no 2
    appear in the equation."""
    penalty_over_half_m = map_arguments(0.5, penalty=lambda y, penalty: penalty * 2 / len(y))
    """Your penalty is multiplied by 2/m. Any such factor in the gradient multiplies both terms, so
    it cancels when the gradient is set to zero."""
    penalty_rooted = map_arguments(0.5, penalty=lambda penalty: np.sqrt(penalty))
    """Your fit uses the square root of the penalty. The root belongs only in rows appended to X,
    which least squares then squares: `X.T @ X` takes the penalty itself."""
    more_than_theta = map_result(0.75, lambda result, X: (result, X @ result))
    """You return theta together with something else. Return theta alone: the caller can work out a
    cost or predictions from it."""
    intercept_apart = map_result(0.75, lambda result: (result[0], result[1:]))
    """You return the intercept and the other parameters as two results. Return one array, with the
    intercept first."""
    intercept_apart_and_last = map_result(0.75, lambda result: (result[1:], result[0]))
    """You return the features' parameters and then the intercept, as two results. Return one array,
    with the intercept first."""
