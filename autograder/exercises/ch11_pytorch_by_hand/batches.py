"""Exercise: yield shuffled mini-batches."""

import random
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.ch11_pytorch_by_hand.shared import Tensor
from autograder.exercises.minibatches import draw_sorted_rows, find_row_indices, measure_epoch
from autograder.exercises.samples import Array


def _contains_targets(part: Array, y: Array) -> bool:
    return np.size(part) > 0 and np.allclose(
        np.ravel(part), y[find_row_indices(part, y)], atol=1e-4
    )


def _sample_rows(m: int, size: int, count: int, replace: bool = False) -> list[Array]:
    """Return `count` independent draws of `size` row indices."""
    rng = np.random.default_rng(0)
    return [rng.choice(m, size, replace) for _ in range(count)]


def _use_indices(credit: float, indices: Function) -> Mistake:
    """Declare a mistake that serves one batch for each index array or slice in `indices`."""
    return use_formula(
        credit, lambda X, y, indices: [(X[i], y[i]) for i in indices], indices=indices
    )


def _map_batches(credit: float, transform: Callable[[Tensor, Tensor], object]) -> Mistake:
    """Declare a mistake that serves `transform(X_batch, y_batch)` for each right batch."""
    return map_result(credit, lambda result: [transform(X, y) for X, y in result])


