import numpy as np
import pandas as pd
from statsmodels.formula.api import ols

from solutions.datasets import data_path
from solutions.logarithms import predict_power_law


def test_predictions_match_statsmodels_on_the_engel_data():
    engel, incomes = pd.read_csv(data_path("engel.csv")), np.array([400.0, 1000, 6000])
    fit = ols("np.log(food) ~ np.log(income)", engel).fit()
    actual = predict_power_law(engel["income"].to_numpy(), engel["food"].to_numpy(), incomes)
    np.testing.assert_allclose(actual, np.exp(fit.predict(pd.DataFrame({"income": incomes}))))
