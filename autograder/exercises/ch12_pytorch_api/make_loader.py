"""Exercise: build a shuffling `DataLoader` from arrays."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Mistake, map_arguments, map_result, use_formula
from autograder.exercises.minibatches import MIN_SHUFFLE_ROWS, draw_sorted_rows, measure_epoch
from autograder.exercises.samples import Array


def _build_dataset(X: Array, y: Array, X_dtype: str = "float32", y_dtype: str = "float32") -> Any:
    import torch

    tensors = torch.tensor(X.astype(X_dtype)), torch.tensor(y.astype(y_dtype))
    return torch.utils.data.TensorDataset(*tensors)


def _use_loader(credit: float, *dtypes: str, shuffle: bool = True) -> Mistake:
    """Declare a mistake that returns a loader with these `dtypes` for X and y, and `shuffle`."""

    def build_loader(X: Array, y: Array, batch_size: int) -> object:
        from torch.utils.data import DataLoader

        return DataLoader(_build_dataset(X, y, *dtypes), batch_size, shuffle)

    return use_formula(credit, build_loader)


class MakeLoader(Exercise):
    id = "make_loader"
    title = "From arrays to a loader"
    section = "12.1"
    needs = ("torch",)
    seconds = 3
    statement = """
        Write `make_loader(X, y, batch_size)`, which returns a `DataLoader` for training. `X` and
        `y` are 64-bit NumPy arrays of shapes (m, n) and (m,).

        The loader yields pairs `(X_batch, y_batch)` of **32-bit** tensors, as PyTorch's layers
        expect. Every pass over it yields each row once, in a new random order, in batches of
        `batch_size` and a shorter last one if rows are left over. `y_batch` stays 1-D, like `y`.
    """
    hints = (
        "There are three stages: arrays to tensors, tensors to a dataset, dataset to a loader.",
        "A tensor made from a NumPy array keeps its 64 bits unless you give a `dtype`. "
        "And a loader does not shuffle by default.",
    )
    explanation = """
        The dataset keeps each row with its target, and `shuffle=True` draws a new order for every
        pass. We return the loader itself: `iter(loader)` would be exhausted after one pass.
    """
    example = Case(X=np.arange(50.0)[:, None], y=10 * np.arange(50.0), batch_size=20)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, batch_size in ((44, 1, 22), (58, 3, 21)):
            X, y = draw_sorted_rows(rng, m, n)
            yield Case(X=X, y=y, batch_size=batch_size)

    @staticmethod
    def observe(answer: Any, X: Array, y: Array, batch_size: int) -> Any:
        from itertools import islice

        import torch

        loader = answer(X, y, batch_size)
        first_epoch, second_epoch = (
            [list(pair) for pair in islice(loader, len(y) + 1)] for _ in range(2)
        )
        is_float32 = all(part.dtype == torch.float32 for pair in first_epoch for part in pair)
        return first_epoch, second_epoch, is_float32

    def measure(self, actual: Any, case: Case) -> Measurements:
        first_epoch, second_epoch, is_float32 = actual
        order, next_order = (
            [t for _, y in epoch for t in np.ravel(y)] for epoch in (first_epoch, second_epoch)
        )
        is_repeatable = 0 < len(order) == len(next_order)
        is_reordered = order != next_order or len(order) < MIN_SHUFFLE_ROWS
        return {
            **measure_epoch(first_epoch, case["X"], case["y"], case["batch_size"]),
            "the batches are 32-bit tensors": bool(first_epoch and is_float32),
            "a second pass serves the rows again": is_repeatable,
            "each pass has a new order": is_repeatable and is_reordered,
        }

    @also_right
    def from_a_list(self, X: Array, y: Array, batch_size: int) -> object:
        import torch

        rows: Any = list(zip(X.astype("float32"), y.astype("float32")[:, None], strict=True))
        generator = torch.Generator().manual_seed(0)
        return torch.utils.data.DataLoader(rows, batch_size, shuffle=True, generator=generator)

    no_shuffle = _use_loader(0.5, shuffle=False)
    """The rows come in the order of the data. A loader does not shuffle by default."""
    shuffled_once = map_result(0.75, lambda result: list(result))
    """The rows are shuffled, but every pass has the same order. Tip: Leave the shuffling to the
    loader, which does it again for each pass."""
    one_generator = map_result(0.5, lambda result: iter(result))
    """A second pass yields nothing, so only the first epoch would train. Return the loader itself,
    not an iterator or a generator over it."""
    wrong_precision = _use_loader(0.5, "float64", "float64")
    """The batches are not both 32-bit tensors, so a layer may refuse them. A tensor keeps the 64
    bits of its array unless you convert it, and that goes for X and for y."""

    @mistake(credit=0.5)
    def short_batch_dropped(self, X: Array, y: Array, batch_size: int) -> object:
        """The rows left over after the full batches are missing. `drop_last=True`, for example,
        discards them."""
        kept_count = len(y) // batch_size * batch_size
        return self.answer(X[:kept_count], y[:kept_count], batch_size)

    one_row_batches = map_arguments(0.5, batch_size=lambda: 1)
    """Each batch holds one row, which is a loader's default. Pass `batch_size` on to it."""
    dataset_returned = use_formula(0.25, lambda X, y: _build_dataset(X, y))
    """Your result yields single rows in the order of the data, as a dataset does. Pass the dataset
    to a `DataLoader`, with the batch size and shuffling on, and return that."""
    whole_number_targets = _use_loader(0.5, "float32", "int64")
    """The targets are truncated. Integers are for class labels: in regression y is a 32-bit float,
    like X."""

    @mistake(credit=0.25)
    def arrays_in_dataset(self, X: Array, y: Array, batch_size: int) -> object:
        """This error often means that `TensorDataset` was given a NumPy array. Convert both X and y
        to tensors first."""
        from torch.utils.data import TensorDataset

        return TensorDataset(X, y)  # type: ignore[arg-type]
