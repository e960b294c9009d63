"""Exercise: vectorize the cost over many parameter vectors."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers, prepend_ones


class ManyCosts(Exercise):
    id = "many_costs"
    title = "Vectorise the cost"
    section = "3.5"
    kind = "vectorise"
    level = 3
    statement = """
        `many_costs(X, y, thetas)` is correct, but it evaluates one line at a time. Rewrite it with
        no Python loop or comprehension, and nothing that loops for you, such as `map`.

        `X` has shape (m, n) with its column of ones, and `y` has shape (m,). Each of the k rows of
        `thetas`, shape (k, n), is one theta. Return their k costs, shape (k,).
    """
    starter = """
        costs = []
        for theta in thetas:
            errors = X @ theta - y
            costs.append(np.mean(errors**2) / 2)
        return np.array(costs)
    """
    hints = (
        "Aim for a matrix of predictions of shape (k, m): a row for each line, a column "
        "for each example.",
        "Shapes (k, n) and (n, m) multiply to (k, m). Which array needs transposing?",
        "Subtracting `y` from that matrix subtracts it from every row. Then average along "
        "one axis.",
    )
    explanation = """
        Row r of `thetas @ X.T` holds line r's predictions for all the data. `y` has shape (m,), so
        NumPy subtracts it from each row by broadcasting. `axis=1` averages across the m errors in a
        row, and leaves one cost for each line.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[1, 2, 3], thetas=[[0, 0], [0, 1]])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, k in ((4, 2, 3), (3, 3, 3), (5, 3, 1), (300, 2, 300)):
            X = prepend_ones(draw_numbers(rng, m, n - 1))
            yield Case(X=X, y=draw_numbers(rng, m), thetas=draw_numbers(rng, k, n))

    @also_right
    def with_einsum(self, X: Array, y: Array, thetas: Array) -> object:
        errors = X @ thetas.T - y[:, None]
        return np.einsum("ik,ik->k", errors, errors) / (2 * len(y))

    @also_right
    def as_a_list(self, X: Array, y: Array, thetas: Array) -> object:
        return (np.square(y - thetas.dot(X.T)).sum(axis=1) / (2 * len(y))).tolist()

    wrong_axis = use_formula(0, lambda X, y, thetas: np.mean((thetas @ X.T - y) ** 2, axis=0) / 2)
    """You average over the lines, which leaves one number for each example. Average along the other
    axis."""
    no_axis = map_result(0, lambda result: np.mean(result))
    """You average the whole matrix into one number. Give the mean an `axis`, so that each line
    keeps its own cost."""
    costs_added_up = map_result(0, lambda result: np.sum(result))
    """You add all the lines' costs into one number. Give the sum an `axis`, so that each line keeps
    its own."""
    targets_along_lines = use_formula(
        0, lambda X, y, thetas: np.mean((X @ thetas.T - y) ** 2, axis=0) / 2
    )
    """The targets are matched with the lines, not with the examples. A 1-D `y` is matched with the
    last axis, so a matrix of shape (m, k) needs `y` as a column."""
    missing_half = map_result(0, lambda result: 2 * result)
    """Every cost is twice the expected one. Tip: Check for the 1/2."""
    not_averaged = map_result(0, lambda result, y: len(y) * result)
    """The sums are not divided by m, the number of rows of the data."""
    divided_by_lines = map_result(0, lambda result, y, thetas: result * len(y) / len(thetas))
    """You divide by k, the number of lines. Each cost is an average over the m rows of the data."""
