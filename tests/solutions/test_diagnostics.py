import numpy as np
import pytest
import statsmodels.api as sm
from statsmodels.stats.outliers_influence import variance_inflation_factor

from solutions.datasets import data_path
from solutions.diagnostics import leverages, variance_inflation
from solutions.lines import add_bias


@pytest.fixture(params=["engel", "longley", "stack_loss"])
def table(request):
    return np.loadtxt(data_path(f"{request.param}.csv"), delimiter=",", skiprows=1)


def test_leverages_match_statsmodels(table):
    X = add_bias(table[:, :-1])
    expected = sm.OLS(table[:, -1], X).fit().get_influence().hat_matrix_diag
    assert leverages(X) == pytest.approx(expected)


def test_leverage_is_the_response_of_a_fitted_value_to_its_own_target():
    x = np.array([1, 2, 3])
    responses = [np.polyval(np.polyfit(x, y, 1), x) @ y for y in np.eye(3)]
    assert leverages(add_bias(x)) == pytest.approx(responses)
    assert responses == pytest.approx([5 / 6, 1 / 3, 5 / 6])


def test_variance_inflation_matches_statsmodels(table):
    X = add_bias(table[:, :-1])
    expected = [variance_inflation_factor(X, j) for j in range(1, X.shape[1])]
    assert variance_inflation(table[:, :-1]) == pytest.approx(expected)


def test_variance_inflation_rejects_a_constant_column():
    with pytest.raises(ValueError, match=r"undefined|combination"):
        variance_inflation(add_bias(np.array([1.0, 2, 4, 8])))
