"""Exercise: solve least squares by QR decomposition."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.exercise import Measurements
from autograder.core.mistakes import derive, use_formula
from autograder.exercises.ch05_many_features.normal_equation import NormalEquation
from autograder.exercises.samples import Array, draw_numbers, generate_datasets


class LeastSquares(Exercise):
    id = "least_squares"
    title = "Least squares by QR factorisation"
    section = "5.6"
    level = 3
    points = 3
    statement = """
        Write `least_squares(X, y)`, which returns the same theta as the normal equation, shape
        (n,), using `np.linalg.qr`.

        `X` has shape (m, n), with m at least n, and already holds the column of ones; `y` has shape
        (m,). Some cases have columns so nearly parallel that the normal equation fails, and there
        your theta must keep six correct digits. No column is an exact linear combination of the
        others. `lstsq`, `pinv`, `polyfit` and scikit-learn are off limits.
    """
    hints = (
        "`np.linalg.qr(X)` returns Q, shape (m, n), and R, shape (n, n).",
        r"Solve $R\theta = Q^\top y$. The digits are lost as soon as you form $X^\top X$.",
    )
    explanation = """
        `Q, R = np.linalg.qr(X)` followed by `np.linalg.solve(R, Q.T @ y)` earns full marks. The
        reference adds two things. With y as an extra column, the last column of the triangular
        factor holds `Q.T @ y`, so the large matrix Q is never built. And it raises an error if the
        solution is not unique, after scaling each column to norm 1 so that units do not matter.
    """
    example = NormalEquation.example
    off_limits = (
        "sklearn",
        "numpy.linalg.lstsq",
        "numpy.linalg.pinv",
        "numpy.polyfit",
        "scipy.linalg.lstsq",
        "scipy.linalg.pinv",
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y in generate_datasets(rng, (5, 2), (3, 3), (9, 4)):
            yield Case(X=X, y=y)
        # Two features that differ in the seventh digit, and targets that they fit exactly.
        ((X, _),) = generate_datasets(rng, (8, 3))
        X[:, 2] = X[:, 1] + 2e-7 * X[:, 2]
        theta = draw_numbers(rng, 3)
        yield Case(X=X, y=X @ theta, _theta=theta)

    def measure(self, actual: Array, case: Case) -> Measurements:
        if "_theta" not in case:
            return {"theta": actual}
        error = np.abs(np.reshape(actual, 3) - case["_theta"]).max()
        return {"six digits survive nearly parallel columns": bool(error < 1e-6)}

    @also_right
    def back_substitution(self, X: Array, y: Array) -> object:
        Q, R = np.linalg.qr(X)
        theta = np.zeros(len(R))
        for j in reversed(range(len(R))):
            theta[j] = (Q[:, j] @ y - R[j] @ theta) / R[j, j]
        return theta

    @also_right
    def inverse_of_r(self, X: Array, y: Array) -> object:
        Q, R = np.linalg.qr(X)
        return np.linalg.inv(R) @ Q.T @ y

    Q = derive(lambda X: np.linalg.qr(X).Q)
    R = derive(lambda X: np.linalg.qr(X).R)

    digits_lost = use_formula(0.25, lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y)
    """Your theta is right on well-conditioned data, but inaccurate when two columns are nearly
    parallel. Tip: The usual cause is forming `X.T @ X` or `X.T @ y`, which Q and R make
    unnecessary."""
    never_solved = use_formula(0.25, lambda Q, y: Q.T @ y)
    """You return `Q.T @ y`, which equals R times theta. One triangular system is still to be
    solved."""
    multiplied_by_r = use_formula(0.25, lambda Q, R, y: R @ Q.T @ y)
    """The result equals `R @ Q.T @ y`. In the equation, R multiplies theta, so the system must be
    solved for theta."""
    r_transposed = use_formula(0.25, lambda Q, R, y: np.linalg.solve(R.T, Q.T @ y))
    """The result solves the system with the transpose of R in place of R. Only Q is transposed in
    the equation."""
    q_not_transposed = use_formula(0.25, lambda Q, R, y: np.linalg.solve(R, Q @ y))
    """The result is as if y were multiplied by Q, whose shape fits only when X is square. The
    equation has the transpose of Q."""
    diagonal_only = use_formula(0.25, lambda Q, R, y: Q.T @ y / np.diag(R))
    """The entries above the diagonal of R have no effect on your result. Each equation but the last
    also involves the later parameters, so back substitution, for example, must run from the last
    row to the first."""
