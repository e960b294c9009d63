import pytest
import torch
from torch import nn

from solutions.layers import matching_rate


def test_layer_parameters(get_correct_option):
    count = sum(p.numel() for p in nn.Linear(4, 3).parameters())
    assert int(get_correct_option("layer-parameters")) == count


def test_broadcast_training(get_correct_option):
    X, y = torch.tensor([[-1.0], [0], [1]]), torch.tensor([1.0, 3, 8])
    layer = nn.Linear(1, 1)
    optimizer = torch.optim.SGD(layer.parameters(), lr=0.3)
    for _ in range(50):
        optimizer.zero_grad()
        ((layer(X) - y) ** 2).mean().backward()
        optimizer.step()
    assert layer(X).ravel().tolist() == pytest.approx([y.mean().item()] * 3, abs=1e-4)
    assert get_correct_option("broadcast-training") == "A flat line at the mean of y."


def test_order_of_calls(get_correct_option):
    w = torch.tensor(1.0, requires_grad=True)
    optimizer = torch.optim.SGD([w], lr=0.1)
    for call in get_correct_option("order-of-calls").replace("`", "").split(", "):
        getattr(w**2 if call == "backward" else optimizer, call)()
    assert w.item() == 1


def test_equivalent_learning_rate(get_correct_option):
    assert float(get_correct_option("fair-rate")) == pytest.approx(matching_rate(0.06, 10, "mean"))
