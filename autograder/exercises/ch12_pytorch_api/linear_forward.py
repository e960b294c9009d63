"""Exercise: compute the forward pass of a linear layer."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class LinearForward(Exercise):
    id = "linear_forward"
    title = "The forward pass of a linear layer"
    section = "12.2"
    strict_shape = True
    statement = """
        Write `linear_forward(X, weight, bias)` in NumPy, to return what `nn.Linear` would.

        `X` has shape (m, n). The layer has k outputs: `weight` has shape (k, n), one row for
        each output, and `bias` has shape (k,). Entry (i, j) of the result is row i of `X`
        times row j of `weight`, summed, plus `bias[j]`. Its shape is (m, k), even when k is 1.
    """
    hints = (
        "A matrix product pairs the rows on its left with the *columns* on its right.",
        "Turn the rows of `weight` into columns. A bias of shape (k,) is then added to every row "
        "by broadcasting.",
    )
    explanation = """
        Shape (m, n) times shape (n, k) gives (m, k), so it is the weight that is transposed.
        With one output this is our `X @ w + b`, as a column.
    """
    example = Case(X=[[3, 4], [0, 0], [1, 1]], weight=[[2, -1]], bias=[5])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, k in ((3, 2, 1), (3, 3, 3), (4, 2, 2), (4, 2, 3), (5, 4, 2)):
            yield Case(
                X=draw_numbers(rng, m, n), weight=draw_numbers(rng, k, n), bias=draw_numbers(rng, k)
            )

    @also_right
    def output_by_output(self, X: Array, weight: Array, bias: Array) -> object:
        return np.column_stack([X @ w + b for w, b in zip(weight, bias, strict=True)])

    not_transposed = use_formula(0.25, lambda X, weight, bias: X @ weight + bias)
    """You multiply by the columns of `weight`, but each output's weights are a row. Write down the
    two shapes: the inner sizes of a product must both be n."""
    reshaped = use_formula(0.25, lambda X, weight, bias: X @ weight.reshape(X.shape[1], -1) + bias)
    """With several outputs, their weights get mixed up. Tip: For example, `reshape` keeps the
    numbers in their order: it takes a transpose to turn rows into columns."""
    no_bias = map_arguments(0.5, bias=lambda bias: 0 * bias)
    """The bias is not added. There is no column of ones here to do that for you."""
    flattened = map_result(0.5, lambda result: np.squeeze(result))
    """With one output you return a 1-D array. A layer returns a column, shape (m, 1)."""
    first_output_only = map_arguments(
        0.25, weight=lambda weight: weight[:1], bias=lambda bias: bias[:1]
    )
    """You compute only the first output. Every row of `weight` gives a column of the result."""
    elementwise = use_formula(0.25, lambda X, weight, bias: X * weight + bias)
    """You multiply entry by entry, so nothing is summed over the features. The matrix product is
    `@`, not `*`."""
