"""Exercise: update tensors in place and clear their gradients."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from autograder import Case, Exercise, also_right, mistake
from autograder.core.exercise import Measurements
from autograder.core.mistakes import Mistake, map_arguments, use_formula
from autograder.exercises.ch11_pytorch_by_hand.shared import Tensor, concatenate_flat
from autograder.exercises.samples import draw_numbers


def _use_update(credit: float, update: Callable[[Tensor, float], Tensor]) -> Mistake:
    """Declare a step that sets each tensor `p` to `update(p, lr)`, and clears its gradient."""

    def step(params: list[Tensor], lr: float) -> None:
        for p in params:
            p.data, p.grad = update(p, lr), None

    return use_formula(credit, step)


class SgdStep(Exercise):
    id = "sgd_step"
    title = "One SGD step"
    section = "11.5"
    level = 2
    needs = ("torch",)
    tolerance = 1e-3
    seconds = 3
    statement = """
        Write `sgd_step(params, lr)`, which returns nothing. `params` is a list of any number of
        tensors that require gradients, of any shapes. `backward()` has been called, so each has a
        `.grad`.

        Subtract `lr` times its gradient from each tensor, in place. Then clear that gradient, to
        zeros or to `None`. The loss was already a mean over the batch. The tensors must still
        require gradients afterwards, ready for the next batch.

        In feedback, `gradients` shows what each `.grad` held. It is not an argument.
    """
    hints = (
        "Loop over the tensors, with autograd's recording switched off.",
        "`p -= ...` changes the tensor, and `p = p - ...` does not. After that, `p.grad.zero_()` "
        "clears the gradient.",
    )
    explanation = """
        `no_grad` keeps the update out of the computational graph, and `-=` changes the tensor
        that the caller holds. Clearing comes last, because the step needs the gradient. The test
        for `None` is optional: like PyTorch's own optimisers, it skips a tensor that the loss did
        not use. Older code writes `p.data -= ...`, which also works.
    """
    example = Case(params=([1.0, 2.0], [3.0]), gradients=([10.0, -20.0], [5.0]), lr=0.1)

    def cases(self, rng: np.random.Generator) -> Iterator[Case]:
        for shapes in (((3,), (1,)), ((4, 2), (2,), (5, 1)), ((6,),)):
            yield Case(
                params=tuple(draw_numbers(rng, *shape) for shape in shapes),
                gradients=tuple(draw_numbers(rng, *shape) for shape in shapes),
                lr=round(rng.uniform(0.11, 0.45), 2),
            )

    @staticmethod
    def observe(answer: Any, params: Any, gradients: Any, lr: float) -> Any:
        import torch

        tensors = [torch.tensor(p, dtype=torch.float32, requires_grad=True) for p in params]
        for p, gradient in zip(tensors, gradients, strict=True):
            p.grad = torch.tensor(gradient, dtype=torch.float32)
        answer(list(tensors), lr)
        gradients_after = [0 * p.detach() if p.grad is None else p.grad for p in tensors]
        return tensors, gradients_after, all(p.requires_grad and p.is_leaf for p in tensors)

    def measure(self, actual: Any, case: Case) -> Measurements:
        params_after, gradients_after, is_trainable = actual
        change = (concatenate_flat(params_after) - concatenate_flat(case["params"])).round(6)
        return {
            "change in the parameters": change,
            "gradients afterwards": concatenate_flat(gradients_after),
            "the tensors move, and still require gradients": bool(is_trainable and change.any()),
        }

    @also_right
    def through_data(self, params: list[Tensor], lr: float) -> None:
        for p in params:
            p.data = p.data - lr * p.grad.data
        for p in params:
            p.grad = None

    @also_right
    def through_detach(self, params: list[Tensor], lr: float) -> object:
        for i in range(len(params)):
            params[i].detach().add_(params[i].grad, alpha=-lr)
            params[i].grad.data.fill_(0)
        return params

    @mistake(credit=0.5)
    def never_cleared(self, params: list[Tensor], lr: float) -> None:
        """The gradients are still there after the step, so the next `backward()` will add to them.
        Clear each one. Tip: If you wrote `zero_`, check that parentheses follow it."""
        for p in params:
            p.data -= lr * p.grad

    @mistake(credit=0.5)
    def last_cleared_only(self, params: list[Tensor], lr: float) -> None:
        """Only the last tensor's gradient is cleared. Tip: Often that line is outside the loop:
        check its indentation."""
        for p in params:
            p.data -= lr * p.grad
        p.grad = None

    @mistake(credit=0.25)
    def no_no_grad(self, params: list[Tensor], lr: float) -> None:
        """You change a leaf tensor in place while autograd is recording, which PyTorch refuses. The
        update belongs in a `with` block that switches the recording off."""
        for p in params:
            p -= lr * p.grad

    rebound = use_formula(0, lambda: None)
    """The caller's tensors are untouched, and so are their gradients. Tip: For example, `p = p -
    ...` makes a new tensor and only rebinds the name. Change each one in place."""
    rebound_and_lost = use_formula(0.25, lambda params: params[0].detach().grad.zero_())
    """You clear a gradient that is None. Tip: For example, after `p = p - ...` the name refers to a
    new tensor, which has no gradient, and the parameter is unchanged. Change it in place."""
    rebound_and_lost_data = use_formula(0.25, lambda params: params[0].detach().grad.data.zero_())
    """You access a gradient that is None. Tip: That often happens after `p = p - ...`, which makes
    a new tensor with no gradient. Change the parameter in place, and clear it last."""
    cleared_but_unmoved = _use_update(0.25, lambda p, _: p.data)
    """The gradients are cleared, but the parameters are unchanged. Tip: For example, you may clear
    before you update, or put the result in a new tensor, as `p = p - ...` and `p.sub(...)` do."""

    @mistake(credit=0.25)
    def cleared_before_use(self, params: list[Tensor], lr: float) -> None:
        """The gradient is already None when you multiply by it. Tip: Step first, and clear
        after."""
        for p in params:
            p.grad = None
            p.data -= lr * p.grad

    uphill = map_arguments(0.25, lr=lambda lr: -lr)
    """The step increases the loss. The gradient points in the direction in which the loss rises, so
    subtract it."""
    rate_unused = map_arguments(0.5, lr=lambda: 1)
    """You subtract the whole gradient. Multiply it by `lr` first."""
    divided_twice = map_arguments(0.5, lr=lambda lr: lr / 10)
    """The step is a tenth of what it should be. Tip: If you divide by a batch size, that is the
    second time: the loss was a mean, so the gradient is one already."""
    divided_by_count = map_arguments(0.5, lr=lambda params, lr: lr / len(params))
    """The step is divided by the number of tensors. The gradient is already a mean over the batch,
    and needs no more dividing."""

    @mistake(credit=0.5)
    def divided_by_length(self, params: list[Tensor], lr: float) -> None:
        """Each step is divided by the length of its tensor, which is not the batch size. The
        gradient is already a mean over the batch, and needs no more dividing."""
        for p in params:
            self.answer([p], lr / len(p))

    first_tensor_only = map_arguments(0.25, params=lambda params: params[:1])
    """Only the first tensor is updated. Loop over them all, with no `return` in the loop."""
    last_tensor_only = map_arguments(0.25, params=lambda params: params[-1:])
    """Only the last tensor is updated. Tip: The update belongs inside the loop."""

    @mistake(credit=0.5)
    def two_tensors_assumed(self, params: list[Tensor], lr: float) -> None:
        """Your code needs exactly two tensors, but a model may have any number. Loop over them."""
        w, b = params
        self.answer([w, b], lr)

    @mistake(credit=0.25)
    def parameters_zeroed(self, params: list[Tensor], lr: float) -> None:
        """You set the parameters themselves to zero. It is each one's `.grad` that is cleared."""
        for p in params:
            p.data.zero_()

    replaced_by_step = _use_update(0.25, lambda p, lr: -lr * p.grad)
    """Each parameter is replaced by its step, so its old value is lost. Tip: Check for `= -` where
    you meant `-=`."""
    value_for_gradient = _use_update(0.25, lambda p, lr: p.data - lr * p.data)
    """You subtract `lr` times the parameter itself. The gradient is in its `.grad`."""
    gradient_averaged = _use_update(0.25, lambda p, lr: p.data - lr * p.grad.mean())
    """All the entries of a tensor change by the same amount, set by the mean of its gradient. The
    mean over the batch has been taken already: each entry needs its own partial derivative."""
    gradient_summed = _use_update(0.25, lambda p, lr: p.data - lr * p.grad.sum())
    """All the entries of a tensor change by the same amount, set by the sum of its gradient. Each
    entry needs its own partial derivative."""
    zero_grad_on_tensor = use_formula(0.25, lambda params: params[0].zero_grad())
    """`zero_grad` belongs to optimisers and models, not to tensors. A tensor's gradient is its
    `.grad`, which you can zero in place or set to None."""
    underscore_missing = use_formula(0.25, lambda params: params[0].grad.zero())
    """There is no method `zero`. Those that change a tensor in place end in an underscore."""

    @mistake(credit=0.25)
    def no_grad_not_called(self, params: list[Tensor], lr: float) -> None:
        """`torch.no_grad` needs parentheses in a `with` statement."""
        import torch

        with torch.no_grad:  # type: ignore[attr-defined]
            pass

    @mistake(credit=0.25)
    def gradient_set_to_number(self, params: list[Tensor], lr: float) -> None:
        """A gradient must be a tensor or None, so it cannot be set to the number 0."""
        params[0].grad = 0

    @mistake(credit=0.5)
    def no_longer_marked(self, params: list[Tensor], lr: float) -> None:
        """After your step the tensors no longer require gradients, so the next `backward()` fails.
        Switch the recording off for the update, and leave `requires_grad` set."""
        self.answer(params, lr)
        for p in params:
            p.requires_grad_(False)
