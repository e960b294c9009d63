"""Exercise: run one epoch of mini-batch gradient descent in NumPy."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Mistake, map_arguments, use_formula
from autograder.exercises.ch11_pytorch_by_hand.shared import run_epoch
from autograder.exercises.samples import Array, draw_numbers, prepend_ones


def _use_divisor(credit: float, get_divisor: Callable[[int, int, int], int]) -> Mistake:
    """Declare an epoch that divides each summed gradient by `get_divisor(rows, batch_size, m)`."""

    def run_with_divisor(X: Array, y: Array, theta: Array, alpha: float, batch_size: int) -> Array:
        return run_epoch(
            X, y, theta, batch_size, lambda rows: alpha / get_divisor(rows, batch_size, len(y))
        )

    return use_formula(credit, run_with_divisor)


def _select_rows(credit: float, get_rows: Callable[[int, int], slice]) -> Mistake:
    """Declare a right epoch over the rows `get_rows(m, batch_size)` only."""
    return map_arguments(
        credit,
        X=lambda X, batch_size: X[get_rows(len(X), batch_size)],
        y=lambda y, batch_size: y[get_rows(len(y), batch_size)],
    )


class MinibatchEpoch(Exercise):
    id = "minibatch_epoch"
    title = "One epoch in NumPy"
    section = "11.4"
    level = 2
    statement = """
        Write `minibatch_epoch(X, y, theta, alpha, batch_size)`, which returns theta, shape (n,),
        after one epoch. These are NumPy arrays, and `X` holds the column of ones.

        Cut the rows, in the order given, into batches of `batch_size`. The last may be shorter.
        For each batch take one step with learning rate `alpha`, using the gradient of $J$ on that
        batch alone. Do not shuffle, and do not change the caller's `theta`. You may call
        `gradient` from chapter 4.
    """
    hints = (
        "`range(0, len(y), batch_size)` gives the first row of each batch.",
        "A slice that runs past the end just stops there, so the last batch needs no special "
        "case. Slice X and y alike, and let `gradient` do the averaging.",
    )
    explanation = """
        `gradient` divides by the number of rows that it is given, so the short batch is averaged
        correctly. Each step starts from the theta that the one before it reached. With a
        `batch_size` of m or more, this is one step of the gradient descent of chapter 4.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[2, 4, 6], theta=[0, 0], alpha=0.1, batch_size=2)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, batch_size in ((5, 2, 3), (6, 3, 2), (4, 2, 8), (10, 3, 4)):
            X = prepend_ones(draw_numbers(rng, m, n - 1))
            alpha = round(rng.uniform(0.03, 0.09), 2)
            theta = draw_numbers(rng, n)
            yield Case(X=X, y=draw_numbers(rng, m), theta=theta, alpha=alpha, batch_size=batch_size)

    @also_right
    def row_by_row(self, X: Array, y: Array, theta: Array, alpha: float, batch_size: int) -> object:
        gradients = []
        for i in range(len(y)):
            gradients.append((X[i] @ theta - y[i]) * X[i])
            if len(gradients) == batch_size or i == len(y) - 1:
                theta, gradients = theta - alpha * np.mean(gradients, axis=0), []
        return list(theta)

    short_batch_dropped = _select_rows(0.5, lambda m, size: np.s_[: m // size * size])
    """The rows left over after the full batches are never used. They form a last, shorter batch,
    which gets a step like any other."""
    nominal_size = _use_divisor(0.5, lambda rows, batch_size, m: batch_size)
    """The short last batch is divided by `batch_size`, so its step is too small. Divide by the
    number of rows that the batch really has."""
    not_averaged = _use_divisor(0.5, lambda rows, batch_size, m: 1)
    """The gradient of each batch is a sum, where it should be a mean over the batch's rows."""
    divided_by_all_rows = _use_divisor(0.5, lambda rows, batch_size, m: m)
    """Each batch's gradient is divided by m, the size of the whole data set. It is a mean over the
    rows of that batch alone."""
    divided_twice = map_arguments(0.5, alpha=lambda alpha, batch_size: alpha / batch_size)
    """The gradient is divided by the batch size twice. It is already a mean, so the step needs only
    `alpha`."""
    averaged_twice = _use_divisor(0.5, lambda rows, batch_size, m: rows**2)
    """The gradient is divided twice by the number of rows in the batch. `gradient` returns a mean
    already."""
    doubled = map_arguments(0.5, alpha=lambda alpha: 2 * alpha)
    """Each step is twice as large as it should be. The half in $J$ cancels the 2 that comes from
    the square, so the gradient has neither."""

    @mistake(credit=0.5)
    def uneven_split(
        self, X: Array, y: Array, theta: Array, alpha: float, batch_size: int
    ) -> object:
        """You divide the rows evenly among the batches. Each should have `batch_size` rows, and
        only the last may be shorter."""
        for rows in np.array_split(np.arange(len(y)), -(-len(y) // batch_size)):
            theta = self.answer(X[rows], y[rows], theta, alpha, len(rows))
        return theta

    @mistake(credit=0.25)
    def last_row_dropped(
        self, X: Array, y: Array, theta: Array, alpha: float, batch_size: int
    ) -> object:
        """Each full batch loses its last row. Tip: A slice stops before its end, so there is no
        need to subtract 1."""
        kept_rows = np.arange(1, len(y) + 1) % batch_size != 0
        return self.answer(X[kept_rows], y[kept_rows], theta, alpha, max(batch_size - 1, 1))

    first_batch_only = _select_rows(0.25, lambda _, size: np.s_[:size])
    """Only the first batch is used. Tip: Is your `return` inside the loop?"""
    last_batch_only = _select_rows(0.25, lambda m, size: np.s_[(m - 1) // size * size :])
    """Only the last batch counts. Step inside the loop, and start each step from the theta that the
    one before it reached."""

    @mistake(credit=0.25)
    def all_rows_each_step(
        self, X: Array, y: Array, theta: Array, alpha: float, batch_size: int
    ) -> object:
        """Every step uses the gradient of all the rows. Compute it from the batch alone."""
        for _ in range(0, len(y), batch_size):
            theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        return theta

    uphill = map_arguments(0.25, alpha=lambda alpha: -alpha)
    """Your steps increase the cost. The error is the prediction minus the target, and the update
    subtracts the gradient."""
