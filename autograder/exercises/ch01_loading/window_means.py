"""Exercise: average the targets within each radius of a point."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class WindowMeans(Exercise):
    id = "window_means"
    title = "The radius of the window"
    section = "1.6"
    kind = "experiment"
    level = 2
    statement = """
        Write `window_means(x, y, centre, radii)`. The distances `x` and the times `y` have shape
        (m,), `centre` is one distance, and `radii` has shape (k,).

        For each radius, the window holds the trips whose distance differs from `centre` by at most
        that radius, so a trip exactly on the boundary counts. Return `means, counts`, each of shape
        (k,): the mean time of the trips in each window, and how many they are. No window is empty.
    """
    hints = (
        "Solve it for one radius first. Then loop over the radii, and collect two lists.",
        "`np.abs(x - centre)` is how far each trip is from the centre, on either side. Compare "
        "it with the radius to get a mask.",
        "The mask selects the times to average, and its sum is the count.",
    )
    explanation = """
        One absolute value tests both boundaries of the window. Summing a mask counts its `True`
        values, whereas its length is always m. The loop runs over a few radii, while NumPy does the
        work on the many rows.
    """
    example = Case(x=[1, 4, 5, 7], y=[11, 20, 24, 31], centre=5.0, radii=[1, 2])
    returns = ("means", "counts")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        # Quarters are exact in binary, so a point on the boundary has no rounding error.
        for extra_count, radii in ((0, [1, 2]), (3, [2, 0.5, 1]), (8, [0.5, 1, 2, 8])):
            offsets = np.append([0.25, -0.75, 1, -2, 3, -4], rng.integers(-16, 16, extra_count) / 4)
            centre = float(rng.integers(5, 9))
            x = rng.permutation(centre + offsets)
            y = (8 + 3 * x + draw_numbers(rng, len(x))).round(2)
            yield Case(x=x, y=y, centre=centre, radii=radii)

    @also_right
    def all_windows_at_once(self, x: Array, y: Array, centre: float, radii: Array) -> object:
        inside = (x >= centre - radii[:, None]) & (x <= centre + radii[:, None])
        return inside @ y / inside.sum(axis=1), inside.sum(axis=1)

    edge_left_out = map_arguments(0.5, radii=lambda radii: radii - 1e-9)
    """A trip exactly on the boundary of a window is left out. "At most" includes the boundary."""
    no_lower_edge = map_arguments(0.25, x=lambda x, centre: np.maximum(x, centre))
    """Every trip shorter than the centre is counted, however far away it is. A window has two
    boundaries: a negative difference is always below the radius."""
    no_upper_edge = map_arguments(0.25, x=lambda x, centre: np.minimum(x, centre))
    """Every trip longer than the centre is counted, however far away it is. A window has two
    boundaries, and a trip must be inside both."""
    radius_halved = map_arguments(0.5, radii=lambda radii: radii / 2)
    """Your windows are half as wide as they should be. Each reaches a whole radius to either
    side."""
    distances_averaged = map_arguments(0.5, y=lambda x: x)
    """You average the distances. Choose the trips by x, but take the mean of their y."""
    divided_by_all_trips = map_result(0.5, means=lambda means, counts, y: means * counts / len(y))
    """Each window's total time is divided by m, as if the trips outside it took 0 minutes. Average
    over the trips inside it only."""
    total_time = map_result(0.5, means=lambda means, counts: means * counts)
    """You return each window's total time, and we need the mean."""
    mask_length_counted = map_result(0.5, counts=lambda y, radii: np.full(len(radii), len(y)))
    """Every count is m. Tip: A mask has an entry for every trip: count only those that are True."""
    first_radius_only = map_arguments(0.25, radii=lambda radii: radii[:1])
    """Only the first radius is reported. Tip: Check whether `return` is inside your loop."""
    last_radius_only = map_arguments(0.25, radii=lambda radii: radii[-1:])
    """Only the last radius is reported. Tip: Keep each window's result inside your loop, rather
    than overwriting it."""
    every_trip_counted = use_formula(
        0.25, lambda y, radii: (np.full(len(radii), y.mean()), np.full(len(radii), len(y)))
    )
    """Every window holds all the trips. Tip: A trip must be inside both boundaries, which takes `&`
    rather than `|`, and only those trips are averaged and counted."""
    comparisons_not_bracketed = use_formula(
        0.25, lambda x, centre, radii: x >= centre - radii[0] & x <= centre + radii[0]
    )
    """`&` is applied to numbers instead of masks. Python evaluates it before `<=` and `>=`. Put
    parentheses around each comparison."""
