"""Exercise: generate a synthetic regression data set as tensors."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_arguments, mistake
from autograder.core.exercise import Measurements
from autograder.exercises.ch11_pytorch_by_hand.shared import Tensor
from autograder.exercises.samples import Array, draw_numbers


class SyntheticData(Exercise):
    id = "synthetic_data"
    title = "Generate data with known parameters"
    section = "11.2"
    needs = ("torch",)
    statement = """
        Write `synthetic_data(w, b, m, noise)`, which returns two tensors, `X, y`. `w` is a tensor
        of shape (n,), and the other arguments are plain numbers.

        `X` has shape (m, n), and each entry is a separate draw from the normal distribution with
        mean 0 and standard deviation 1. `y` has shape (m,). It is `Xw + b`, plus a separate draw
        of normal noise for each row, with mean 0 and standard deviation `noise`.

        Any source of random numbers will do: we check their statistics.
    """
    hints = (
        "`torch.randn(3, 2)` draws a 3 by 2 tensor with mean 0 and standard deviation 1.",
        "Multiplying such draws by a number makes that number their standard deviation. "
        "You need m of them for the noise, as a 1-D tensor.",
    )
    explanation = """
        `X @ w` has shape (m,), so the noise is drawn with that shape too. A column of noise would
        broadcast into an m by m matrix. The function sets no seed: that is left to the caller,
        who may want two different data sets.
    """
    example = Case(w=[2, -3.4], b=4.2, m=500, noise=0.1)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n, m, noise in ((3, 400, 0.2), (1, 500, 0.03)):
            yield Case(w=draw_numbers(rng, n), b=round(rng.uniform(3, 6), 1), m=m, noise=noise)

    @staticmethod
    def observe(answer: Any, w: Array, b: float, m: int, noise: float) -> Any:
        import torch

        X, y = answer(torch.tensor(w, dtype=torch.float32), b, m, noise)
        are_tensors = torch.is_tensor(X) and torch.is_tensor(y)
        return X, y.reshape(-1)[:m], list(X.shape), list(y.squeeze().shape), are_tensors

    def measure(self, actual: Any, case: Case) -> Measurements:
        # Each bound lies at least seven standard errors from what a right answer gives.
        X, y, X_shape, y_shape, are_tensors = actual
        m, w, noise = case["m"], case["w"], case["noise"]
        has_X_shape = list(X_shape) == [m, len(w)]
        has_shapes = has_X_shape and list(y_shape) == [m]
        errors = y - X @ w - case["b"]
        has_unit_moments = (
            abs(X.mean()) < 0.35 and 0.7 < X.std(axis=0).min() <= X.std(axis=0).max() < 1.3
        )
        is_full_rank = np.linalg.svd(X, compute_uv=False).min() > 0.5 * np.sqrt(m)
        is_normal = bool(has_unit_moments and is_full_rank and abs(X).max() > 2)
        return {
            "X and y are tensors of shapes (m, n) and (m,)": bool(are_tensors and has_shapes),
            # With False, an X of the wrong shape would match a wrong distribution.
            "X is standard normal": is_normal if has_X_shape else "wrong shape",
            "y is centred on Xw + b": bool(
                has_shapes and abs(errors.mean()) < 0.4 * errors.std() + 1e-4
            ),
            "the noise is no smaller than asked": bool(has_shapes and errors.std() > 0.7 * noise),
            "the noise is no larger than asked": bool(
                has_shapes and 0 < errors.std() < 1.3 * noise
            ),
        }

    @also_right
    def from_numpy(self, w: Tensor, b: float, m: int, noise: float) -> object:
        import torch

        rng = np.random.default_rng(1)
        X = rng.normal(size=(m, len(w)))
        return torch.tensor(X), torch.tensor(rng.normal(X @ w.numpy() + b, noise)).reshape(-1, 1)

    @mistake(credit=0.5)
    def uniform_features(self, w: Tensor, b: float, m: int, noise: float) -> object:
        """The entries of X are not separate draws with mean 0 and standard deviation 1. Tip: Note
        that `torch.rand` is uniform between 0 and 1, and the normal one is `torch.randn`."""
        X, y = self.answer(w, b, m, noise)
        uniform = X.clone().uniform_()
        return uniform, y + (uniform - X) @ w

    off_centre = map_arguments(0.5, b=lambda: 0)
    """The targets are not centred on Xw + b. Tip: Check that you add `b` once, and that the noise
    has mean 0. Uniform noise from `torch.rand`, for example, does not."""
    too_little_noise = map_arguments(0.5, noise=lambda noise: noise**2)
    """The noise is smaller than requested, or absent. Each row needs its own normal draw, scaled by
    the argument `noise` itself. Tip: Do not scale by its square or by a fixed number."""
    too_much_noise = map_arguments(0.5, noise=lambda noise: 5 * noise)
    """The targets scatter about Xw + b more than asked. Tip: Scale the draws by `noise` itself, and
    compute y from the same X and w that you return and were given."""

    @mistake(credit=0.25)
    def noise_broadcast(self, w: Tensor, b: float, m: int, noise: float) -> object:
        """y does not hold one number for each row. Tip: For example, a 1-D tensor plus a column of
        shape (m, 1) broadcasts into an m by m matrix: print the shape of each term that you add."""
        X, y = self.answer(w, b, m, noise)
        return X, y.expand(m, m)
