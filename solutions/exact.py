"""The closed-form solution of ordinary least squares."""

import numpy as np

from .arrays import Matrix, Vector


def normal_equation(X: Matrix, y: Vector) -> Vector:
    """Return the ordinary least squares theta, shape (n,)."""
    X = np.asarray(X, dtype=float)
    # The matrix on the left of the normal equation, shape (n, n).
    gram = X.T @ X
    # Reject dependent columns, at norm 1 so that units cancel.
    norms = np.sqrt(np.diag(gram))
    if 0 in norms or np.linalg.cond(gram / np.outer(norms, norms)) > 1e12:
        raise np.linalg.LinAlgError(
            "A column of X is a combination of the others, or nearly so. "
            "Drop it, or try least_squares or ridge."
        )
    # Solve gram @ theta = X.T @ y, without an inverse.
    return np.linalg.solve(gram, X.T @ y)


def least_squares(X: Matrix, y: Vector) -> Vector:
    """Return the least-squares theta, shape (n,), without forming X.T @ X."""
    m, n = X.shape
    if m < n:
        raise np.linalg.LinAlgError(f"{n} parameters need at least {n} rows, and X has {m}.")
    # Factorising [X, y] gives R and Q.T @ y without building Q.
    factor = np.asarray(np.linalg.qr(np.column_stack([X, y]), mode="r"))
    R, projected = factor[:n, :n], factor[:n, n]
    # Reject dependent columns, as normal_equation does.
    norms = np.linalg.norm(R, axis=0)
    if 0 in norms or np.linalg.cond(R / norms) > 1e12:
        raise np.linalg.LinAlgError(
            "A column of X is a combination of the others. Drop it, or use ridge."
        )
    # Solve R @ theta = Q.T @ y, where R is (n, n).
    return np.linalg.solve(R, projected)
