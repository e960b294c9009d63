"""Training with PyTorch's own loader, layer, loss and optimiser."""

import torch
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

from .arrays import Matrix, Vector


def make_loader(X: Matrix, y: Vector, batch_size: int) -> DataLoader[tuple[torch.Tensor, ...]]:
    """Return a loader of float32 (X, y) batches that shuffles again on every pass."""
    # NumPy's floats are 64-bit, but layers expect 32-bit input.
    dataset = TensorDataset(
        torch.tensor(X, dtype=torch.float32), torch.tensor(y, dtype=torch.float32)
    )
    return DataLoader(dataset, batch_size=batch_size, shuffle=True)


def layer_from_theta(theta: Vector) -> nn.Linear:
    """Return a trainable layer that predicts as theta does, from X without the ones."""
    layer = nn.Linear(len(theta) - 1, 1)
    with torch.no_grad():
        layer.bias.copy_(torch.tensor(theta[:1]))
        layer.weight.copy_(torch.tensor(theta[1:]))
    return layer


def train_model(
    model: nn.Module, loader: DataLoader[tuple[torch.Tensor, ...]], lr: float, epochs: int
) -> None:
    """Train the model in place, with one SGD step on the mean squared error of each batch."""
    mse = nn.MSELoss()
    optimizer = torch.optim.SGD(model.parameters(), lr=lr)
    for _ in range(epochs):
        for X_batch, y_batch in loader:
            # squeeze(1) turns shape (k, 1) into the targets' (k,).
            loss = mse(model(X_batch).squeeze(1), y_batch)
            # Clear the old gradients, backpropagate, and update.
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()


def loader_mse(model: nn.Module, loader: DataLoader[tuple[torch.Tensor, ...]]) -> float:
    """Return the model's mean squared error over all the rows that the loader holds."""
    squared_error_sum, row_count = 0.0, 0
    with torch.no_grad():
        for X_batch, y_batch in loader:
            errors = model(X_batch).squeeze(1) - y_batch
            # Batches can differ in size, so sum now and divide last.
            squared_error_sum += (errors**2).sum().item()
            row_count += len(y_batch)
    return squared_error_sum / row_count
