"""Exercise: compute the gradient of any function with autograd."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, map_result, mistake, use_formula
from autograder.core.exercise import Measurements
from autograder.exercises.ch11_pytorch_by_hand.shared import Tensor
from autograder.exercises.samples import Array, draw_numbers


class AutogradSlopes(Exercise):
    id = "autograd_slopes"
    title = "The gradient of any function"
    section = "11.3"
    level = 2
    needs = ("torch",)
    tolerance = 1e-4
    statement = """
        Write `autograd_slopes(f, theta)`, which returns the gradient of `f` at `theta`, as a
        tensor of shape (n,).

        `f` takes a tensor of shape (n,) and returns a tensor that holds one number. It is built
        from PyTorch's operations, but you are not told which. `theta` is an ordinary tensor, with
        `requires_grad=False`. Leave it that way, with its values as they were.

        If `f` is the sum of the cubes of the entries, for example, its gradient at `[1, 2]` is
        `[3, 12]`.
    """
    hints = (
        "Autograd needs a tensor that requires gradients, and you may not change `theta`. "
        "Use a copy.",
        "`theta.clone()` makes the copy. Set its `requires_grad` before you call `f` on "
        "it, call `backward()` on the result, and read the copy's `.grad`.",
    )
    explanation = """
        The copy is new on every call, so no gradient can be left over from an earlier one.
        `torch.autograd.grad(result, tracked)` returns the gradient directly. Calling
        `f(tracked).backward()` and returning `tracked.grad` is just as good.
    """
    example = Case(theta=[1, 2])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in (3, 5):
            yield Case(theta=draw_numbers(rng, n))

    @staticmethod
    def observe(answer: Any, theta: Array) -> Any:
        import torch

        def f(t: torch.Tensor) -> torch.Tensor:
            return (t**3).sum() + (t[2:] * t[:-2].sin()).sum()

        argument = torch.tensor(theta, dtype=torch.float32)
        original = argument.clone()
        gradient = answer(f, argument)
        return gradient, not argument.requires_grad and torch.equal(argument, original)

    def measure(self, actual: Any, case: Case) -> Measurements:
        gradient, is_unchanged = actual
        return {
            "slopes at theta": gradient,
            "a gradient comes back and theta is left alone": bool(
                is_unchanged and np.ndim(gradient)
            ),
        }

    @also_right
    def by_backward(self, f: Any, theta: Tensor) -> object:
        copy = theta.detach().clone()
        copy.requires_grad = True
        f(copy).backward()
        return copy.grad

    @mistake(credit=0.75)
    def theta_marked(self, f: Any, theta: Tensor) -> object:
        """The caller's theta is changed. Setting its `requires_grad` counts as a change, since
        gradients would then accumulate in it from call to call. Work on a copy."""
        gradient = self.answer(f, theta)
        theta.requires_grad_()
        return gradient

    never_marked = use_formula(0, lambda f, theta: f(theta).backward())
    """The result is not connected to a computational graph. Tip: The tensor that goes into `f` must
    have `requires_grad` set before the call."""
    no_gradient = use_formula(0, lambda: None)
    """You return None. `backward()` itself returns nothing, and it fills in `.grad` only on the
    leaf tensor that went into `f`. Tip: Check that you read that tensor's gradient, and that you
    set `requires_grad` after copying."""
    value_returned = use_formula(0, lambda f, theta: f(theta))
    """You return the value of `f`, not its gradient. After the backward pass the gradient is in the
    input tensor's `.grad`."""
    cubes_assumed = use_formula(0, lambda theta: 3 * theta**2)
    """You return the gradient of a sum of cubes, whatever `f` is. That was only an example: call
    `f`, and let autograd find its gradient."""
    added_up = map_result(0.5, lambda result: 2 * result)
    """The gradient is doubled. Tip: For example, a second backward pass adds to `.grad` again."""
