"""Exercise: debug the mean squared error over a `DataLoader`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class LoaderMse(Exercise):
    id = "loader_mse"
    title = "Fix an MSE that depends on the batch size"
    section = "12.4"
    kind = "debug"
    level = 2
    needs = ("torch",)
    tolerance = 1e-4
    statement = """
        `loader_mse(model, loader)` should return the model's mean squared error over all the rows
        in the loader, as one number. For a batch of k rows the loader yields `X_batch`, shape
        (k, n), and `y_batch`, shape (k,). The model returns shape (k, 1).

        The size of the batches should make no difference, yet this version's result changes with
        it. Find and fix the two bugs.

        Feedback calls the model's parameters `theta`, bias first, and the loader's rows `X` and
        `y`.
    """
    starter = """
        scores = []
        with torch.no_grad():
            for X_batch, y_batch in loader:
                errors = model(X_batch) - y_batch
                scores.append((errors**2).mean().item())
        return sum(scores) / len(scores)
    """
    hints = (
        "Print the shape of `errors`.",
        "One batch has the squared errors 0 and 0, and the last has just 9. What is the mean of "
        "all three, and what is the mean of the two batches' means?",
    )
    explanation = """
        The predictions are made 1-D, so that each is compared with its own target only. A mean of
        the batches' means would give a short batch the same weight as a full one, so we add up
        the squared errors and the row counts, and divide once at the end.
    """
    example = Case(X=[[1], [2], [3]], y=[1, 2, 6], theta=[0, 1], batch_size=2)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, batch_size in ((5, 1, 3), (9, 3, 4)):
            X, y, theta = draw_numbers(rng, m, n), draw_numbers(rng, m), draw_numbers(rng, n + 1)
            yield Case(X=X, y=y, theta=theta, batch_size=batch_size)

    @staticmethod
    def observe(answer: Any, X: Array, y: Array, theta: Array, batch_size: int) -> Any:
        import torch
        from torch.utils.data import DataLoader, TensorDataset

        model = torch.nn.Linear(X.shape[1], 1)
        model.bias.data = torch.tensor(theta[:1]).float()
        model.weight.data = torch.tensor(theta[None, 1:]).float()
        dataset = TensorDataset(torch.tensor(X).float(), torch.tensor(y).float())
        return answer(model, DataLoader(dataset, batch_size))

    @also_right
    def with_weighted_means(self, model: Any, loader: Any) -> object:
        row_counts_and_means = [
            (len(y), (model(X) - y[:, None]).square().mean()) for X, y in loader
        ]
        return sum(row_count * mean for row_count, mean in row_counts_and_means) / len(
            loader.dataset
        )

    m = derive(lambda loader: len(loader.dataset))
    batch_means = derive(lambda answer, model, loader: [answer(model, [batch]) for batch in loader])

    mean_of_means = use_formula(0, lambda batch_means: sum(batch_means) / len(batch_means))
    """You average the batches' means, so each row of the short last batch counts for more than the
    others. Every row should count once."""

    @mistake(credit=0)
    def broadcast(self, model: Any, loader: Any) -> object:
        """Every prediction is compared with every target in its batch. The predictions are a column
        and the targets are 1-D: make them match."""
        total = sum(len(y) * (model(X) - y).square().mean() for X, y in loader)
        return total / sum(len(y) for _, y in loader)

    broadcast_sum = use_formula(
        0, lambda model, loader, m: sum((model(X) - y).square().sum() for X, y in loader) / m
    )
    """You add up a matrix that compares every prediction with every target in its batch. The
    predictions are a column and the targets are 1-D: make them match."""
    divided_by_batches = map_result(0, lambda result, loader, m: result * m / len(loader))
    """You divide the total by the number of batches, which is what `len(loader)` counts. Divide by
    the number of rows."""
    nominal_size = map_result(
        0, lambda result, loader, m: result * m / len(loader) / loader.batch_size
    )
    """You count the short last batch as if it were full. Count the rows that it has."""
    divided_twice = use_formula(0, lambda batch_means, m: sum(batch_means) / m)
    """You add up the batches' means and then divide by the rows, which divides twice. Add up the
    squared errors themselves."""
