"""Training in PyTorch with nothing but tensors and autograd."""

from collections.abc import Callable, Iterable, Iterator

import torch


def synthetic_data(
    w: torch.Tensor, b: float, m: int, noise: float
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return standard normal X, shape (m, n), and y = Xw + b plus normal noise, shape (m,)."""
    X = torch.randn(m, len(w))
    # X @ w and the noise both have shape (m,).
    y = X @ w + b + noise * torch.randn(m)
    return X, y


def autograd_slopes(f: Callable[[torch.Tensor], torch.Tensor], theta: torch.Tensor) -> torch.Tensor:
    """Return the gradient of f at theta, shape (n,), and leave theta as it was."""
    tracked = theta.clone().requires_grad_()
    (derivatives,) = torch.autograd.grad(f(tracked), tracked)
    return derivatives


def batches(
    X: torch.Tensor, y: torch.Tensor, batch_size: int
) -> Iterator[tuple[torch.Tensor, torch.Tensor]]:
    """Yield (X, y) pairs of batch_size rows: one shuffled pass over every row."""
    # One permutation holds every row index exactly once.
    order = torch.randperm(len(y))
    for start in range(0, len(y), batch_size):
        rows = order[start : start + batch_size]
        # The same indices keep each row with its target.
        yield X[rows], y[rows]


def sgd_step(params: Iterable[torch.Tensor], lr: float) -> None:
    """Subtract lr times its gradient from each tensor in place, and clear the gradient."""
    # Keep the update out of the computational graph.
    with torch.no_grad():
        for p in params:
            if p.grad is not None:
                p -= lr * p.grad
                # The next backward pass would add to this gradient.
                p.grad.zero_()


def train_by_hand(
    X: torch.Tensor, y: torch.Tensor, lr: float, batch_size: int, epochs: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Return w, shape (n,), and b, shape (1,), after mini-batch SGD on J from zero."""
    w = torch.zeros(X.shape[1], requires_grad=True)
    b = torch.zeros(1, requires_grad=True)
    for _ in range(epochs):
        # Each epoch gets a new generator, and so a new order.
        for X_batch, y_batch in batches(X, y, batch_size):
            # Forward pass: one error for each row of the batch.
            errors = X_batch @ w + b - y_batch
            loss = (errors**2).mean() / 2
            # Backpropagation fills in w.grad and b.grad.
            loss.backward()
            sgd_step([w, b], lr)
    # Return the values without gradient tracking.
    return w.detach(), b.detach()
