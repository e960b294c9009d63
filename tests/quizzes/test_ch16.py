import numpy as np
import pytest
import torch
from scipy.special import expit
from sklearn.metrics import log_loss
from torch import nn

from solutions.lines import add_bias


def test_doubling_theta(get_correct_option):
    X, theta = add_bias(np.linspace(-3, 3, 20)), np.array([0.4, -1.5])
    before, after = expit(X @ theta) - 0.5, expit(X @ (2 * theta)) - 0.5
    assert np.all(after / before > 1)
    assert "no predicted class changes" in get_correct_option("beyond-doubling-theta")


def test_confident_mistake(get_correct_option):
    predictions = {"A": [0.6] * 4, "B": [0.99] * 3 + [0.01]}
    losses = {name: log_loss([1] * 4, p, labels=[0, 1]) for name, p in predictions.items()}
    assert losses == pytest.approx({"A": 0.51, "B": 1.16}, abs=0.005)
    assert get_correct_option("beyond-confident-mistake") == min(losses, key=losses.get)


def test_no_activation(get_correct_option):
    rng = np.random.default_rng(0)
    X, W, v = add_bias(rng.normal(size=20)), rng.normal(size=(2, 100)), rng.normal(size=100)
    linear_rss, tanh_rss = (np.linalg.lstsq(X, A @ v + 1)[1][0] for A in (X @ W, np.tanh(X @ W)))
    assert linear_rss < 1e-20 < 1 < tanh_rss
    assert "as logistic regression" in get_correct_option("beyond-no-activation")


def test_sigmoid_twice(get_correct_option):
    outputs = nn.Sigmoid()(torch.tensor([-50.0, 50.0]))
    low, high = torch.exp(-nn.BCEWithLogitsLoss(reduction="none")(outputs, torch.ones(2)))
    assert get_correct_option("beyond-sigmoid-twice") == f"Only those from {low:.2g} to {high:.2g}"
