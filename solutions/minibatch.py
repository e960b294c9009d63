"""Mini-batch gradient descent in NumPy."""

from .arrays import Matrix, Vector
from .descent import gradient


def minibatch_epoch(X: Matrix, y: Vector, theta: Vector, alpha: float, batch_size: int) -> Vector:
    """Return theta after one step for each batch, taking the rows in the order given."""
    for start in range(0, len(y), batch_size):
        # The last slice stops at the end, so it may be shorter.
        rows = slice(start, start + batch_size)
        # The gradient is a mean over this batch's rows only.
        theta = theta - alpha * gradient(X[rows], y[rows], theta)
    return theta
