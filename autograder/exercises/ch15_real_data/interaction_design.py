"""Exercise: build the design matrix for an interaction of a numeric and a categorical feature."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers, prepend_ones


class InteractionDesign(Exercise):
    id = "interaction_design"
    title = "A slope for each group"
    section = "15.4"
    strict_shape = True
    statement = """
        Write `interaction_design(x, dummies)`. The feature `x` has shape (m,). `dummies` has shape
        (m, k - 1) and holds the dummy variables of k groups.

        Return the design matrix, shape (m, 2k), with its columns in this order: the ones, `x`,
        all the dummy variables, and then the product of `x` with each dummy variable.
    """
    hints = (
        "Row i of the products is row i of `dummies`, multiplied by the number `x[i]`.",
        "Broadcasting aligns the last axes, so `x` must have shape (m, 1) to multiply the rows. "
        "`np.column_stack` accepts both 1-D and 2-D arrays.",
    )
    explanation = """
        A product column equals `x` in one group and 0 elsewhere, so its coefficient changes the
        slope of that group only. There are 2k columns, for k intercepts and k slopes, and the
        predictions equal those of a separate fit to each group.
    """
    example = Case(x=[2, 3, 5], dummies=[[0, 0], [1, 0], [0, 1]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, k in ((4, 2), (5, 3), (9, 4)):
            yield Case(x=draw_numbers(rng, m), dummies=np.eye(k)[rng.permutation(m) % k, 1:])

    @also_right
    def row_by_row(self, x: Array, dummies: Array) -> object:
        return [[1, value, *row, *(value * row)] for value, row in zip(x, dummies, strict=True)]

    @also_right
    def by_transposing(self, x: Array, dummies: Array) -> object:
        return np.vstack([np.ones_like(x), x, dummies.T, dummies.T * x]).T

    products = derive(lambda x, dummies: x[:, None] * dummies)

    no_ones = map_result(0.5, lambda result: result[:, 1:])
    """The column of ones is missing, so the reference level has no intercept."""
    no_feature = map_result(0.5, lambda result: np.delete(result, 1, axis=1))
    """The column for `x` itself is missing, so the reference level's line would be flat."""
    no_dummies = use_formula(0.5, lambda x, products: prepend_ones(np.c_[x, products]))
    """The dummy variables themselves are missing, so all the lines would share one intercept."""
    no_products = use_formula(0.25, lambda x, dummies: prepend_ones(np.c_[x, dummies]))
    """The products are missing, so the lines would be parallel."""
    products_first = use_formula(
        0.75, lambda x, dummies, products: prepend_ones(np.c_[x, products, dummies])
    )
    """The products come before the dummy variables. They belong last."""
    interleaved = use_formula(
        0.75,
        lambda x, dummies, products: prepend_ones(
            np.c_[x, np.stack([dummies, products], axis=2).reshape(len(x), -1)]
        ),
    )
    """Dummy variables and products alternate in your result. Put all the dummy variables first."""
    flat_product = use_formula(
        0.25, lambda x, dummies: prepend_ones(np.c_[x, dummies, x * dummies])
    )
    """The shapes do not broadcast as intended. Tip: This often comes from multiplying shape (m,) by
    shape (m, k - 1), which aligns `x` with the columns. Give `x` the shape (m, 1)."""
