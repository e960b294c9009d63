"""Exercise: convert a learning rate to match another loss reduction."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, map_result, use_formula


class MatchingRate(Exercise):
    id = "matching_rate"
    title = "The equivalent learning rate"
    section = "12.3"
    kind = "experiment"
    level = 2
    statement = """
        A loop takes steps on our cost $J$ with learning rate `alpha`, with `batch_size` rows in
        every batch. You rewrite it with `nn.MSELoss(reduction=reduction)`, where `reduction` is
        `"mean"` or `"sum"`.

        Write `matching_rate(alpha, batch_size, reduction)`, which returns the learning rate at
        which the new loop takes exactly the same steps. It needs no PyTorch. To find the rule,
        compute all three losses for a few small batches, and compare them.
    """
    hints = (
        "For the errors 0, 0 and 3, $J$ is 1.5, the mean loss is 3 and the summed loss is 9. "
        "What would the ratios be with six rows?",
        "A loss that is c times as large has a gradient c times as large. How must the "
        "learning rate change to keep their product the same?",
    )
    explanation = """
        The mean loss is $2J$, and the summed loss is that times the number of rows. The step is
        the learning rate times the gradient, so the rate is divided by the same factor. This is
        why the mean is the default: with a sum, every new batch size needs a new rate.
    """
    example = Case(alpha=0.6, batch_size=3, reduction="sum")

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for reduction, batch_size in (("mean", 5), ("sum", 7), ("mean", 32), ("sum", 20)):
            alpha = round(rng.uniform(0.1, 0.9), 2)
            yield Case(alpha=alpha, batch_size=batch_size, reduction=reduction)

    @also_right
    def by_experiment(self, alpha: float, batch_size: int, reduction: str) -> object:
        squares = np.arange(1, batch_size + 1) ** 2
        return alpha * (squares.mean() / 2) / getattr(squares, reduction)()

    wrong_way_round = use_formula(
        0.25, lambda answer, alpha, batch_size, reduction: alpha / answer(1, batch_size, reduction)
    )
    """You scale the learning rate the same way as the loss. A larger loss has a larger gradient, so
    it needs a smaller rate."""
    half_forgotten = map_result(0.5, lambda result: 2 * result)
    """Your learning rates are twice as large as they should be. $J$ has a half in it, and neither
    of PyTorch's losses does."""
    half_forgotten_in_sum = map_result(
        0.5, lambda result, reduction: (2 if reduction == "sum" else 1) * result
    )
    """The learning rate for the sum is twice as large as it should be. The summed loss lacks both
    the 1/m and the half."""
    multiplied_by_size = use_formula(
        0.5,
        lambda alpha, batch_size, reduction: alpha / 2 * (batch_size if reduction == "sum" else 1),
    )
    """For the sum you multiply by the batch size, where a larger loss needs a smaller rate. Tip: If
    you meant to divide, note that `a / 2 * b` multiplies by `b`."""
    sum_as_mean = map_arguments(0.5, reduction=lambda: "mean")
    """You give the sum the same learning rate as the mean. A sum grows with the number of rows."""
    mean_as_sum = map_arguments(0.5, reduction=lambda: "sum")
    """You divide by the batch size for the mean too. Both $J$ and the mean loss have already done
    that."""
