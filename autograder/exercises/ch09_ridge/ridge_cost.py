"""Exercise: compute the cost with an L2 penalty."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import Function, Mistake, map_arguments, map_result, use_formula
from autograder.exercises.ch09_ridge.shared import draw_penalty
from autograder.exercises.samples import Array, generate_regressions
from autograder.reference import solutions


def _use_norm(credit: float, norm: Function) -> Mistake:
    """Declare a mistake that penalizes `norm` in place of the sum of the squared weights."""

    def compute_cost(X: Array, y: Array, theta: Array, penalty: float, norm: float) -> object:
        return solutions.cost(X, y, theta) + penalty * norm / (2 * len(y))

    return use_formula(credit, compute_cost, norm=norm)


class RidgeCost(Exercise):
    id = "ridge_cost"
    title = "The cost with an L2 penalty"
    section = "9.2"
    statement = r"""
        Write `ridge_cost(X, y, theta, penalty)`, which returns one number:

        $$J(\theta) + \frac{\lambda}{2m} \sum_{j \ge 1} \theta_j^2$$

        $J$ is the cost of chapter 3 and $\lambda$ is `penalty`. `X` has shape (m, n) and holds
        the column of ones, `y` has shape (m,) and `theta` has shape (n,). The intercept,
        `theta[0]`, takes part in the predictions but is not penalised.
    """
    hints = (
        "There are two sums of squares: one of the m errors, and one of the n - 1 weights.",
        "The weights are `theta[1:]`. Both sums are divided by 2m, but only the second is "
        "multiplied by `penalty`.",
    )
    explanation = """
        A vector times itself with `@` is the sum of its squares. The slice `theta[1:]` leaves the
        intercept out of the penalty without changing `theta`. Setting `theta[0] = 0` instead
        would modify the caller's array.
    """
    example = Case(X=[[1, 1], [1, 2], [1, 3]], y=[2, 6, 7], theta=[1, 3], penalty=4.0)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for X, y, theta in generate_regressions(rng):
            yield Case(X=X, y=y, theta=theta, penalty=draw_penalty(rng))

    @also_right
    def as_two_terms(self, X: Array, y: Array, theta: Array, penalty: float) -> object:
        squared_norm = sum(weight**2 for weight in theta[1:])
        return np.mean((y - X @ theta) ** 2) / 2 + penalty / (2 * len(X)) * squared_norm

    @mistake(credit=0.5)
    def intercept_penalised(self, X: Array, y: Array, theta: Array, penalty: float) -> object:
        """The intercept is penalised too. The sum of squared weights starts at j = 1."""
        padded = np.column_stack([np.zeros(len(X)), X])
        return self.answer(padded, y, np.r_[0, theta], penalty)

    intercept_zeroed = map_arguments(0.25, theta=lambda theta: np.r_[0, theta[1:]])
    """The intercept is missing from your predictions. Only the penalty leaves it out: the errors
    need the whole of theta."""
    first_weight_skipped = _use_norm(0.5, lambda theta: np.sum(theta[2:] ** 2))
    """The penalty skips `theta[1]`. Python counts from 0, so that is the first weight and not the
    intercept."""
    penalty_not_averaged = map_arguments(0.5, penalty=lambda y, penalty: penalty * len(y))
    """The penalty term is m times too large. It is divided by 2m, as the errors are."""
    penalty_not_halved = map_arguments(0.5, penalty=lambda penalty: 2 * penalty)
    """The penalty term lacks its 1/2. It is divided by 2m, as the errors are."""
    penalty_brackets = _use_norm(0.5, lambda y, theta: len(y) ** 2 * np.sum(theta[1:] ** 2))
    """The penalty term is multiplied by m where it should be divided by it. Tip: For example,
    Python reads `a / 2 * m` as `(a / 2) * m`."""
    penalty_subtracted = map_arguments(0.25, penalty=lambda penalty: -penalty)
    """The penalty is subtracted, which rewards large weights. It must raise the cost."""
    missing_half = map_result(0.5, lambda result: 2 * result)
    """The 1/2 is missing from both terms, which doubles the result."""
    not_averaged = map_result(0.5, lambda result, y: len(y) * result)
    """Neither term is divided by m. That cost has the same best theta, but is not ours."""
    mean_of_weights = _use_norm(0.5, lambda y, theta: len(y) * np.mean(theta[1:] ** 2))
    """The squared weights are divided by the number of weights, as `np.mean` does. Add them up, and
    divide by 2m, where m counts the rows."""
    weights_not_squared = _use_norm(0.25, lambda theta: np.sum(theta[1:]))
    """The weights are added up without being squared, so a negative one lowers the cost."""
    absolute_weights = _use_norm(0.25, lambda theta: np.sum(abs(theta[1:])))
    """You add up the absolute weights, which is the lasso's L1 penalty. Ridge squares them."""
    square_of_sum = _use_norm(0.25, lambda theta: np.sum(theta[1:]) ** 2)
    """You square the sum of the weights, so opposite weights cancel. Square each one first."""
    norm_not_squared = _use_norm(0.5, lambda theta: np.linalg.norm(theta[1:]))
    """Your penalty uses the norm of the weight vector, as `np.linalg.norm` returns it. Ridge uses
    the square of the norm."""
