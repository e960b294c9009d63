"""Plot residuals against predictions."""

import matplotlib.pyplot as plt

from .arrays import Vector


def plot_residuals(y_true: Vector, y_pred: Vector) -> None:
    """Draw each residual against its prediction, with a horizontal line at zero."""
    _, ax = plt.subplots(figsize=(6, 3.4))
    # A point above 0 has a target larger than its prediction.
    ax.scatter(y_pred, y_true - y_pred)
    ax.axhline(0, color="grey", linestyle="--")
    ax.set(xlabel="prediction", ylabel="residual")
