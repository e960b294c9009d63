"""Exercise: debug the choice of a penalty on a validation set."""

from collections.abc import Iterator

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.mistakes import derive, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers
from autograder.reference import solutions


def _compute_mses(
    X_train: Array, y_train: Array, X_valid: Array, y_valid: Array, penalties: Array
) -> Array:
    thetas = [solutions.ridge(X_train, y_train, penalty) for penalty in penalties]
    return np.array([np.mean((X_valid @ theta - y_valid) ** 2) for theta in thetas])


class BestPenalty(Exercise):
    id = "best_penalty"
    title = "Fix the search for the regularisation strength"
    section = "9.5"
    kind = "debug"
    level = 2
    statement = """
        `best_penalty(X_train, y_train, X_valid, y_valid, penalties)` should fit `ridge` on the
        training set once for each penalty, and return the penalty whose fit has the lowest mean
        squared error on the validation set. Both matrices hold the column of ones, and there are
        no ties. Whatever the data, this version returns the smallest penalty. Find out why, and
        fix it.
    """
    starter = """
        scores = []
        for penalty in penalties:
            theta = ridge(X_valid, y_valid, penalty)
            errors = X_valid @ theta - y_valid
            scores.append(np.mean(errors**2))
        return penalties[np.argmin(scores)]
    """
    hints = (
        "Which theta has the lowest squared error on the set that it was fitted to?",
        "Two of the arguments are never used. Which set is for fitting, and which for evaluation?",
    )
    explanation = """
        Least squares has the lowest training error, and a larger penalty only increases it. The
        benefit of regularisation shows only on the validation set. The metric is the MSE without
        the penalty term, which is used for fitting alone.
    """
    example = Case(
        X_train=[[1, 1], [1, 2], [1, 3]],
        y_train=[2, 6, 7],
        X_valid=[[1, 0], [1, 4]],
        y_valid=[3, 7],
        penalties=[0.5, 3, 8],
    )

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        penalties = np.array([0.1, 0.3, 1.5, 4.5, 12, 35, 100])
        for m, n in (5, 3), (6, 4), (6, 3), (7, 5):
            while True:
                X = solutions.add_bias(draw_numbers(rng, 2 * m, n - 1))
                y = (X @ draw_numbers(rng, n) / 2 + draw_numbers(rng, 2 * m)).round(2)
                scores = _compute_mses(X[:m], y[:m], X[m:], y[m:], penalties)
                best, second = np.sort(scores)[:2]
                swapped_scores = _compute_mses(X[m:], y[m:], X[:m], y[:m], penalties)
                mistaken_indices = {0, len(penalties) - 1, np.argmin(swapped_scores)}
                if second > 1.001 * best and np.argmin(scores) not in mistaken_indices:
                    break
            yield Case(
                X_train=X[:m], y_train=y[:m], X_valid=X[m:], y_valid=y[m:], penalties=penalties
            )

    @also_right
    def with_min_and_key(
        self, X_train: Array, y_train: Array, X_valid: Array, y_valid: Array, penalties: Array
    ) -> object:
        D = np.diag([0] + [1] * (X_train.shape[1] - 1))

        def compute_error_norm(penalty: float) -> float:
            theta = np.linalg.solve(X_train.T @ X_train + penalty * D, X_train.T @ y_train)
            return float(np.linalg.norm(X_valid @ theta - y_valid))

        return min(penalties, key=compute_error_norm)

    mses = derive(_compute_mses)

    always_the_smallest = use_formula(0, lambda penalties: penalties.min())
    """You return the smallest penalty every time. Tip: This often means that each fit is evaluated
    on its own training data. Check which set is used for fitting and which for evaluation."""
    always_the_largest = use_formula(0, lambda penalties: penalties.max())
    """You return the largest penalty every time. Tip: Check that you keep the lowest validation
    error, not the highest or the last: for example, a loop may never update its best error so far.
    Check also that you fit on the training set only."""

    @mistake(credit=0)
    def fitted_on_all_rows(
        self, X_train: Array, y_train: Array, X_valid: Array, y_valid: Array, penalties: Array
    ) -> object:
        """Your choice matches a fit that includes the validation set, which favours small
        penalties. Fit on the training set only."""
        X, y = np.vstack([X_train, X_valid]), np.r_[y_train, y_valid]
        return penalties[np.argmin(_compute_mses(X, y, X_valid, y_valid, penalties))]

    @mistake(credit=0)
    def penalty_in_the_score(
        self, X_train: Array, y_train: Array, X_valid: Array, y_valid: Array, penalties: Array
    ) -> object:
        """Your choice matches a metric that includes the penalty term. That term is for fitting:
        evaluate predictions by their errors alone."""
        scores = [
            solutions.ridge_cost(X_valid, y_valid, solutions.ridge(X_train, y_train, p), p)
            for p in penalties
        ]
        return penalties[np.argmin(scores)]

    @mistake(credit=0)
    def absolute_errors(
        self, X_train: Array, y_train: Array, X_valid: Array, y_valid: Array, penalties: Array
    ) -> object:
        """You choose the penalty with the lowest mean absolute error. Square the errors."""
        thetas = np.array([solutions.ridge(X_train, y_train, p) for p in penalties])
        return penalties[np.argmin(abs(thetas @ X_valid.T - y_valid).mean(axis=1))]

    roles_swapped = map_arguments(
        0,
        X_train=lambda X_valid: X_valid,
        y_train=lambda y_valid: y_valid,
        X_valid=lambda X_train: X_train,
        y_valid=lambda y_train: y_train,
    )
    """Your choice matches fitting on the validation set and evaluating on the training set. Tip:
    Check the role of each."""
    worst_chosen = use_formula(0, lambda penalties, mses: penalties[mses.argmax()])
    """You return the penalty with the highest validation error. For an error, lower is better."""
    position_returned = map_result(0, lambda result, penalties: list(penalties).index(result))
    """You return the index of the best penalty. Return the penalty at that index."""
    score_returned = use_formula(0, lambda mses: mses.min())
    """You return the lowest error. Return the penalty that achieved it."""
