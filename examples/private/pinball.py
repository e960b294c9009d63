"""A private exercise: the reference implementation and its declaration, in one file."""

from collections.abc import Iterator

import numpy as np
from autograder import Case, Exercise, also_right, mistake
from numpy.random import Generator


def pinball_loss(y_true: np.ndarray, y_pred: np.ndarray, q: float) -> float:
    """Return the mean pinball loss at the quantile q."""
    residuals = y_true - y_pred
    return float(np.mean(np.maximum(q * residuals, (q - 1) * residuals)))


class PinballLoss(Exercise):
    id = "pinball_loss"
    title = "When late is worse than early"
    statement = """
        Write `pinball_loss(y_true, y_pred, q)` for two arrays of shape (m,). Each minute by
        which `y_true` exceeds `y_pred` costs `q`, and each minute by which it falls short costs
        `1 - q`. Return the mean cost of a row.
    """
    example = Case(y_true=[10, 20, 30], y_pred=[12, 20, 24], q=0.9)

    def cases(self, rng: Generator) -> Iterator[Case]:
        for m in (4, 7, 12):
            y_true, y_pred = rng.uniform(10, 40, (2, m)).round(1)
            yield Case(y_true=y_true, y_pred=y_pred, q=round(rng.uniform(0.6, 0.95), 2))

    @also_right
    def row_by_row(self, y_true: np.ndarray, y_pred: np.ndarray, q: float) -> object:
        return sum(q * r if r > 0 else (q - 1) * r for r in y_true - y_pred) / len(y_true)

    @mistake(credit=0.5)
    def sides_swapped(self, y_true: np.ndarray, y_pred: np.ndarray, q: float) -> object:
        """Early arrivals cost `q` and late ones `1 - q`. Look at the order of the subtraction."""
        return self.answer(y_pred, y_true, q)