class Batches(Exercise):
    id = "batches"
    title = "Generate shuffled mini-batches"
    section = "11.4"
    level = 2
    points = 3
    needs = ("torch",)
    seconds = 3
    statement = """
        Write the generator `batches(X, y, batch_size)`. `X` is a tensor of shape (m, n) and `y` a
        tensor of shape (m,).

        Shuffle the rows, then yield pairs of tensors `(X_batch, y_batch)` with `batch_size` rows
        each. If some rows are left over, they make a last, shorter batch. Every row appears
        exactly once, with its own target, and then the generator stops. Do not change `X` or `y`.
        Any way of shuffling will do.
    """
    hints = (
        "Shuffle the row indices, not the data: `torch.randperm(m)` gives them in a random order.",
        "Cut that order into slices of `batch_size`. Indexing a tensor with a slice of "
        "row indices selects those rows, and the same indices apply to X and to y.",
    )
    explanation = """
        One permutation holds every row index once, so no row is lost or repeated, and using it
        for both tensors keeps each row with its target. The last slice simply stops at the end.
        The permutation is drawn inside the function, so every epoch gets a new order.
    """
    example = Case(X=np.arange(50.0)[:, None], y=np.arange(100.0, 150), batch_size=20)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, batch_size in ((60, 3, 20), (83, 2, 32), (73, 1, 24), (30, 1, 50)):
            X, y = draw_sorted_rows(rng, m, n)
            yield Case(X=X, y=y, batch_size=batch_size)

    @staticmethod
    def observe(answer: Any, X: Array, y: Array, batch_size: int) -> Any:
        from itertools import islice

        import torch

        iterator = answer(torch.from_numpy(X), torch.from_numpy(y), batch_size)
        items = [
            list(item) if isinstance(item, tuple | list) else [item]
            for item in islice(iterator, len(y) + 1)
        ]
        return items, all(torch.is_tensor(part) for item in items for part in item)

    def measure(self, actual: Any, case: Case) -> Measurements:
        items, are_tensors = actual
        is_swapped = all(len(item) == 2 and _contains_targets(item[0], case["y"]) for item in items)
        if is_swapped:
            items = [item[::-1] for item in items]
        is_paired = bool(items) and not is_swapped and all(len(item) == 2 for item in items)
        measurements = measure_epoch(items, case["X"], case["y"], case["batch_size"])
        form = "y first" if items and is_swapped else bool(is_paired and are_tensors)
        return {"it yields tensors in pairs, X first": form, **measurements}

    @also_right
    def with_random_shuffle(self, X: Tensor, y: Tensor, batch_size: int) -> Iterator[object]:
        rows = list(range(len(X)))
        random.shuffle(rows)
        while rows:
            batch_rows, rows = rows[:batch_size], rows[batch_size:]
            yield X[batch_rows], y[batch_rows].reshape(-1, 1)

    @also_right
    def as_seeded_list(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        order = np.random.default_rng(0).permutation(len(y))
        return list(zip(X[order].split(batch_size), y[order].split(batch_size), strict=True))

    @also_right
    def by_masks(self, X: Tensor, y: Tensor, batch_size: int) -> Iterator[object]:
        import torch

        group = torch.randperm(len(y), generator=torch.Generator().manual_seed(3)) // batch_size
        for group_index in group.unique().flip(0):
            yield X[group == group_index].float(), y[group == group_index].float()

    @also_right
    def by_loader(self, X: Tensor, y: Tensor, batch_size: int) -> Iterator[object]:
        from torch.utils.data import DataLoader, TensorDataset

        yield from DataLoader(TensorDataset(X, y), batch_size, shuffle=True)

    m = derive(lambda y: len(y))
    starts = derive(lambda m, batch_size: range(0, m, batch_size))
    count = derive(lambda starts: len(starts))
    order = derive(lambda m: np.random.default_rng(0).permutation(m))
    parts = derive(lambda order, starts: np.split(order, starts[1:]))

    @mistake(credit=0.5)
    def no_shuffle(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        """Your batches follow the order of the data, so the same rows are always in the same batch.
        Shuffle all the row indices before splitting them, and select the rows by those numbers.
        Shuffling whole batches, or within each one, is not enough."""
        sizes = [len(targets) for _, targets in self.answer(X, y, batch_size)]
        return list(zip(X.split(sizes), y.split(sizes), strict=True))

    yield_outside_loop = map_result(0.25, lambda result: list(result)[-1:])
    """Only the last batch is yielded. Tip: Often the `yield` is outside the loop: check its
    indentation."""
    first_batch_only = map_result(0.25, lambda result: list(result)[:1])
    """One batch is yielded, and then the generator stops. Tip: It needs a loop that yields batch
    after batch until the rows run out."""
    return_for_yield = map_result(0.25, lambda result: next(iter(result)))
    """You return one pair, where a sequence of pairs is expected. `return` ends the function at the
    first batch, whereas `yield` produces it and continues."""
    return_after_loop = map_result(0.25, lambda result: list(result)[-1])
    """You return the last pair alone. Produce each batch with `yield`, inside the loop."""
    short_batch_dropped = map_result(
        0.5, lambda result, batch_size: [pair for pair in result if len(pair[0]) == batch_size]
    )
    """The rows left over after the full batches are never yielded. They should make a last, shorter
    batch. Tip: For example, counting the batches as `m // batch_size` loses them."""
    last_batch_dropped = map_result(0.5, lambda result: list(result)[:-1])
    """The last batch is never yielded, even when it is full. Tip: Your loop stops a batch early:
    look at where its range ends."""
    first_batch_skipped = map_result(0.5, lambda result: list(result)[1:])
    """One full batch of rows is never yielded. Tip: Check that your loop starts at row 0."""
    last_row_dropped = _map_batches(0.5, lambda X, y: (X[:-1], y[:-1]))
    """Every batch is one row short, and those rows are never yielded. Tip: A slice stops before its
    end, so, for example, `X[first:last]` leaves out row `last`."""
    slice_one_short = map_result(
        0.5,
        lambda result, batch_size: [(X[: batch_size - 1], y[: batch_size - 1]) for X, y in result],
    )
    """Each full batch loses a row. Tip: A slice already stops before its end, so there is no need
    to subtract 1."""
    one_row_lost = map_arguments(0.5, X=lambda X: X[:-1], y=lambda y: y[:-1])
    """Exactly one row is never yielded. Tip: The row indices run from 0 to m - 1, and both `range`
    and a slice stop before their end: look for a stray 1."""

    @mistake(credit=0.5)
    def end_capped_early(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        """The last batch loses a row. Tip: Its slice should end at m, not at m - 1, since a slice
        stops before its end."""
        *others, (rows, targets) = self.answer(X, y, batch_size)
        return [*others, (rows[:-1], targets[:-1])]

    @mistake(credit=0.75)
    def empty_batch(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        """When `batch_size` divides m, you yield an extra batch with no rows, whose mean loss is
        NaN. There is a shorter batch only if rows are left over."""
        extra = [] if len(y) % batch_size else [(X[:0], y[:0])]
        return [*self.answer(X, y, batch_size), *extra]

    @mistake(credit=0.25)
    def rows_repeated(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        """Some rows appear more than once and others never. An epoch needs a single permutation.
        Tip: For example, drawing a new one for each batch repeats rows, and so does
        `random.shuffle` on a tensor."""
        indices = np.arange(len(y)) // 2 * 2
        return self.answer(X[indices], y[indices], batch_size)

    @mistake(credit=0.25)
    def reshuffled_each_batch(self, X: Tensor, y: Tensor, batch_size: int) -> Iterator[object]:
        """Different batches share rows, and other rows are never yielded. Tip: Shuffle once, before
        the loop, and give each batch the next part of that one order."""
        for start in range(0, len(y), batch_size):
            rows = np.random.default_rng(start).permutation(len(y))[start : start + batch_size]
            yield X[rows], y[rows]

    overlapping_batches = _use_indices(
        0.25, lambda m, batch_size, count: _sample_rows(m, min(batch_size, m), count)
    )
    """Your batches are all full and they overlap, so some rows repeat and others are missed. Cut
    one shuffled order into consecutive parts, each starting where the last one ended."""
    overlapping_and_few = _use_indices(
        0.25, lambda m, batch_size: _sample_rows(m, batch_size, m // batch_size)
    )
    """Your batches overlap, so some rows repeat and others are missed, and the short last batch
    never comes. Cut one shuffled order into consecutive parts, right to its end."""
    drawn_with_replacement = _use_indices(
        0.25, lambda m, batch_size, count: _sample_rows(m, batch_size, count, replace=True)
    )
    """Some rows repeat and others are missed. Tip: This happens when each batch is drawn at random.
    A shuffle puts all the row indices in a random order, once."""
    sliding_window = _use_indices(
        0.25, lambda m, batch_size, order: [order[i : i + batch_size] for i in range(m)]
    )
    """You yield m batches, each starting one row after the last. Tip: The start should move on by
    `batch_size`: give `range` a step."""
    pairs_broken = map_arguments(0.25, y=lambda y, order: y[order])
    """Rows of X are paired with other rows' targets. X and y must be indexed in the same shuffled
    order."""
    uneven_split = _use_indices(0.5, lambda order, count: np.array_split(order, count))
    """You divide the rows evenly among the batches. Each should have `batch_size` rows, and only
    the last may be shorter."""
    size_as_count = _use_indices(0.25, lambda order, batch_size: np.array_split(order, batch_size))
    """You make `batch_size` batches, but that number is the rows in each. Tip: `np.array_split`
    takes the number of parts, whereas a tensor's `split` takes their size."""
    never_stops = map_result(0.5, lambda result, m: list(result) * (m + 1))
    """The generator starts again after the last batch, so a loop over it never ends. It should make
    one pass, and the caller calls it again for each epoch."""
    not_tensors = _map_batches(0.75, lambda X, y: (X.numpy(), y.numpy()))
    """The batches are not tensors, so PyTorch cannot compute with them. Indexing a tensor with row
    indices gives a tensor, with no need to convert."""
    targets_first = _map_batches(0.5, lambda X, y: (y, X))
    """Each pair has the targets first. Yield the rows of X, then their targets."""
    last_batch_padded = _use_indices(
        0.5, lambda order, count, batch_size: np.resize(order, (count, batch_size))
    )
    """You fill up the last batch with rows that were yielded already, so those count twice. Let it
    be short."""
    slice_one_long = _use_indices(
        0.5, lambda order, starts, batch_size: [order[i : i + batch_size + 1] for i in starts]
    )
    """Each batch takes one row too many, which the next batch then repeats. A slice that starts at
    `start` should end at `start + batch_size`."""
    size_as_end = _use_indices(
        0.25, lambda order, starts, batch_size: [order[i:batch_size] for i in starts]
    )
    """Every batch after the first is empty. Tip: The second number in a slice is where it ends, not
    how long it is."""
    sliced_between_row_numbers = _use_indices(
        0.25, lambda parts: [slice(rows.min(), rows.max()) for rows in parts]
    )
    """Each batch is a contiguous slice of the data, of the wrong length, and the last row never
    appears. Tip: That happens when you slice between two of a batch's shuffled row indices, such as
    the smallest and the largest. They are scattered: index with all of them instead."""
    sliced_across_row_numbers = _use_indices(
        0.25, lambda parts: [slice(rows.min(), rows.max() + 1) for rows in parts]
    )
    """Your batches are long, contiguous slices of the data, and they overlap. Tip: That happens
    when you slice from the smallest of a batch's shuffled row indices to the largest, which
    includes every row between them. Index with the row indices themselves."""
    chunked = map_arguments(0.25, batch_size=lambda count: count)
    """Your batches have about m / `batch_size` rows each. Tip: `chunk` takes the number of parts,
    whereas `split` takes their size."""
    columns_counted = map_arguments(
        0.25, X=lambda X: X[: X.shape[1]], y=lambda X, y: y[: X.shape[1]]
    )
    """You yield only as many rows as X has columns. The rows are its first dimension."""

    @mistake(credit=0.25)
    def shuffle_returns_none(self, X: Tensor, y: Tensor, batch_size: int) -> object:
        """You index something that is None. Tip: If it came from `shuffle`, note that this reorders
        its argument in place and returns nothing."""
        order: Any = None
        return order[:batch_size]

    @mistake(credit=0.25)
    def range_shuffled(self, X: Tensor, y: Tensor, batch_size: int) -> None:
        """A `range` cannot be reordered. Make a list of it first."""
        random.shuffle(range(len(y)))  # type: ignore[arg-type]

    not_pairs = _map_batches(0.25, lambda X, _: X)
    """Each batch is a single object, where a pair is expected. Yield the rows of X and their
    targets together."""
