"""Exercise: write the training loop with a PyTorch loss and optimizer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Mistake, map_arguments, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _train_without_zero_grad(model: Any, batches: Any, lr: float) -> None:
    for X, y in batches:
        (model(X)[:, 0] - y).square().mean().backward()
        for p in model.parameters():
            p.data -= lr * p.grad


def _use_optimizer(credit: float, name: str, **options: float) -> Mistake:
    """Declare a right loop that uses the optimizer `name` of `torch.optim`, with `options`."""

    def train(model: Any, loader: Any, lr: float, epochs: int) -> None:
        import torch

        optimizer = getattr(torch.optim, name)(model.parameters(), lr=lr, **options)
        for X, y in epochs * list(loader):
            optimizer.zero_grad()
            (model(X)[:, 0] - y).square().mean().backward()
            optimizer.step()

    return use_formula(credit, train)


class TrainModel(Exercise):
    id = "train_model"
    title = "The training loop"
    section = "12.4"
    level = 2
    points = 3
    needs = ("torch",)
    tolerance = 1e-4
    seconds = 3
    statement = """
        Write `train_model(model, loader, lr, epochs)`, which trains `model` in place and returns
        nothing. Start from the parameters that the model has.

        Make `epochs` passes over `loader`. For each batch, take one step of plain SGD with
        learning rate `lr` on the mean squared error, with no half. For a batch of k rows the
        loader yields `X_batch`, shape (k, n), and `y_batch`, shape (k,). The model returns shape
        (k, 1).

        Feedback calls the model's initial parameters `theta`, bias first, and the loader's rows
        `X` and `y`.
    """
    hints = (
        "Make the loss function and the optimiser once, before the loops. The optimiser needs "
        "`model.parameters()`.",
        "For each batch: predict, make the two shapes match, compute the loss, clear the "
        "old gradients, backpropagate, update.",
    )
    explanation = """
        `squeeze(1)` turns the column of predictions into a 1-D tensor like the targets. The loop
        names no weight and no bias, so it will train any model with one output, a deep network
        included.
    """
    example = Case(X=[[1], [2], [3]], y=[2, 4, 6], theta=[0, 0], batch_size=3, lr=0.05, epochs=2)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, batch_size, epochs in ((5, 2, 3, 2), (8, 1, 4, 3)):
            X, y, theta = draw_numbers(rng, m, n), draw_numbers(rng, m), draw_numbers(rng, n + 1)
            lr = round(rng.uniform(0.021, 0.029), 3)
            yield Case(X=X, y=y, theta=theta, batch_size=batch_size, lr=lr, epochs=epochs)

    @staticmethod
    def observe(
        answer: Any, X: Array, y: Array, theta: Array, batch_size: int, lr: float, epochs: int
    ) -> Any:
        import torch
        from torch.utils.data import DataLoader, TensorDataset

        model = torch.nn.Linear(X.shape[1], 1)
        model.bias.data = torch.tensor(theta[:1]).float()
        model.weight.data = torch.tensor(theta[None, 1:]).float()
        dataset = TensorDataset(torch.tensor(X).float(), torch.tensor(y).float())
        answer(model, DataLoader(dataset, batch_size), lr, epochs)
        return torch.cat([model.bias, model.weight[0]])

    def measure(self, actual: Any, case: Case) -> Measurements:
        return {"bias and weights": actual}

    @also_right
    def without_optimizer(self, model: Any, loader: Any, lr: float, epochs: int) -> object:
        for X, y in epochs * list(loader):
            (model(X) - y[:, None]).square().mean().backward()
            for p in model.parameters():
                p.data -= lr * p.grad
            model.zero_grad()
        return model

    broadcast = map_arguments(
        0.25, loader=lambda loader: [(X, y.mean() + 0 * y) for X, y in loader]
    )
    """Every prediction is compared with every target in its batch, so the model learns only their
    mean. The predictions are a column and the targets are 1-D: make them match."""

    @mistake(credit=0.5)
    def never_cleared(self, model: Any, loader: Any, lr: float, epochs: int) -> None:
        """The gradients are never cleared, so each step uses the sum of all so far. `step()` does
        not clear them: call `zero_grad()`, with its parentheses, for every batch."""
        _train_without_zero_grad(model, epochs * list(loader), lr)

    @mistake(credit=0.5)
    def cleared_each_epoch(self, model: Any, loader: Any, lr: float, epochs: int) -> None:
        """The gradients are cleared once an epoch, and accumulate in between. Clear them for every
        batch."""
        for _ in range(epochs):
            model.zero_grad()
            _train_without_zero_grad(model, loader, lr)

    model_unchanged = use_formula(0, lambda: None)
    """The model that you were given has not changed. Tip: Check that `backward()` and `step()` are
    both called, with no `zero_grad()` between them, and that the optimiser holds this model's
    parameters."""
    one_epoch = map_arguments(0.25, epochs=lambda: 1)
    """Only one epoch takes place. Tip: Loop over the loader itself in every epoch, since an
    iterator is exhausted after one pass, and keep any `return` outside the loops."""
    epoch_short = map_arguments(0.5, epochs=lambda epochs: epochs - 1)
    """You make one pass too few. Tip: Look at where the range of epochs starts and ends."""
    last_batch_only = map_arguments(0.25, loader=lambda loader: list(loader)[-1:])
    """Only the last batch of each epoch leads to a step. Tip: Check the indentation: every batch
    needs its own `backward()` and `step()`."""
    first_batch_only = map_arguments(0.25, loader=lambda loader: list(loader)[:1])
    """Only the first batch of each epoch is used. Tip: `next(iter(loader))` starts again every
    time: use a `for` loop over the loader."""
    halved = map_arguments(0.5, lr=lambda lr: lr / 2)
    """Each step is half as long as it should be. The loss here is the mean squared error, without
    the half that $J$ has."""

    @mistake(credit=0.5)
    def divided_twice(self, model: Any, loader: Any, lr: float, epochs: int) -> None:
        """The gradient is divided by the batch size twice. `nn.MSELoss` is a mean already."""
        for X, y in epochs * list(loader):
            self.answer(model, [(X, y)], lr / len(y), 1)

    divided_by_batch_size = map_arguments(0.5, lr=lambda loader, lr: lr / loader.batch_size)
    """Each step is divided by the loader's batch size, for the second time: `nn.MSELoss` is a mean
    already."""

    @mistake(credit=0.5)
    def not_averaged(self, model: Any, loader: Any, lr: float, epochs: int) -> None:
        """Your loss is the sum of the squared errors in the batch. It should be their mean."""
        for X, y in epochs * list(loader):
            self.answer(model, [(X, y)], lr * len(y), 1)

    another_optimiser = _use_optimizer(0.5, "Adam")
    """Your steps are those of Adam, which rescales each partial derivative. Use plain SGD here."""
    momentum = _use_optimizer(0.5, "SGD", momentum=0.9)
    """Each step includes 0.9 times the previous step. Plain SGD has no `momentum`."""

    @mistake(credit=0.25)
    def loss_not_made(self, model: Any, loader: Any, lr: float, epochs: int) -> None:
        """A tensor is used where True or False is expected. Tip: That often happens when the
        predictions and targets go to `nn.MSELoss` itself. Make the loss function first, with empty
        parentheses, and then call that."""
        import torch

        for X, y in loader:
            torch.nn.MSELoss(model(X), y)

    default_rate = map_arguments(0.5, lr=lambda: 0.001)
    """Your learning rate is 0.001, the optimiser's default. Pass `lr` on to it."""
