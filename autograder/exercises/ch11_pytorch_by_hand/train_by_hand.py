"""Exercise: debug a mini-batch training loop written with bare tensors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, mistake
from autograder.core.exercise import Measurements
from autograder.exercises.ch11_pytorch_by_hand.shared import Tensor, concatenate_flat, run_epoch
from autograder.exercises.samples import Array, draw_numbers


class TrainByHand(Exercise):
    id = "train_by_hand"
    title = "Fix the training loop"
    section = "11.6"
    kind = "debug"
    level = 3
    points = 3
    needs = ("torch",)
    tolerance = 1e-4
    statement = """
        `train_by_hand(X, y, lr, batch_size, epochs)` should start from zero and make `epochs`
        passes over the data. For each batch it should take one step on $J$, half the mean squared
        error, with learning rate `lr`. It returns `w`, shape (n,), and `b`, shape (1,). `X` is a
        tensor of shape (m, n) without ones, and `y` has shape (m,).

        This version runs without an error, but it has three bugs. Find and fix them. `batches`
        and `sgd_step` are correct.
    """
    starter = """
        w = torch.zeros(X.shape[1], requires_grad=True)
        b = torch.zeros(1, requires_grad=True)
        data = batches(X, y, batch_size)
        for _ in range(epochs):
            for X_batch, y_batch in data:
                errors = X_batch @ w + b - y_batch.reshape(-1, 1)
                loss = (errors**2).mean() / 2
                loss.backward()
                sgd_step([w, b], lr / batch_size)
        return w.detach(), b.detach()
    """
    hints = (
        "Print the shape of `errors`, and count how many steps are really taken.",
        "How many passes can a generator make? And how many times is the gradient divided by "
        "the size of the batch?",
    )
    explanation = """
        A generator is exhausted after one pass, so `batches` is called again for each epoch. The
        predictions are 1-D, so the targets stay 1-D: a column would broadcast the errors into a
        matrix. And `.mean()` has divided by the size of the batch, so the update must not divide
        again.
    """
    example = Case(X=[[1], [2], [3]], y=[2, 4, 6], lr=0.1, batch_size=3, epochs=2)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # No shuffle can matter: there is one batch, or else the rows are all alike.
        yield Case(
            X=draw_numbers(rng, 4, 2), y=draw_numbers(rng, 4) + 4, lr=0.1, batch_size=4, epochs=2
        )
        X, y = np.tile(draw_numbers(rng, 3), (5, 1)), np.tile(draw_numbers(rng, 1), 5)
        yield Case(X=X, y=y, lr=0.01, batch_size=3, epochs=3)

    @staticmethod
    def observe(answer: Any, X: Array, y: Array, lr: float, batch_size: int, epochs: int) -> Any:
        import torch

        return answer(torch.tensor(X).float(), torch.tensor(y).float(), lr, batch_size, epochs)

    def measure(self, actual: Any, case: Case) -> Measurements:
        w, b = actual
        return {"w and b": concatenate_flat([w, b])}

    @also_right
    def with_columns(self, X: Tensor, y: Tensor, lr: float, batch_size: int, epochs: int) -> object:
        w, b = X.new_zeros(X.shape[1], 1), X.new_zeros(1)
        order = np.random.default_rng(0).permutation(len(y))
        for _ in range(epochs):
            for rows in np.split(order, range(batch_size, len(y), batch_size)):
                errors = X[rows] @ w + b - y[rows, None]
                w, b = w - lr * X[rows].T @ errors / len(rows), b - lr * errors.mean()
        return w, b

    one_generator = map_arguments(0, epochs=lambda: 1)
    """Only one epoch takes place. Tip: This often means that one generator is reused: it is
    exhausted after its first pass, so each epoch needs a new one."""
    divided_twice = map_arguments(0, lr=lambda lr, batch_size: lr / batch_size)
    """The gradient is divided by the batch size twice. A mean has done it once already."""
    broadcast = map_arguments(0, y=lambda y: y.mean().expand(len(y)))
    """Every prediction is compared with every target in its batch, so the model learns only their
    mean. Print the shape of the errors: there should be one for each row."""
    missing_half = map_arguments(0, lr=lambda lr: 2 * lr)
    """Each step is twice as large as it should be. The loss is $J$, which is half the mean squared
    error."""

    @mistake(credit=0)
    def nominal_size(self, X: Tensor, y: Tensor, lr: float, batch_size: int, epochs: int) -> object:
        """The short last batch is divided by `batch_size`, so its step is too small. Take the
        mean over the rows that the batch really has."""
        rows, theta = np.column_stack([X, np.ones(len(y))]), np.zeros(X.shape[1] + 1)
        for _ in range(epochs):
            theta = run_epoch(rows, y.numpy(), theta, batch_size, lambda _: lr / batch_size)
        return theta[:-1], theta[-1:]
