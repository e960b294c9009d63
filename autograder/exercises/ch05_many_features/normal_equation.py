"""Exercise: solve the normal equation."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, probes
from autograder.core.exercise import Answer, Measurements
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.results import elide_extra_results
from autograder.exercises.samples import Array, generate_datasets, prepend_ones
from autograder.reference import solutions


class NormalEquation(Exercise):
    id = "normal_equation"
    title = "Solve the normal equation"
    section = "5.4"
    statement = r"""
        Write `normal_equation(X, y)`, which returns the ordinary least squares theta, shape (n,):
        the solution of $X^\top X \theta = X^\top y$.

        `X` has shape (m, n) and already holds the column of ones, and `y` has shape (m,). You may
        assume that no column is a linear combination of the others. Anything in `np.linalg` is
        allowed; scikit-learn is off limits.
    """
    hints = (
        r"The equation has the form $A\theta = b$. What are $A$ and $b$, and their shapes?",
        "`@` is the matrix product, `.T` transposes, and `np.linalg.solve(A, b)` does the rest.",
    )
    explanation = """
        `solve` finds theta without building an inverse, which is less work and usually more
        accurate. The exercise does not require the check before it. That check rejects linearly
        dependent columns, for which `solve` may return an arbitrary theta without an error (section
        5.5).
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[11, 15, 16])
    off_limits = ("sklearn",)
    has_custom_probe = False

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (5, 2), (6, 3), (3, 3), (12, 5)):
            yield Case(X=X, y=y)

    @staticmethod
    def observe(answer: Answer, X: Array, y: Array) -> Any:
        # No right answer inverts a singular matrix here, and rounding must not decide a mark.
        with probes.reject_singular_inversions():
            return answer(X, y)

    def measure(self, actual: Any, case: Case) -> Measurements:
        return {self.id: elide_extra_results(actual, case["X"].shape[1])}

    @also_right
    def with_an_inverse(self, X: Array, y: Array) -> object:
        return np.linalg.inv(X.T.dot(X)).dot(X.T).dot(y)

    @also_right
    def with_a_pseudoinverse(self, X: Array, y: Array) -> object:
        return np.linalg.pinv(X.T @ X) @ X.T @ y.reshape(-1, 1)

    @also_right
    def with_lstsq(self, X: Array, y: Array) -> object:
        return np.linalg.lstsq(X, y)[0].tolist()

    A = derive(lambda X: prepend_ones(X))

    never_inverted = use_formula(0.25, lambda X, y: X.T @ X @ X.T @ y)
    """The result is the right-hand side multiplied by `X.T @ X`. In the equation, that matrix
    multiplies theta, so it needs `solve` or an inverse."""
    reciprocal_for_inverse = use_formula(0.25, lambda X, y: 1 / (X.T @ X) @ X.T @ y)
    """The result uses the reciprocal of each entry of `X.T @ X`, which is what `** -1` and `1 /`
    compute on an array. That is not the matrix inverse: look in `np.linalg`."""
    divided_by_matrix = use_formula(0.25, lambda X, y: X.T @ y / (X.T @ X))
    """The result is a matrix: the right-hand side divided element-wise by `X.T @ X`, as `/` does.
    Solving a matrix equation takes `solve` or an inverse."""
    right_side_alone = use_formula(0.25, lambda X, y: X.T @ y)
    """You return `X.T @ y`, the right-hand side. The equation is still to be solved."""
    target_left_out = use_formula(0.25, lambda X: np.linalg.pinv(X))
    """You return a matrix of shape (n, m) that does not depend on y. It still has to be multiplied
    by the targets."""
    inverse_of_x = use_formula(0.25, lambda X, y: np.linalg.solve(X, y))
    """A matrix that is not square is inverted or passed to `solve`. Tip: X itself is not square in
    general, but `X.T @ X` is."""
    star_in_the_product = use_formula(0.25, lambda X, y: np.linalg.inv(X.T * X) @ X.T @ y)
    """X and its transpose are multiplied element-wise, as `*` does on arrays. The matrix product is
    `@`."""
    star_after_the_inverse = use_formula(0.25, lambda X, y: np.linalg.inv(X.T @ X) * (X.T @ y))
    """The inverse is multiplied element-wise, as `*` does on arrays, so you get a matrix in place
    of theta. The matrix product is `@`."""
    star_before_the_target = use_formula(0.25, lambda X, y: np.linalg.pinv(X) * y)
    """The last product, with y, is taken element-wise, as `*` does on arrays, so the rows are never
    added up. The matrix product is `@`."""
    transpose_left_out = use_formula(0.25, lambda X, y: np.linalg.inv(X.T @ X) @ X @ y)
    """The right-hand side uses X where it needs the transpose of X, so the shapes fit only when X
    is square. Write each factor's shape under the formula."""
    ones_added_again = use_formula(0.5, lambda A, y: np.linalg.pinv(A, rcond=1e-10) @ y)
    """You return one parameter too many, with the intercept shared between the first two. X already
    holds the column of ones: do not add another."""
    singular_matrix_built = use_formula(0.25, lambda A, y: np.linalg.inv(A.T @ A) @ A.T @ y)
    """A matrix is singular, although `X.T @ X` is not. Tip: A common cause is a second column of
    ones: X holds one already."""
    product_the_wrong_way_round = use_formula(0.25, lambda X, y: np.linalg.inv(X @ X.T) @ X.T @ y)
    """The behaviour matches inverting `X @ X.T`, which is m by m. With the transpose on the left,
    there is one equation for each of the n parameters."""
    inverse_of_a_vector = use_formula(0.25, lambda X, y: np.linalg.inv(X.T @ X @ X.T @ y))
    """A 1-D array is being inverted. Tip: A parenthesis may close too late. Only `X.T @ X` is
    inverted, and y is multiplied in afterwards."""
    inverse_alone = use_formula(0.25, lambda X: np.linalg.inv(X.T @ X))
    """You return the inverse of `X.T @ X`, which must still be multiplied by the right-hand
    side."""
    ones_dropped = map_arguments(0.5, X=lambda X: X[:, 1:])
    """The result is the fit without the column of ones, which forces the line through the origin.
    Use every column of X."""
    intercept_left_out = map_result(0.5, lambda result: result[1:])
    """You return the coefficients without the intercept. Theta has one entry for every column of X,
    the ones included."""
    predictions_returned = map_result(0.25, lambda result, X: X @ result)
    """You return the m fitted values. Return the n parameters that produce them."""
    whole_lstsq_result = use_formula(0.75, lambda X, y: np.linalg.lstsq(X, y))
    """You return all four results of `lstsq`. Theta is the first of them."""
    one_column_at_a_time = use_formula(0.25, lambda X, y: X.T @ y / np.sum(X**2, axis=0))
    """Each parameter is fitted as if its column were the only one. The columns are not
    perpendicular, so all n equations must be solved together, with the whole of `X.T @ X`."""
    fitted_on_scaled_rows = map_arguments(
        0.5, X=lambda X: prepend_ones(solutions.standardize(X[:, 1:])[0])
    )
    """Your theta belongs to standardised features, so its predictions from X itself are wrong. The
    normal equation needs no scaling: solve with X as it is."""
    identity_added = use_formula(
        0.5, lambda X, y: np.linalg.solve(X.T @ X + np.eye(X.shape[1]), X.T @ y)
    )
    """The result is as if the identity matrix were added to `X.T @ X`. That is the L2 penalty of
    chapter 9, which moves theta away from the minimum of the cost."""
    more_than_theta = map_result(0.75, lambda result, X: (result, X @ result))
    """You return theta together with something else. Return theta alone: the caller can work out a
    cost or predictions from it."""
    intercept_apart = map_result(0.75, lambda result: (result[0], result[1:]))
    """You return the intercept and the other parameters as two results. Return one array, with the
    intercept first."""
    intercept_apart_and_last = map_result(0.75, lambda result: (result[1:], result[0]))
    """You return the features' parameters and then the intercept, as two results. Return one array,
    with the intercept first."""
