"""Exercise: debug the prediction for a single feature vector."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


class PredictTrip(Exercise):
    id = "predict_trip"
    title = "Debug a prediction"
    section = "2.5"
    kind = "debug"
    level = 2
    statement = """
        `predict_trip(features, theta)` should return one number, the predicted time of one new
        trip. `theta` has shape (n + 1,), with the intercept first. `features` has shape (n,) and no
        leading 1: for a 5 km trip it is just `[5]`. There may be several features.
        `np.append(a, b)` makes one 1-D array of `a` followed by `b`.

        With `theta = [8, 3]`, the code predicts 21.5 minutes for that trip. It looks plausible, but
        should be 23. Find and fix the two bugs.
    """
    starter = """
        row = np.append(features, 1)
        return float(np.mean(row * theta))
    """
    hints = (
        "Print `row` and `row * theta` for the 5 km trip, and compare them with 8 × 1 + 3 × 5.",
        "Which parameter does the 1 multiply? And what does a dot product do with its products?",
    )
    explanation = """
        With the 1 at the end, the intercept multiplied the distance and the time came to 43.
        Averaging the two products then halved it to 21.5. Two bugs can nearly cancel, so a
        plausible answer proves little: check one case exactly, by hand.
    """
    example = Case(features=[5], theta=[8, 3])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in (2, 3, 3, 5):
            yield Case(features=draw_numbers(rng, n - 1), theta=draw_numbers(rng, n))

    @also_right
    def with_separate_intercept(self, features: Array, theta: Array) -> object:
        return theta[0] + np.sum(features * theta[1:])

    @also_right
    def as_one_row_matrix(self, features: Array, theta: Array) -> object:
        return np.array([[1, *features]]) @ theta

    one_still_last = map_arguments(0, theta=lambda theta: np.roll(theta, 1))
    """The 1 is at the end of the row, so the intercept multiplies a feature. The row must be in the
    same order as theta."""
    still_averaged = map_result(0, lambda result, theta: result / len(theta))
    """The products are averaged, which divides the prediction by the number of parameters. A dot
    product adds them up."""
    features_reversed = map_arguments(0, features=lambda features: features[::-1])
    """With several features, they are paired with their coefficients in reverse order. Move only
    the 1, rather than reversing the row or theta."""
    intercept_left_out = map_result(0, lambda result, theta: result - theta[0])
    """The intercept is missing. It needs a 1 to multiply, or adding separately."""
    one_feature_only = map_arguments(
        0, features=lambda features: features[:1], theta=lambda theta: theta[:2]
    )
    """Only the first feature is used. A trip may have several."""
    products_not_added = use_formula(0, lambda features, theta: np.append(1, features) * theta)
    """You return the separate products. Add them up into one number."""
    position_and_value_swapped = use_formula(
        0, lambda features, theta: np.insert(features, 1, 0) @ theta
    )
    """You insert a 0 at index 1, instead of a 1 at index 0. `np.insert` takes the index first and
    the value second."""
