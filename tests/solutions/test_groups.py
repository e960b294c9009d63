import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols

from solutions.datasets import data_path
from solutions.groups import interaction_design, within_group_slope

PENGUINS = pd.read_csv(data_path("penguins.csv")).dropna()
DEPTH, MASS = PENGUINS[["bill_depth_mm", "body_mass_g"]].to_numpy().T


@pytest.mark.parametrize("columns", [["species"], ["species", "sex"], ["island"]])
def test_within_group_slope_equals_the_coefficient_beside_dummy_variables(columns):
    fit = ols(f"body_mass_g ~ bill_depth_mm + {':'.join(columns)}", PENGUINS).fit()
    groups = PENGUINS.groupby(columns).ngroup().to_numpy()
    assert within_group_slope(DEPTH, MASS, groups) == pytest.approx(fit.params["bill_depth_mm"])


def test_within_group_slope_does_not_truncate_integer_arguments():
    x, y, groups = np.array([[1, 2, 4, 5], [5, 8, 1, 4], [0, 0, 1, 1]])
    assert within_group_slope(x, y, groups) == pytest.approx(3)


def test_interaction_design_has_the_columns_of_a_statsmodels_formula():
    expected = ols("body_mass_g ~ bill_depth_mm * species", PENGUINS).exog[:, [0, 3, 1, 2, 4, 5]]
    dummies = pd.get_dummies(PENGUINS["species"], drop_first=True).to_numpy(float)
    np.testing.assert_array_equal(interaction_design(DEPTH, dummies), expected)
