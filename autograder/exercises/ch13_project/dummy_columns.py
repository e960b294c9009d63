"""Exercise: encode a categorical feature as dummy variables."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import derive, map_arguments, use_formula


class DummyColumns(Exercise):
    id = "dummy_columns"
    title = "Encode a categorical feature"
    section = "13.8"
    level = 2
    strict_shape = True
    statement = """
        Write `dummy_columns(labels, categories)`, which returns a NumPy array of shape
        (m, k - 1). `labels` is a tuple of m strings, and `categories` is a tuple of the k
        categories of the training set. k is at least 2.

        The first category is the reference level and gets no column. Each of the others gets one,
        in the order given, with 1 in the rows that have that label and 0 elsewhere. A label that is
        not among the categories gives a row of zeros.
    """
    hints = (
        "The columns come from `categories`, whichever of them occur in `labels`.",
        "`np.array(labels) == category` is one column, as True and False. Stack one for "
        "each category after the first.",
    )
    explanation = """
        Comparing a column of labels with a row of categories broadcasts to the whole matrix. The
        categories are an argument because new data must get the same columns as the training set,
        even if some categories do not occur in it.
    """
    example = Case(labels=("rain", "dry", "snow", "rain"), categories=("dry", "rain", "snow"))

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        all_categories = ("rain", "wind", "dry", "snow")
        for categories, present in (
            (all_categories[:2], all_categories[:2]),
            (all_categories[:3], all_categories[:3]),
            (all_categories, all_categories[1:3]),
            (all_categories, (*all_categories, "hail")),
        ):
            labels = rng.permutation([*present, *rng.choice(present, 3)])
            yield Case(labels=tuple(labels.tolist()), categories=categories)

    @also_right
    def with_lists(self, labels: tuple[str, ...], categories: tuple[str, ...]) -> object:
        return [[int(label == category) for category in categories[1:]] for label in labels]

    indices = derive(lambda labels, categories: [categories.index(label) for label in labels])

    first_kept = map_arguments(0.5, categories=lambda categories: ("", *categories))
    """Every category has a column. Together they would add up to the column of ones, so the first
    is left out."""
    last_dropped = map_arguments(0.5, categories=lambda categories: ("", *categories[:-1]))
    """The last category has no column in your result. It is the first that should have none."""
    categories_sorted = map_arguments(0.5, categories=lambda categories: sorted(categories))
    """Your result takes the categories in alphabetical order. Keep the order given."""
    from_the_labels = map_arguments(0.25, categories=lambda labels: sorted(set(labels)))
    """Your columns depend on which categories occur in `labels`, so new data would get different
    columns from the training set. Take them from `categories`."""

    @mistake(credit=0.5)
    def first_wraps_round(self, labels: tuple[str, ...], categories: tuple[str, ...]) -> object:
        """Rows of the first category get a 1 in the last column, as the index -1 would give them.
        They should be all zeros."""
        renamed = [categories[-1] if label == categories[0] else label for label in labels]
        return self.answer(renamed, categories)

    unknown_label = use_formula(
        0.5, lambda indices, categories: np.eye(len(categories))[indices, 1:]
    )
    """Your code fails on a label that is not among the categories. That row should be all zeros."""
