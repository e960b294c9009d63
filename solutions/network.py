"""Backpropagation through a neural network with one hidden layer."""

import numpy as np

from .arrays import Matrix, Vector
from .logistic import sigmoid


def network_gradients(
    X: Matrix, y: Vector, W: Matrix, v: Vector, b: float
) -> tuple[Matrix, Vector, float]:
    """Return the gradients of the log loss with respect to `W` (n, k), `v` (k,) and `b`."""
    # Forward pass: keep the activations A, shape (m, k).
    A = np.tanh(X @ W)
    p = sigmoid(A @ v + b)
    # Backward pass: dz is the gradient of J at the logits, shape (m,).
    dz = (p - y) / len(y)
    # Back through v, and then through tanh, shape (m, k).
    dU = np.outer(dz, v) * (1 - A**2)
    # For each layer: its transposed input times its output's gradient.
    return X.T @ dU, A.T @ dz, float(dz.sum())
