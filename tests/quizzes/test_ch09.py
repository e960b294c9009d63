import numpy as np
from sklearn.linear_model import Lasso, Ridge

from solutions.datasets import data_path
from solutions.lines import add_bias
from solutions.loading import load_data
from solutions.penalties import best_penalty, ridge
from solutions.robust import huber_step

z = np.array([[-1.0], [1]])


def test_huge_penalty(get_correct_option):
    model = Ridge(alpha=1e12).fit([[-1], [0], [1]], [2, 6, 7])
    assert get_correct_option("ridge-huge-penalty") == f"{model.predict([[1]])[0]:g}"


def test_duplicate_columns(get_correct_option):
    first, second = Ridge(alpha=1e-4).fit(np.hstack([z, z]), 8 * z[:, 0]).coef_
    assert get_correct_option("ridge-twin-columns") == f"{first:.0f} and {second:.0f}"


def test_training_choice(get_correct_option):
    rng = np.random.default_rng(0)
    samples = [(add_bias(rng.normal(size=(9, 3))), rng.normal(size=9)) for _ in range(20)]
    (chosen_penalty,) = {best_penalty(X, y, X, y, np.array([100, 10, 1, 0])) for X, y in samples}
    assert get_correct_option("ridge-training-choice") == f"{chosen_penalty:g}, whatever the data."


def test_outlier_grows(get_correct_option):
    km, minutes = load_data(data_path("punctures.csv"))
    X, y_larger_outlier = add_bias(km), minutes + 450 * (np.arange(40) == 38)

    def fit_huber(y):
        theta = np.zeros(2)
        for _ in range(100):
            theta = huber_step(X, y, theta, 3)
        return theta

    fits = {
        "Least squares": lambda y: ridge(X, y, 0),
        "ridge": lambda y: ridge(X, y, 100),
        "Huber": fit_huber,
    }
    changed_fits = [
        name for name, fit in fits.items() if not np.allclose(fit(minutes), fit(y_larger_outlier))
    ]
    assert get_correct_option("ridge-outlier-grows") == " and ".join(changed_fits) + "."


def test_lasso_zero(get_correct_option):
    (ridge_weight,), (lasso_weight,) = (
        model.fit(z, 1.5 * z[:, 0]).coef_ for model in (Ridge(len(z)), Lasso(2))
    )
    assert (
        get_correct_option("ridge-lasso-zero") == f"Ridge {ridge_weight:g}, lasso {lasso_weight:g}"
    )
