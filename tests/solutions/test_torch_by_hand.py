import numpy as np
import pytest
import torch

from solutions.descent import gradient
from solutions.torch_by_hand import (
    autograd_slopes,
    batches,
    sgd_step,
    synthetic_data,
    train_by_hand,
)

TRUE_W, TRUE_B = torch.tensor([2, -3.4]), 4.2


@pytest.fixture(autouse=True)
def seed_torch():
    torch.manual_seed(0)


def test_synthetic_data_has_the_stated_line_and_noise():
    X, y = synthetic_data(TRUE_W, TRUE_B, 10_000, 0.5)
    theta, squared_error_sums, *_ = np.linalg.lstsq(np.insert(X.numpy(), 0, 1, axis=1), y.numpy())
    assert theta == pytest.approx([4.2, 2, -3.4], abs=0.03)
    assert np.sqrt(squared_error_sums[0] / len(y)) == pytest.approx(0.5, rel=0.05)
    assert np.cov(X.T) == pytest.approx(np.eye(2), abs=0.06)


def test_autograd_matches_the_analytic_gradient_and_does_not_mutate_theta():
    X, y, theta = (torch.randn(shape, dtype=torch.float64) for shape in ((7, 3), (7,), (3,)))
    derivatives = autograd_slopes(lambda t: ((X @ t - y) ** 2).mean() / 2, theta)
    assert not theta.requires_grad
    assert derivatives.numpy() == pytest.approx(gradient(X.numpy(), y.numpy(), theta.numpy()))


@pytest.mark.parametrize(
    ("batch_size", "sizes"), [(25, [25] * 4), (33, [33, 33, 33, 1]), (500, [100])]
)
def test_batches_yield_every_row_once_with_its_target(batch_size, sizes):
    y = torch.arange(100.0)
    rows, targets = zip(*batches(-y[:, None], y, batch_size), strict=True)
    assert [len(part) for part in targets] == sizes
    assert torch.equal(torch.cat(targets).sort().values, y)
    assert torch.equal(torch.cat(rows)[:, 0], -torch.cat(targets))


def test_batches_are_reshuffled_each_epoch():
    y = torch.arange(100.0)
    first, second = (next(batches(y[:, None], y, 50))[1] for _ in range(2))
    assert set(first.tolist()) != set(second.tolist())


def test_sgd_step_matches_the_torch_optimizer_even_with_an_unused_tensor():
    parameters, reference_parameters = (
        [torch.ones(n, requires_grad=True) for n in (3, 1)] for _ in range(2)
    )
    optimizer = torch.optim.SGD(reference_parameters, lr=0.1)
    for _ in range(3):
        for used, _unused in (parameters, reference_parameters):
            (used**3).sum().backward()
        sgd_step(parameters, 0.1)
        optimizer.step()
        optimizer.zero_grad()
    torch.testing.assert_close(parameters, reference_parameters)


def test_training_by_hand_recovers_the_known_line_and_reaches_the_noise_floor():
    X, y = synthetic_data(TRUE_W, TRUE_B, 10_000, 0.01)
    # A rate of 0.002 on J is a rate of 0.001 on the mean squared error.
    w, b = train_by_hand(X, y, lr=0.002, batch_size=10, epochs=6)
    assert [*w.tolist(), b.item()] == pytest.approx([2, -3.4, 4.2], abs=1e-3)
    assert ((X @ w + b - y) ** 2).mean().item() == pytest.approx(1e-4, rel=0.1)
