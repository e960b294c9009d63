import pytest

from autograder.execution.host.selection import find_confinement_error
from tests.answers import build_cost_that_runs, grade_source

pytestmark = pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")


PARALLEL_ACTIONS = {
    "n_jobs": """
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsRegressor
cross_val_score(LinearRegression(n_jobs=-1), X, y, cv=2, n_jobs=2, scoring="neg_max_error")
KNeighborsRegressor(1, algorithm="brute", n_jobs=-1).fit(X, y).predict(X)""",
    "loader workers": """
assert len(list(DataLoader(y, num_workers=2, persistent_workers=True))) == len(y)""",
    "pools": """
from multiprocessing import Pool
from concurrent.futures import ProcessPoolExecutor
with Pool(2) as pool, ProcessPoolExecutor(2) as other:
    assert pool.map(abs, [-1]) == list(other.map(abs, [-1])) == [1]""",
    "pandas": "import pandas as pd\ny = pd.Series(y).to_numpy()",
}


@pytest.mark.parametrize("action", PARALLEL_ACTIONS.values(), ids=PARALLEL_ACTIONS)
def test_code_that_uses_parallel_workers_passes(server, action):
    verdict = grade_source(
        server, "from torch.utils.data import DataLoader\n" + build_cost_that_runs(action)
    )["cost"]
    assert verdict.status == "passed", verdict.message
