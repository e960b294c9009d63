"""Exercise: debug a subtraction that broadcasts a column against a vector."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class MinutesLate(Exercise):
    id = "minutes_late"
    title = "Debug a broadcasting mistake"
    section = "1.3"
    kind = "debug"
    statement = """
        `minutes_late(promised, actual)` should return how late each trip was: its actual time minus
        its promised time, which is negative for an early trip. `promised` is a column, of shape
        (m, 1), and `actual` is 1-D, of shape (m,). The result must have shape (m,).

        The code runs without an error, but returns far more values than there are trips. Fix it.
    """
    starter = """
        late = actual - promised
        return late
    """
    hints = (
        "Print the shapes of `promised`, `actual` and `late`.",
        "Make the two shapes equal before you subtract. Which of them must change, if the "
        "result is to be 1-D?",
    )
    explanation = """
        `promised[:, 0]` selects the only column as a 1-D array, so the subtraction pairs the trips
        one to one. `promised.ravel()` does the same. The order matters: flattening after the
        subtraction would only give a 1-D array of m × m values.
    """
    example = Case(promised=[[10], [20], [30]], actual=[12, 19, 35])
    strict_shape = True

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m in (2, 4, 7):
            promised = rng.uniform(10, 40, m).round(1)
            delays = np.abs(draw_numbers(rng, m)) * (-1) ** np.arange(m)
            yield Case(promised=promised[:, None], actual=(promised + delays).round(2))

    @also_right
    def with_columns(self, promised: Array, actual: Array) -> object:
        return (actual.reshape(-1, 1) - promised).ravel()

    @also_right
    def row_by_row(self, promised: Array, actual: Array) -> object:
        return np.array([actual[i] - promised[i, 0] for i in range(len(actual))])

    still_broadcast = use_formula(0, lambda promised, actual: actual - promised)
    """The result is an m by m matrix. Flatten `promised` before you subtract, and note that `ravel`
    and `reshape` return a new array, which you must keep."""
    flattened_too_late = use_formula(0, lambda promised, actual: (actual - promised).ravel())
    """You return m × m numbers in a 1-D array. By the time you flatten, every trip has been
    compared with every promised time: make the shapes agree before you subtract."""
    first_promise_only = use_formula(0, lambda promised, actual: actual - promised[0])
    """Every trip is compared with the first promised time. A single index picks the first row, and
    you need the first column of `promised`."""
    first_trip_only = use_formula(0, lambda promised, actual: (actual - promised)[:, 0])
    """The first trip's time is compared with every promised time. One column of the m by m matrix
    is not the answer: make the shapes agree before you subtract."""
    left_as_column = map_result(0, lambda result: result[:, None])
    """The trips are paired correctly, but the result is a column, (m, 1). It must have shape
    (m,)."""
    left_as_row = map_result(0, lambda result: result[None, :])
    """The trips are paired correctly, but the result has shape (1, m). Transposing a column gives a
    matrix of one row, which is still 2-D."""
    early_counts_as_late = map_result(0, lambda result: np.abs(result))
    """Early trips come out positive. Keep the sign: early is negative."""
    early_counts_as_zero = map_result(0, lambda result: np.maximum(result, 0))
    """Early trips come out as 0. Keep the difference: early is negative."""
