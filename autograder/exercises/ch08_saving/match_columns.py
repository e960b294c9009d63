"""Exercise: select and order columns by name."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, use_formula
from autograder.core.exercise import Answer, Measurements
from autograder.exercises.ch08_saving.shared import Names, draw_names
from autograder.exercises.samples import Array, draw_numbers


class MatchColumns(Exercise):
    id = "match_columns"
    title = "Select columns by name"
    section = "8.4"
    level = 2
    statement = """
        Write `match_columns(X, names, wanted)`. `X` has shape (m, n), and `names` is a tuple of the
        n different names of its columns. `wanted` is a tuple of the k names that the model was
        fitted on. Return an array of shape (m, k) with those columns, in the order of `wanted`.
        Other columns are left out. If a name in `wanted` is not in `names`, raise a `ValueError`.
    """
    hints = (
        "For each name in `wanted`, find its index in `names`.",
        "`names.index(name)` gives an index, and `X[:, [2, 0]]` selects columns 2 and 0, "
        "in that order.",
    )
    explanation = """
        The result follows the order of `wanted`, so that is the tuple to loop over. `index` would
        raise a `ValueError` by itself, but one that does not say which column is missing.
    """
    example = Case(
        X=[[500, 2, 7], [900, 0, 4]],
        names=("grams", "floors", "km"),
        wanted=("km", "grams", "floors"),
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, order in (2, 3, [1, 2, 0]), (4, 4, [2, 0, 3, 1]), (3, 5, [4, 1, 2]):
            names = draw_names(rng, n)
            yield Case(
                X=draw_numbers(rng, m, n), names=names, wanted=tuple(names[j] for j in order)
            )

    @staticmethod
    def observe(answer: Answer, X: Array, names: Names, wanted: Names) -> Any:
        columns = answer(X, names, wanted)
        try:
            answer(X, names, (*wanted[:-1], "rain"))
        except Exception as error:
            return columns, isinstance(error, ValueError)
        return columns, False

    def measure(self, actual: Any, case: Case) -> Measurements:
        return {"columns": actual[0], "a missing name raises ValueError": bool(actual[1])}

    @also_right
    def by_dictionary(self, X: Array, names: Names, wanted: Names) -> object:
        columns = dict(zip(names, X.T, strict=True))
        if set(wanted) - set(columns):
            raise ValueError("A column is missing.")
        return np.column_stack([columns[name] for name in wanted])

    order_of_the_data = map_arguments(
        0.25, wanted=lambda names, wanted: sorted(wanted, key=names.index)
    )
    """You return the right columns, but in the order of `names`. They must be in the order of
    `wanted`."""
    looked_up_backwards = use_formula(
        0.25, lambda X, names, wanted: X[:, [wanted.index(name) for name in names]]
    )
    """The reordering is reversed: the index at which a column belongs in the result is used to
    select a column of X. A name's column in X is given by its index in `names`."""
    backwards_and_filtered = use_formula(
        0.25,
        lambda X, names, wanted: X[:, [wanted.index(name) for name in names if name in wanted]],
    )
    """The columns are selected with indices into `wanted`, and a missing name goes unreported. A
    name's column in X is given by its index in `names`."""
    leading_columns = map_arguments(
        0.25, names=lambda names, wanted: sorted(names, key=[*wanted, *names].index)
    )
    """You return the first k columns of X, whatever their names. Tip: Check the index that selects
    each column of X: it must be the index of that name in `names`."""
    rows_picked = use_formula(
        0.25, lambda X, names, wanted: X[[names.index(name) for name in wanted]]
    )
    """The indices select rows of X. To select columns, index the second axis."""
    missing_name_unreported = map_arguments(
        0.5, wanted=lambda names, wanted: [name for name in wanted if name in names]
    )
    """A name in `wanted` that is not in `names` does not raise a `ValueError`. Every name needs
    that check, including the last. Tip: A dictionary lookup, for example, raises a `KeyError`
    instead, and a filter raises nothing."""
