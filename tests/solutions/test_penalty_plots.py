import matplotlib.pyplot as plt
import numpy as np

from solutions.penalty_plots import plot_ridge_path


def test_the_ridge_path_matches_the_closed_form():
    X = np.array([[1.0, -1], [1, 0], [1, 1]])
    plot_ridge_path(X, np.array([2.0, 6, 7]), np.array([3, 48]))
    ax = plt.gca()
    plt.close()
    (line,) = ax.lines
    np.testing.assert_allclose(line.get_xydata(), [[3, 1], [48, 0.1]])
    assert ax.get_xscale() == "log"
