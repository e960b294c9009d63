import numpy as np
import pytest
import torch
from sklearn.metrics import mean_squared_error
from torch import nn

from solutions.torch_api import layer_from_theta, loader_mse, make_loader, train_model
from solutions.torch_by_hand import synthetic_data


@pytest.fixture(autouse=True)
def seed_torch():
    torch.manual_seed(0)


def test_the_loader_yields_float32_rows_reshuffled_each_epoch():
    y = np.arange(50.0)
    loader = make_loader(y[:, None], y, 16)
    first, second = (torch.cat([targets for _, targets in loader]) for _ in range(2))
    assert {part.dtype for part in next(iter(loader))} == {torch.float32}
    assert sorted(first.tolist()) == sorted(second.tolist()) == y.tolist()
    assert not torch.equal(first, second)


def test_a_layer_made_from_theta_predicts_as_theta_does():
    layer = layer_from_theta(np.array([5.0, 2, -1]))
    assert layer(torch.tensor([[3.0, 4], [0, 0]])).tolist() == [[7], [5]]
    assert all(p.requires_grad for p in layer.parameters())


@pytest.mark.parametrize("batch_size", [1, 4, 50])
def test_the_score_does_not_depend_on_the_batch_size(batch_size):
    rng = np.random.default_rng(0)
    X, y, theta = rng.normal(size=(9, 2)), rng.normal(size=9), rng.normal(size=3)
    score = loader_mse(layer_from_theta(theta), make_loader(X, y, batch_size))
    assert score == pytest.approx(mean_squared_error(y, theta[0] + X @ theta[1:]), rel=1e-5)


def test_the_api_recovers_the_known_line_and_reaches_the_noise_floor():
    X, y = synthetic_data(torch.tensor([2, -3.4]), 4.2, 10_000, 0.01)
    loader = make_loader(X.numpy(), y.numpy(), 10)
    model = nn.Sequential(nn.Linear(2, 1))
    train_model(model, loader, lr=0.01, epochs=1)
    parameters = torch.cat([model[0].weight[0], model[0].bias])
    assert parameters.tolist() == pytest.approx([2, -3.4, 4.2], abs=2e-3)
    assert loader_mse(model, loader) == pytest.approx(1e-4, rel=0.1)
