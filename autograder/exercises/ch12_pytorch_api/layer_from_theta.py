"""Exercise: copy theta into an `nn.Linear` layer."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.exercise import Answer, Measurements
from autograder.core.mistakes import Mistake, map_arguments, map_result, use_formula
from autograder.exercises.samples import Array, draw_numbers


def _declare_partial_copy_mistake(credit: float, *names: str) -> Mistake:
    """Declare a mistake that returns a new layer with only the parameters in `names` set."""

    def build_layer(answer: Answer, theta: Array) -> object:
        import torch

        layer, correct_layer = torch.nn.Linear(len(theta) - 1, 1), answer(theta)
        for name in names:
            setattr(layer, name, getattr(correct_layer, name))
        return layer

    return use_formula(credit, build_layer)


class LayerFromTheta(Exercise):
    id = "layer_from_theta"
    title = "Load theta into a linear layer"
    section = "12.2"
    level = 2
    needs = ("torch",)
    tolerance = 1e-4
    statement = """
        Write `layer_from_theta(theta)`. `theta` is a NumPy array of shape (n + 1,), intercept
        first, from any earlier chapter. Return an `nn.Linear` with n inputs and one output
        that makes the same predictions.

        The layer is called on 32-bit tensors of shape (m, n), without the column of ones. Its
        weight and bias must still require gradients, so that it can be trained further.
    """
    hints = (
        "Make a layer of the right size, then overwrite its parameters. Which part of "
        "theta is the bias, and which is the one row of weights?",
        "Under `torch.no_grad()`, `layer.weight.copy_(values)` overwrites the weights in "
        "place from a tensor, and keeps their shape and their 32-bit type.",
    )
    explanation = """
        The bias does the work of the column of ones, so the layer has one input fewer than
        theta has entries. `copy_` writes into the parameters that the layer already has, as our
        update did, and needs `no_grad` for the same reason.
    """
    example = Case(theta=[5, 2, -1])

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for n in (1, 3):
            yield Case(theta=draw_numbers(rng, n + 1) + 0.001 * np.arange(n + 1))

    @staticmethod
    def observe(answer: Any, theta: Array) -> Any:
        import torch

        with torch.random.fork_rng(devices=[]):
            torch.manual_seed(
                0
            )  # So that an initial value that is never overwritten is repeatable.
            layer, n = answer(theta), len(theta) - 1
        outputs = layer(torch.cat([torch.zeros(1, n), torch.eye(n)]))
        return outputs, [p.requires_grad for p in layer.parameters()]

    def measure(self, actual: Any, case: Case) -> Measurements:
        outputs, requires_grad_flags = actual
        bias, *unit_outputs = np.ravel(outputs)
        parameters = np.array([bias, *np.subtract(unit_outputs, bias)])
        is_correct = parameters.shape == case["theta"].shape and np.allclose(
            parameters, case["theta"], atol=1e-3
        )
        return {
            "bias and weights": parameters,
            "the line is right and can be trained further": bool(
                is_correct and len(requires_grad_flags) and all(requires_grad_flags)
            ),
        }

    @also_right
    def with_new_parameters(self, theta: Array) -> object:
        import torch

        layer = torch.nn.Linear(theta.size - 1, 1)
        layer.weight = torch.nn.Parameter(torch.tensor(theta[None, 1:]).float())
        layer.bias.data.fill_(theta[0])
        return torch.nn.Sequential(layer)

    intercept_last = map_arguments(0.5, theta=lambda theta: np.roll(theta, 1))
    """You take the last entry of theta as the bias. The intercept comes first."""
    input_for_the_ones = map_arguments(0.25, theta=lambda theta: np.append(0, theta))
    """The layer has one input too many. The bias takes the place of the column of ones, so the
    intercept needs no input and no weight."""
    wrong_precision = map_result(0.5, lambda result: result.double())
    """The layer's parameters have become 64-bit, like the array that they came from, so it refuses
    32-bit input. Convert them, or copy into the parameters that it has."""
    bias_not_set = _declare_partial_copy_mistake(0.5, "weight")
    """The weights are right, but the bias still has its random initial value. Write the intercept
    into `bias`."""
    weights_not_set = _declare_partial_copy_mistake(0.25, "bias")
    """The bias is right, but the weights still have their random initial values. Write them into
    `weight`: a misspelt name such as `weights` raises no error."""
    nothing_set = _declare_partial_copy_mistake(0)
    """The layer still has its random initial values. Write theta into its own `weight` and `bias`:
    assigning to another name, or into a copy, changes nothing."""

    @mistake(credit=0.5)
    def flat_weight(self, theta: Array) -> object:
        """The layer's weight has become 1-D. It must stay a matrix with one row for each output,
        shape (1, n)."""
        layer = self.answer(theta)
        layer.weight.data = layer.weight.data[0]
        return layer

    frozen = map_result(0.75, lambda result: result.requires_grad_(False))
    """The line is right, but a parameter no longer requires gradients, so it cannot train. Use
    `no_grad` while you write to it, and leave `requires_grad` set."""
    no_no_grad = map_result(0.25, lambda result: result.weight.zero_())
    """You write into a parameter while autograd is recording, which PyTorch refuses. Switch the
    recording off, as for an update."""

    @mistake(credit=0.25)
    def tensor_for_parameter(self, theta: Array) -> object:
        """A layer's parameter cannot be replaced by a plain tensor. Copy the numbers into the
        parameter that is there, or wrap the tensor in `nn.Parameter`."""
        layer = self.answer(theta)
        layer.weight = layer.weight.detach()
        return layer
