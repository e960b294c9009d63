"""Exercise: drop the rows that have a missing value."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Function, Mistake, derive, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _keep_rows(credit: float, mask: Function) -> Mistake:
    """Declare a mistake that keeps the rows selected by `mask`."""
    return use_formula(credit, lambda X, y, keep: (X[keep], y[keep]), keep=mask)


class DropMissing(Exercise):
    id = "drop_missing"
    title = "Drop rows with missing values"
    section = "1.4"
    kind = "vectorise"
    level = 2
    statement = """
        `drop_missing(X, y)` returns `X, y` without the rows in which the target or any feature is
        `nan`. The other rows keep their order. `X` has shape (m, n) and `y` has shape (m,); if k
        rows remain, the results have shapes (k, n) and (k,). At least one row is complete.

        The code is correct, but it visits the rows one at a time, which is slow on a long file.
        Rewrite it with a mask, and no loop or comprehension over the rows. Leave the inputs
        unchanged.
    """
    starter = """
        kept_X, kept_y = [], []
        for row, target in zip(X, y):
            if not (np.isnan(row).any() or np.isnan(target)):
                kept_X.append(row)
                kept_y.append(target)
        return np.array(kept_X), np.array(kept_y)
    """
    hints = (
        "Build one mask of shape (m,) that says which rows to drop, and use it on both arrays.",
        "`np.isnan(X)` has shape (m, n). Reduce it to one value for each row with `any` "
        "and an axis, then combine it with `np.isnan(y)`.",
        "On masks, write `|` for `or` and `~` for `not`.",
    )
    explanation = """
        Using one mask for both arrays keeps each row paired with its target. Python's `or` and
        `not` need a single `True` or `False`, so on arrays they become `|` and `~`. The loop still
        happens, but inside NumPy's compiled code.
    """
    example = Case(X=[[1, 5], [np.nan, 6], [3, 7], [4, 8]], y=[11, 14, np.nan, 20])
    returns = ("X", "y")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n in ((5, 2), (6, 1), (8, 3), (300, 2)):
            table = draw_numbers(rng, m, n + 1)
            first_gap, last_gap, target_gap, full_row = rng.permutation(m)[:4]
            table[first_gap, 0] = table[last_gap, n - 1] = table[target_gap, n] = np.nan
            table[full_row] = np.nan if m > 5 else 0
            yield Case(X=table[:, :-1].copy(), y=table[:, -1].copy())

    @also_right
    def by_nan_propagation(self, X: Array, y: Array) -> object:
        keep = np.flatnonzero(np.isfinite(X.sum(axis=1) + y))
        return X[keep, :], y[keep]

    X_missing = derive(lambda X: np.isnan(X).any(axis=1))
    y_missing = derive(lambda y: np.isnan(y))

    nothing_dropped = use_formula(0, lambda X, y: (X, y))
    """No row is dropped. Tip: Check that you find nan with `np.isnan`, since `==` and `!=` cannot,
    and that you return the new arrays that indexing makes."""
    python_logic = _keep_rows(0, lambda X_missing, y_missing: ~(X_missing or y_missing))
    """A whole mask is used where Python needs one True or False, as after `if` or beside `or`,
    `and` or `not`. Tip: Combine masks with `|`, `&` and `~`."""
    target_unchecked = _keep_rows(0, lambda X_missing: ~X_missing)
    """Rows whose target alone is nan are kept. Tip: Check that y is tested too, with `np.isnan`:
    `==` and `!=` cannot find a nan."""
    features_unchecked = _keep_rows(0, lambda y_missing: ~y_missing)
    """Rows with a nan only among the features are kept. Tip: Check that X is tested too, with
    `np.isnan`: `==` and `!=` cannot find a nan."""
    separate_masks = use_formula(0, lambda X, y: (X[~np.isnan(X).any(axis=1)], y[~np.isnan(y)]))
    """X and y each lose only their own incomplete rows, so they are no longer aligned. Build one
    mask, and use it on both."""
    values_dropped = use_formula(0, lambda X, y: (X[~np.isnan(X)], y[~np.isnan(y)]))
    """You drop single values rather than rows, so X becomes 1-D. Reduce the mask to one value for
    each row, and use it on both arrays."""
    both_must_be_missing = _keep_rows(0, lambda X_missing, y_missing: ~(X_missing & y_missing))
    """A row is dropped only when a feature and the target are both nan. Either is reason enough.
    Tip: Look at your choice of `&` and `|`."""
    all_for_any = _keep_rows(0, lambda X, y_missing: ~(np.isnan(X).all(axis=1) | y_missing))
    """A row with only some of its features missing is kept. One nan is enough to drop it. Tip: Look
    at your choice of `any` and `all`."""
    first_feature_only = _keep_rows(0, lambda X, y_missing: ~(np.isnan(X[:, 0]) | y_missing))
    """Only the first feature is checked, so a nan in a later column is kept."""
    mask_inverted = _keep_rows(0, lambda X_missing, y_missing: X_missing | y_missing)
    """You keep the incomplete rows and drop the complete ones. A mask keeps the rows where it is
    True."""
    axis_missing = use_formula(0, lambda X, y: (X[:0], y[:0]))
    """Every row is dropped. Tip: Without an axis, `any` or `all` gives one value for the whole
    array: check that your mask has a separate value for each row."""
    half_negated = _keep_rows(0, lambda X_missing, y_missing: ~X_missing | y_missing)
    """Rows whose target is nan are kept. Tip: Often the cause is that `~` applies only to the mask
    just after it: to negate a combination of masks, put parentheses around the whole of it."""
    mask_not_by_row = _keep_rows(0, lambda X, y_missing: ~(np.isnan(X).any(axis=0) | y_missing))
    """The mask from X has a different shape from the mask from y. It needs one value for each row,
    shape (m,), so reduce it along axis 1."""
