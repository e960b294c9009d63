import numpy as np
import pytest
import torch

from solutions.torch_by_hand import batches, synthetic_data, train_by_hand


def test_gradients_accumulate(get_correct_option):
    w = torch.tensor(3.0, requires_grad=True)
    for _ in range(2):
        (w**2).backward()
    assert float(get_correct_option("autograd-adds-up")) == w.grad.item()


def test_steps_in_an_epoch(get_correct_option):
    steps = len(list(batches(torch.zeros(1000, 1), torch.zeros(1000), 64)))
    assert int(get_correct_option("steps-in-an-epoch")) == steps


def test_rebound_parameter(get_correct_option):
    params = [torch.tensor(1.0, requires_grad=True)]
    (params[0] ** 2).backward()
    with torch.no_grad():
        for p in params:
            p = p - 0.1 * p.grad
    assert params[0].item() == 1 != p.item()
    assert get_correct_option("rebound-parameter") == "They are unchanged, and there is no warning."


def test_noise_floor(get_correct_option):
    torch.manual_seed(0)
    X, y = synthetic_data(torch.tensor([2, -3.4]), 4.2, 10_000, 0.5)
    w, b = train_by_hand(X, y, 0.2, 500, 3)
    mse = ((X @ w + b - y) ** 2).mean().item()
    assert float(get_correct_option("noise-floor")) == pytest.approx(mse, rel=0.1)


def test_epochs_and_overfitting(get_correct_option):
    rng = np.random.default_rng(0)

    def compute_parameter_error(n, m, noise):
        return np.linalg.norm(np.linalg.lstsq(rng.normal(size=(m, n)), rng.normal(0, noise, m))[0])

    options = [(3, 10_000, 1), (50, 60, 1), (50, 100_000, 1), (3, 60, 0)]
    n, m, _ = max(options, key=lambda option: compute_parameter_error(*option))
    assert get_correct_option("epochs-and-overfitting") == f"{n} parameters, {m:,} noisy examples"
