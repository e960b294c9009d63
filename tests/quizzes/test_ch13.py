import numpy as np

from solutions.lines import add_bias
from solutions.preparing import dummy_columns


def test_dummy_count(get_correct_option):
    rng = np.random.default_rng(0)
    groups = [list("abc"), list("1234567")]
    dummies = [dummy_columns(rng.choice(categories, 100), categories) for categories in groups]
    X = add_bias(np.hstack([rng.normal(size=(100, 2)), *dummies]))
    assert int(get_correct_option("dummy-count")) == X.shape[1] == np.linalg.matrix_rank(X)
