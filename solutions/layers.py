"""What PyTorch's layers and losses compute, written out in NumPy."""

from .arrays import Matrix, Vector


def linear_forward(X: Matrix, weight: Matrix, bias: Vector) -> Matrix:
    """Return what a linear layer with k outputs returns for X, shape (m, k)."""
    # (m, n) @ (n, k) is (m, k); the bias is added to every row.
    return X @ weight.T + bias


def matching_rate(alpha: float, batch_size: int, reduction: str) -> float:
    """Return the learning rate at which MSELoss(reduction) steps as J does with alpha."""
    gradient_factors = {"mean": 2, "sum": 2 * batch_size}
    return alpha / gradient_factors[reduction]
