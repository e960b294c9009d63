"""Exercise: compute the RMSE of each fold in k-fold cross-validation."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Function, Mistake, derive, map_result, use_formula
from autograder.exercises.samples import Array, generate_datasets


def _compute_errors(X: Array, y: Array, train: Array, test: Array) -> Array:
    return np.asarray(X[test] @ np.linalg.lstsq(X[train], y[train])[0] - y[test])


def _compute_rmses(X: Array, y: Array, splits: list[tuple[Array, Array]]) -> list[float]:
    return [np.sqrt(np.mean(_compute_errors(X, y, *split) ** 2)) for split in splits]


def _use_splits(credit: float, splits: Function) -> Mistake:
    """Declare a mistake that scores the (training rows, test rows) pairs from `splits`."""
    return use_formula(credit, _compute_rmses, splits=splits)


def _use_fold_ends(credit: float, get_end: Callable[[int, int, int], int]) -> Mistake:
    """Declare a mistake in which fold i of k, counted from 1, ends at row `get_end(i, m, k)`."""

    def split_rows(rows: Array, k: int) -> list[tuple[Array, Array]]:
        folds = np.split(rows, [get_end(i, len(rows), k) for i in range(1, k + 1)])[:k]
        return [(np.delete(rows, fold), fold) for fold in folds]

    return _use_splits(credit, split_rows)


class FoldErrors(Exercise):
    id = "fold_errors"
    title = "k-fold cross-validation"
    section = "7.4"
    level = 2
    points = 3
    statement = """
        Write `fold_errors(X, y, k)`, which cross-validates a least-squares fit and returns the k
        RMSEs, shape (k,), in the order of the folds.

        Cut the rows, without shuffling, into k consecutive folds. If they do not divide evenly,
        the first folds get one row more, as with `np.array_split`. For each fold, fit on all the
        other rows and measure on the fold. `X` has shape (m, n) and holds the column of ones, and
        `y` has shape (m,). You may call your earlier answers; scikit-learn is off limits.
    """
    hints = (
        "Split the row indices, `np.arange(m)`, and loop over the pieces.",
        "`np.delete(rows, held_out)` gives the other row indices. Fit a new theta inside the loop.",
    )
    explanation = """
        Each iteration fits a new theta without the fold on which it is measured. Indexing keeps X
        and y aligned, and `array_split` loses no row when k does not divide m. All k errors are
        returned, since their variation shows how unreliable one split is.
    """
    example = Case(X=[[1, km] for km in range(1, 7)], y=[11, 15, 16, 20, 24, 25], k=3)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for (X, y), k in zip(
            generate_datasets(rng, (9, 2), (14, 3), (11, 2)), (3, 4, 2), strict=True
        ):
            yield Case(X=X, y=y, k=k)

    @also_right
    def with_slices(self, X: Array, y: Array, k: int) -> object:
        errors, stop = [], 0
        for fold in range(k):
            start, stop = stop, stop + len(y) // k + (fold < len(y) % k)
            A, b = np.vstack([X[:start], X[stop:]]), np.hstack([y[:start], y[stop:]])
            residuals = X[start:stop] @ np.linalg.inv(A.T @ A) @ A.T @ b - y[start:stop]
            errors.append(np.mean(residuals**2) ** 0.5)
        return errors

    rows = derive(lambda y: np.arange(len(y)))
    splits = derive(lambda rows, k: [(np.delete(rows, f), f) for f in np.array_split(rows, k)])

    fitted_on_every_row = _use_splits(
        0.25, lambda rows, splits: [(rows, test) for _, test in splits]
    )
    """Theta is fitted on all the rows, including the fold on which it is measured. Each fold needs
    its own fit, on the other rows only."""
    measured_on_training_rows = _use_splits(
        0.25, lambda splits: [(train, train) for train, _ in splits]
    )
    """Each error is measured on the rows that were fitted. Measure it on the fold that was held
    out."""
    roles_swapped = _use_splits(0.25, lambda splits: [(test, train) for train, test in splits])
    """You fit on the one fold and measure on all the others. It is the other way round."""
    fold_alone = _use_splits(0.25, lambda splits: [(test, test) for _, test in splits])
    """Each fold is used both to fit and to measure. Fit on all the rows outside it."""
    leftover_rows_never_tested = _use_fold_ends(0.5, lambda i, m, k: m // k * i)
    """Every fold has `m // k` rows, so the rows left over are never held out. The first folds must
    take one row more."""
    leftover_rows_in_last_fold = _use_fold_ends(0.75, lambda i, m, k: m // k * i if i < k else m)
    """The rows left over all join the last fold. That is a valid split, but here the first folds
    take one each, as in scikit-learn."""

    @mistake(credit=0.5)
    def folds_interleaved(self, X: Array, y: Array, k: int) -> object:
        """Your folds take every k-th row. Here each fold is a block of consecutive rows."""
        order = np.argsort(np.arange(len(y)) % k, kind="stable")
        return self.answer(X[order], y[order], k)

    root_left_out = map_result(0.75, lambda result: np.square(result))
    """These are mean squared errors. Take the root of each."""
    errors_averaged = map_result(0.75, lambda result: np.mean(result))
    """You return the mean of the errors. Return all k of them, one for each fold."""
    first_fold_only = map_result(0.25, lambda result: np.ravel(result)[:1])
    """You return only the first fold's error. Tip: Check whether `return` is inside the loop."""
    leftover_rows_spread = _use_fold_ends(0.75, lambda i, m, k: m * i // k)
    """The longer folds are not the first ones. That is a valid split, but here the first folds take
    one row more each, as with `np.array_split`."""
    sizes_for_squares = use_formula(
        0.5, lambda X, y, splits: [np.abs(_compute_errors(X, y, *split)).mean() for split in splits]
    )
    """These are mean absolute errors. For the RMSE, square the errors, average them, and take the
    root."""
