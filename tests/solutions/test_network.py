import numpy as np
import pytest
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from solutions.network import network_gradients


@pytest.mark.parametrize(("m", "n", "k"), [(1, 1, 1), (4, 4, 4), (30, 3, 8)])
def test_gradients_match_autograd(m, n, k):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(m, n)), rng.integers(2, size=m).astype(float)
    parameters = [rng.normal(size=shape) for shape in [(n, k), (k,), ()]]
    W, v, b = tensors = [torch.tensor(value, requires_grad=True) for value in parameters]
    logits = torch.tanh(torch.tensor(X) @ W) @ v + b
    binary_cross_entropy_with_logits(logits, torch.tensor(y)).backward()
    for actual, tensor in zip(network_gradients(X, y, *parameters), tensors, strict=True):
        np.testing.assert_allclose(actual, tensor.grad.numpy(), strict=True)


def test_gradients_match_the_numbers_worked_by_hand():
    W = np.arctanh([[0.5]])
    dW, dv, db = network_gradients(np.ones((1, 1)), np.ones(1), W, np.array([2.0]), -1)
    assert [dW.item(), dv.item(), db] == pytest.approx([-0.75, -0.25, -0.5])
