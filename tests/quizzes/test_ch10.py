import numpy as np

from solutions.polynomials import bias_variance, polynomial_predictions


def test_interpolating_degree(get_correct_option):
    x, y = np.arange(8.0), np.random.default_rng(0).normal(size=8)
    degree = next(d for d in range(1, 9) if np.allclose(polynomial_predictions(x, y, x, d), y))
    assert get_correct_option("polynomials-through-every-point") == str(degree)


def test_bias_or_variance(get_correct_option):
    bias, variance = bias_variance(np.array([[44.0], [50], [56]]), np.array([50.0]))
    expected = f"Squared bias {bias:g}, variance {variance:g}"
    assert get_correct_option("polynomials-bias-or-variance") == expected


def test_extrapolation(get_correct_option):
    (value,) = polynomial_predictions(np.array([-1, 0, 1]), np.array([2, 6, 4]), np.array([10]), 2)
    assert get_correct_option("polynomials-far-away") == f"{value:g}".replace("-", "−")
