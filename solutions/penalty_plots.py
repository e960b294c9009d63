"""Plot the weights against the regularisation strength."""

import matplotlib.pyplot as plt
import numpy as np

from .arrays import Matrix, Vector
from .penalties import ridge


def plot_ridge_path(X: Matrix, y: Vector, penalties: Vector) -> None:
    """Draw one line for each weight against the penalty, on a logarithmic x axis."""
    thetas = np.array([ridge(X, y, penalty) for penalty in penalties])
    _, ax = plt.subplots()
    ax.plot(penalties, thetas[:, 1:])
    ax.set(xscale="log", xlabel="penalty", ylabel="weight")
