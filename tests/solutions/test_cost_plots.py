import matplotlib.pyplot as plt
import numpy as np
import pytest

from solutions.cost_plots import plot_contours, plot_descents

# With these, J is ((intercept - 2)² + (slope - 1)²) / 2: its contours are circles.
X, Y = np.array([[1.0, -1], [1, 1]]), np.array([1.0, 3])


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def test_contours_are_circles_around_the_optimum():
    plot_contours(X, Y, np.linspace(-1, 5, 61), np.linspace(-2, 4, 51), np.array([0.5, 2]))
    for radius, path in zip((1, 2), plt.gca().collections[0].get_paths(), strict=True):
        assert np.linalg.norm(path.vertices - [2, 1], axis=1) == pytest.approx(radius, abs=0.01)


def test_each_cost_curve_decays_geometrically_with_its_learning_rate():
    alphas = np.array([0.1, 0.5])
    plot_descents(X, Y, np.zeros(2), alphas, 4)
    for alpha, line in zip(alphas, plt.gca().lines, strict=True):
        assert line.get_ydata() == pytest.approx(2.5 * (1 - alpha) ** (2 * np.arange(5)))
    assert plt.gca().get_yscale() == "log"
