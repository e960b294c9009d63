"""Plot the data, and a line through it."""

import matplotlib.pyplot as plt
import numpy as np

from .arrays import Matrix, Vector


def plot_feature(X: Matrix, y: Vector, j: int, label: str) -> None:
    """Draw a scatter plot of the times y against column j of X."""
    plt.scatter(X[:, j], y)
    plt.xlabel(label)
    plt.ylabel("time (min)")


def plot_hypothesis(x: Vector, y: Vector, theta: Vector) -> None:
    """Draw the trips as points, and the line of theta from the shortest trip to the longest."""
    x_limits = np.array([x.min(), x.max()])
    plt.scatter(x, y)
    plt.plot(x_limits, theta[0] + theta[1] * x_limits, color="black")
    plt.xlabel("distance (km)")
    plt.ylabel("time (min)")
