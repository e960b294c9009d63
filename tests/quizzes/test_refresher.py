import numpy as np

X, e = np.ones((80, 4)), np.ones(80)


def test_axis(get_correct_option):
    assert get_correct_option("refresher-axis") == f"`{X.mean(axis=0).shape}`"


def test_product_shape(get_correct_option):
    assert eval(get_correct_option("refresher-product-shape").strip("`")).shape == (4,)


def test_alias(get_correct_option):
    a = b = np.array([1, 2])
    b += 1
    b = b * 10
    assert get_correct_option("refresher-alias") == f"`{a.tolist()}`"


def test_chain_rule(get_correct_option):
    derivative = (np.polynomial.Polynomial([-1, 3]) ** 2).deriv()(2)
    assert get_correct_option("refresher-chain") == f"{derivative:g}"


def test_descent_direction(get_correct_option):
    a, b = ("lower" if derivative > 0 else "raise" for derivative in (3, -2))
    assert get_correct_option("refresher-downhill").lower() == f"{a} $a$ and {b} $b$."
