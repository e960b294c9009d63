"""On the same data, every fitting method finds the same parameters."""

import numpy as np
import pytest
import torch

from solutions.datasets import data_path
from solutions.descent import gradient_descent
from solutions.estimators import fit_linear
from solutions.exact import least_squares, normal_equation
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.minibatch import minibatch_epoch
from solutions.scaling import standardize
from solutions.torch_api import layer_from_theta, make_loader, train_model
from solutions.torch_by_hand import train_by_hand

ALPHA = 0.9


def fit_by_gradient_descent(Z, y, steps):
    return gradient_descent(add_bias(Z), y, np.zeros(Z.shape[1] + 1), ALPHA, steps)[0]


def fit_by_minibatch_epochs(Z, y, steps):
    theta = np.zeros(Z.shape[1] + 1)
    for _ in range(steps):
        theta = minibatch_epoch(add_bias(Z), y, theta, ALPHA, len(y))
    return theta


def fit_with_autograd(Z, y, steps):
    w, b = train_by_hand(torch.tensor(Z).float(), torch.tensor(y).float(), ALPHA, len(y), steps)
    return torch.cat([b, w]).numpy()


def fit_with_torch_api(Z, y, steps):
    layer = layer_from_theta(np.zeros(Z.shape[1] + 1))
    train_model(layer, make_loader(Z, y, len(y)), ALPHA / 2, steps)
    return torch.cat([layer.bias, layer.weight[0]]).detach().numpy()


def fit_with_sklearn(Z, y):
    model = fit_linear(Z, y)
    return [model.intercept_, *model.coef_]


@pytest.fixture(params=["deliveries.csv", "parcels.csv"])
def data(request):
    torch.manual_seed(0)
    X, y = load_data(data_path(request.param))
    return standardize(X)[0], y


def test_the_closed_form_solvers_match_scikit_learn(data):
    Z, y = data
    assert normal_equation(add_bias(Z), y) == pytest.approx(fit_with_sklearn(Z, y), rel=1e-9)
    assert least_squares(add_bias(Z), y) == pytest.approx(fit_with_sklearn(Z, y), rel=1e-9)


@pytest.mark.parametrize(
    "fit", [fit_by_gradient_descent, fit_by_minibatch_epochs, fit_with_autograd, fit_with_torch_api]
)
def test_every_iterative_method_converges_to_the_least_squares_solution(data, fit):
    Z, y = data
    # Two features of the parcels are collinear, so gradient descent converges slowly.
    steps = 20 if Z.shape[1] == 1 else 900
    assert fit(Z, y, steps) == pytest.approx(fit_with_sklearn(Z, y), abs=1e-3)


@pytest.mark.parametrize("fit", [fit_by_minibatch_epochs, fit_with_autograd, fit_with_torch_api])
def test_every_iterative_method_takes_the_same_steps(data, fit):
    assert fit(*data, 2) == pytest.approx(fit_by_gradient_descent(*data, 2), abs=1e-4)
