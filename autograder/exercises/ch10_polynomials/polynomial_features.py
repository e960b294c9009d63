"""Exercise: build the matrix of polynomial features."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


class PolynomialFeatures(Exercise):
    id = "polynomial_features"
    title = "Polynomial features"
    section = "10.2"
    statement = r"""
        Write `polynomial_features(x, degree)`. `x` has shape (m,), and `degree` is an integer, 1
        or more. Return an array of shape (m, degree) whose columns are $x, x^2, \dots$ up to the
        power `degree`, in that order. Do not add a column of ones, and do not scale anything.
        scikit-learn is off limits.
    """
    hints = (
        "`x**2` squares every entry at once. Make one such vector for each power.",
        "`range(1, degree + 1)` gives the exponents, and `np.column_stack` makes a column "
        "of each vector in a list.",
    )
    explanation = """
        `range` stops before its end, hence `degree + 1`. `np.column_stack` makes a matrix even of
        a single vector, so degree 1 needs no special case. The conversion to floats protects
        callers who pass integers: NumPy's have 64 bits, and `100**10` silently overflows them.
    """
    example = Case(x=[2, 3], degree=3)
    off_limits = ("sklearn",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, degree in (3, 2), (4, 1), (4, 4), (5, 3), (7, 6):
            x = draw_numbers(rng, m)
            x[:2] = rng.uniform([2.1, -1.9], [2.9, -1.1]).round(2)
            yield Case(x=x, degree=degree)

    @also_right
    def with_vander(self, x: Array, degree: int) -> object:
        return np.vander(x, degree + 1, increasing=True)[:, 1:]

    @also_right
    def row_by_row(self, x: Array, degree: int) -> object:
        return [[value ** (j + 1) for j in range(degree)] for value in x]

    powers = derive(lambda x, degree: [x**power for power in range(1, degree + 1)])
    zeros = derive(lambda x: np.zeros(len(x)))

    ones_included = map_result(0.5, lambda result: solutions.add_bias(result))
    """Your first column is all ones, which is x to the power 0. Start at the power 1: `add_bias`
    adds the ones later."""
    powers_from_zero = use_formula(0.5, lambda x, degree: x[:, None] ** np.arange(degree))
    """Your powers run from 0 to degree - 1, as `range(degree)` does. The column at index 0 should
    hold the power 1."""
    last_power_missing = use_formula(0.5, lambda x, degree: x[:, None] ** np.arange(1, degree))
    """The highest power is missing. Tip: `range` and `np.arange` stop before their end."""
    list_of_powers_short = use_formula(0.5, lambda powers: np.array(powers[:-1]).T)
    """Your list of powers lacks the highest one. Tip: Note that `range` stops before its end."""
    no_columns_to_stack = use_formula(0.5, lambda powers: np.column_stack(powers[:-1]))
    """The highest power is missing, which at degree 1 leaves no column at all. Tip: `range` stops
    before its end."""
    last_column_empty = map_result(0.5, lambda result, zeros: np.c_[result[:, :-1], zeros])
    """The last column is all zeros. Tip: A loop may stop one power short."""
    first_column_empty = map_result(0.5, lambda result, zeros: np.c_[zeros, result[:, :-1]])
    """The first column is still all zeros, and the highest power is missing. The power p belongs at
    the column index p - 1."""
    column_index_too_high = use_formula(
        0.5, lambda x, degree: np.zeros((len(x), degree))[:, degree]
    )
    """Your index goes past the last column. The powers count from 1 but the columns from 0, so the
    power p belongs at the index p - 1."""
    one_power_too_many = map_arguments(0.5, degree=lambda degree: degree + 1)
    """You go one power past `degree`, which should be the highest."""
    first_power_missing = use_formula(0.5, lambda x, degree: x[:, None] ** np.arange(2, degree + 1))
    """Your columns start at the square. The first one should be x itself."""
    first_power_twice = map_result(0.5, lambda result, x: np.column_stack([x, result]))
    """x appears twice. Tip: If you begin with x as a column, the powers that you add begin at 2."""
    falling_powers = map_result(0.5, lambda result: result[:, ::-1])
    """The highest power comes first, as it does by default in `np.vander`. The powers should rise
    from left to right."""
    powers_in_rows = map_result(0.5, lambda result: result.T)
    """Each power is a row of your result. It should be a column, so that each example keeps its own
    row."""
    joined_end_to_end = map_result(0.25, lambda result: result.T.ravel())
    """The powers are joined into one long vector, as `np.hstack` and `np.append` do with 1-D
    arrays. Each power should be a column."""
    reshaped_not_transposed = map_result(
        0.25, lambda result, x, degree: result.T.reshape(len(x), degree)
    )
    """The values are right but their positions are wrong. Tip: This often comes from `reshape`,
    which refills an array row by row. It does not turn rows into columns, as `.T` does."""
    flat_at_degree_one = use_formula(
        0.75, lambda answer, x, degree: answer(x, degree) if degree > 1 else x
    )
    """At degree 1 you return a 1-D array. It should still be a matrix, with one column."""
    paired_with_exponents = use_formula(0.25, lambda x, degree: x ** np.arange(1, degree + 1))
    """A 1-D x and a 1-D array of exponents are paired entry by entry. To broadcast every value
    against every exponent, x must have shape (m, 1)."""
    one_array_reused = use_formula(
        0.25, lambda x, degree: np.column_stack([x ** (degree + 1)] * degree)
    )
    """Every column holds the power after the highest. Tip: A common cause is `*=`, which changes an
    array in place, so that every list entry that refers to it changes too. Each power needs its own
    array."""
    only_the_highest_power = use_formula(0.25, lambda x, degree: x**degree)
    """You return the highest power alone. Keep a column for every power up to it."""
    same_power_throughout = use_formula(
        0.25, lambda x, degree: np.column_stack([x**degree] * degree)
    )
    """Every column holds the highest power. Tip: For example, the exponent may be the same for each
    column, or `*=` may be changing one array that all the columns share."""
    stops_after_first_power = use_formula(0, lambda x: x[:, None])
    """You return x alone, whatever the degree. Tip: Look for a `return` inside the loop, or a
    stacked array that is never assigned to a name."""
    multiples = use_formula(0.25, lambda x, degree: x[:, None] * np.arange(1, degree + 1))
    """Your columns are x, 2x, 3x and so on. A power is written `**`, and `*` multiplies."""
    repeated_squaring = use_formula(0.25, lambda x, degree: x[:, None] ** 2 ** np.arange(degree))
    """Your powers go 1, 2, 4, 8: each column is the square of the last. Multiply the last by the
    original x instead."""
    caret = use_formula(
        0.25, lambda x, degree: np.column_stack([x ^ power for power in range(1, degree + 1)])
    )
    """In Python `^` is a bitwise operation on integers. A power is written `**`."""
    stored_as_integers = map_result(0.5, lambda result: np.trunc(result))
    """The values are truncated, as in an array of integers. Store the powers as floats."""
    scaled_first = map_arguments(0.5, x=lambda x: (x - x.mean()) / x.std())
    """These are the powers of the standardised x. Leave the scaling to the caller, who has to apply
    the same scaling to new rows."""
    flat_power_joined_to_table = use_formula(
        0.25, lambda x, degree: np.hstack([x[:, None], x**degree])
    )
    """You concatenate a 1-D array with a matrix, but this operation needs two matrices. A power of
    x is 1-D: give it the shape (m, 1), or use `np.column_stack`, which takes 1-D arrays as
    columns."""
    flat_powers_joined_along_axis = use_formula(0.25, lambda powers: np.concatenate(powers, axis=1))
    """You ask for axis 1, but a 1-D array has only axis 0. Give each power the shape (m, 1), or use
    `np.column_stack`, which takes 1-D arrays as columns."""
