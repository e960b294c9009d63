"""Exercise: backpropagate the log loss through a two-layer network."""

from collections.abc import Callable, Iterator

import numpy as np

from autograder import Case, Exercise, also_right
from autograder.core.mistakes import Mistake, derive, map_arguments, map_result
from autograder.exercises.ch16_beyond.shared import draw_labels
from autograder.exercises.samples import Array, draw_numbers, prepend_ones
from autograder.reference import solutions


def _use_tanh_derivative(credit: float, compute_derivative: Callable[[Array], object]) -> Mistake:
    """Declare a mistake that takes the derivative of tanh at U to be `compute_derivative(U)`."""
    return map_result(
        credit, dW=lambda X, W, v, dz: X.T @ (np.outer(dz, v) * compute_derivative(X @ W))
    )


class NetworkGradients(Exercise):
    id = "network_gradients"
    title = "Backpropagation by hand"
    section = "16.5"
    level = 3
    points = 3
    statement = """
        Write `network_gradients(X, y, W, v, b)`, which returns `dW, dv, db`: the gradients of the
        network's mean log loss, each with the shape of its parameter.

        `X` has shape (m, n) and includes the column of ones. `y` has shape (m,) and holds 0 or 1.
        `W` has shape (n, k), `v` has shape (k,), and `b` is a number. You may call `sigmoid`.
        PyTorch is off limits.
    """
    hints = (
        "Run the forward pass and keep the activations. Get `dv` and `db` right before `dW`.",
        "`np.outer` of shapes (m,) and (k,) has shape (m, k), like the activations.",
    )
    explanation = """
        The backward pass reuses the activations, because the derivative of tanh can be computed
        from its output. This is why training a network needs more memory than predicting with it.
        The division by m happens once, in `dz`, and all three gradients inherit it.
    """
    example = Case(X=[[1, -1], [1, 2]], y=[0, 1], W=[[0, 0.5], [1, -0.5]], v=[2, -1], b=0.5)
    returns = ("dW", "dv", "db")
    off_limits = ("torch",)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for m, n, k in [(4, 2, 3), (3, 3, 3), (7, 3, 2)]:
            X, y = prepend_ones(draw_numbers(rng, m, n - 1)), draw_labels(rng, m)
            W, v = (draw_numbers(rng, n, k) / 4).round(2), (draw_numbers(rng, k) / 2).round(2)
            yield Case(X=X, y=y, W=W, v=v, b=round(rng.uniform(0.3, 0.9), 2))

    @also_right
    def example_by_example(self, X: Array, y: Array, W: Array, v: Array, b: float) -> object:
        dW, dv, db = np.zeros(W.shape), np.zeros(v.shape), 0.0
        for x, label in zip(X, y, strict=True):
            error = 1 / (1 + np.exp(-np.tanh(x @ W) @ v - b)) - label
            dW += np.outer(x, error * v / np.cosh(x @ W) ** 2)
            dv += error * np.tanh(x @ W)
            db += error
        return dW / len(y), dv / len(y), db / len(y)

    A = derive(lambda X, W: np.tanh(X @ W))
    dz = derive(lambda A, v, b, y: (solutions.sigmoid(A @ v + b) - y) / len(y))

    tanh_derivative_missing = _use_tanh_derivative(0.5, lambda U: 1)
    """Your `dW` treats the hidden layer as linear. The chain rule also has a factor for the
    derivative of tanh."""
    tanh_applied_twice = _use_tanh_derivative(0.5, lambda U: 1 - np.tanh(np.tanh(U)) ** 2)
    """Your `dW` has the derivative of tanh at the activations, to which tanh has already been
    applied. It is needed at U, the input of tanh."""
    input_squared = _use_tanh_derivative(0.5, lambda U: 1 - U**2)
    """Your `dW` has 1 - U² as the derivative of tanh. The square should be that of the activations,
    the output of tanh."""
    sigmoid_derivative = _use_tanh_derivative(0.5, lambda U: np.tanh(U) * (1 - np.tanh(U)))
    """Your `dW` has the factor A(1 - A), which is the derivative of a sigmoid. The hidden layer
    uses tanh."""
    output_weights_missing = map_result(0.5, dW=lambda X, A, dz: X.T @ (dz[:, None] * (1 - A**2)))
    """Your `dW` lacks the factor `v`. A hidden unit affects the logit through its output weight."""
    activations_skipped = map_result(0.5, dv=lambda X, W, dz: (X @ W).T @ dz)
    """Your `dv` uses the hidden layer's values before tanh. The input of the output layer is the
    activations."""
    summed = map_result(0.5, lambda result, y: tuple(part * len(y) for part in result))
    """Your gradients are m times too large. The cost is the mean of the losses."""
    bias_averaged_twice = map_result(0.75, db=lambda db, y: db / len(y))
    """Your `db` is m times too small. Tip: For example, it may be a mean of terms that were already
    divided by m."""
    negated = map_result(0.5, lambda result: tuple(-part for part in result))
    """Your gradients have the wrong sign. The error is the probability minus the label."""
    bias_ignored = map_arguments(0.5, b=lambda: 0.0)
    """Your gradients are right for a bias of 0. The forward pass must add `b` to the logits."""
