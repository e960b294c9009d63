"""Plots of the cost: its contours, and its curve during gradient descent."""

import matplotlib.pyplot as plt
import numpy as np

from .arrays import Matrix, Vector
from .costs import cost
from .descent import gradient_descent


def plot_contours(X: Matrix, y: Vector, intercepts: Vector, slopes: Vector, levels: Vector) -> None:
    """Draw the contours of J at `levels`, with the intercept horizontal and the slope vertical."""
    costs = [
        [cost(X, y, np.array([intercept, slope])) for intercept in intercepts] for slope in slopes
    ]
    _, ax = plt.subplots(figsize=(6, 3.8))
    ax.contour(intercepts, slopes, costs, levels=levels)
    ax.set(xlabel="intercept", ylabel="slope")


def plot_descents(X: Matrix, y: Vector, theta: Vector, alphas: Vector, steps: int) -> None:
    """Draw J against the step for each learning rate, on a logarithmic axis."""
    _, ax = plt.subplots(figsize=(6, 3.8))
    for alpha in alphas:
        _, costs = gradient_descent(X, y, theta, alpha, steps)
        ax.plot(costs, label=f"alpha = {alpha:g}")
    ax.set(xlabel="step", ylabel="J", yscale="log")
    ax.legend()
