"""Exercise: debug a scaler that leaks the test set."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Function, Mistake, derive, map_result, use_formula
from autograder.exercises.samples import Array, draw_features


def _standardize_by(rows: Array, reference_rows: Array) -> Array:
    return np.asarray((rows - reference_rows.mean(axis=0)) / reference_rows.std(axis=0))


def _use_scaling(credit: float, scale: Function) -> Mistake:
    """Declare a mistake that scales every row with `scale`, and then splits them."""
    return use_formula(credit, lambda Z, m_train: (Z[:m_train], Z[m_train:]), Z=scale)


class SplitAndScale(Exercise):
    id = "split_and_scale"
    title = "Fix a data leak"
    section = "7.5"
    kind = "debug"
    level = 2
    statement = """
        Changing a test example changes this function's standardised training set too. Fix it.

        The first `m_train` rows of `X`, shape (m, n), are for training, and the rest are for
        testing. Return `Z_train, Z_test`: both parts on one standardised scale (with the population
        standard deviation) that does not depend on the test set. `X` has no column of ones.
        `standardize` is your answer from chapter 5, and returns `Z, mean, std`.
    """
    starter = """
        Z, mean, std = standardize(X)
        return Z[:m_train], Z[m_train:]
    """
    hints = (
        "Which rows do the mean and the standard deviation come from? Which rows may they "
        "come from?",
        "Split first. Standardise the training set, and reuse its statistics on the test set.",
    )
    explanation = """
        The test set represents future examples, so it is scaled like any new input, with the
        training set's statistics. Its mean will not be exactly 0, nor its standard deviation 1, and
        that is correct.
    """
    example = Case(X=[[1], [3], [6], [10]], m_train=2)
    returns = ("Z_train", "Z_test")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, m_train in ((6, 1, 4), (8, 3, 5), (9, 2, 6)):
            X = np.vstack([draw_features(rng, m_train, n), draw_features(rng, m - m_train, n) + 5])
            yield Case(X=X, m_train=m_train)

    @also_right
    def scale_then_split(self, X: Array, m_train: int) -> object:
        train = X[:m_train]
        return np.split((X - np.mean(train, axis=0)) / np.std(train, axis=0), [m_train])

    train = derive(lambda X, m_train: X[:m_train])
    test = derive(lambda X, m_train: X[m_train:])
    mean = derive(lambda train: train.mean(axis=0))
    std = derive(lambda train: train.std(axis=0))

    scaler_fitted_before_split = _use_scaling(0, lambda X: _standardize_by(X, X))
    """The mean and standard deviation come from every row, as when a scaler is fitted before the
    split, so the test set leaks into training. Take both from the training set alone."""
    test_rows_scaled_afresh = map_result(0, Z_test=lambda test: _standardize_by(test, test))
    """The test set is scaled by its own mean and standard deviation, so the two sets are on
    different scales. Reuse the statistics of the training set."""
    test_rows_not_scaled = map_result(0, Z_test=lambda test: test)
    """The test set is still in its original units, so a model fitted on Z_train cannot use it.
    Scale it with the training mean and standard deviation."""
    test_rows_scaled_by_all = map_result(0, Z_test=lambda X, test: _standardize_by(test, X))
    """The test set is scaled by the mean and standard deviation of all the data, so the two sets
    are on different scales. Use the training set's statistics for both."""
    deviation_from_every_row = _use_scaling(0, lambda X, mean: (X - mean) / X.std(axis=0))
    """The mean comes from the training set, but the standard deviation still comes from every
    row."""
    mean_from_every_row = _use_scaling(0, lambda X, std: (X - X.mean(axis=0)) / std)
    """The standard deviation comes from the training set, but the mean still comes from every
    row."""
    sample_deviation = _use_scaling(
        0, lambda X, train, mean: (X - mean) / train.std(axis=0, ddof=1)
    )
    """The standard deviation is computed with `m_train - 1`, as with `ddof=1` or pandas, for
    example. Use the population standard deviation."""
    no_axis = _use_scaling(0, lambda X, train: (X - train.mean()) / train.std())
    """One mean and one standard deviation serve for all the columns. Each column needs its own.
    Tip: Look at the `axis` argument."""
    brackets_left_out = use_formula(
        0, lambda train, test, mean, std: ((train - mean) / std, test - mean / std)
    )
    """For the test set, only the mean is divided by the standard deviation. Subtract first, in
    parentheses, and then divide."""
