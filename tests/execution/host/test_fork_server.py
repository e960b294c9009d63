import psutil
import pytest

from autograder.core.limits import Limits
from autograder.execution.host.fork_server import ForkServer
from autograder.execution.host.selection import find_confinement_error
from tests.answers import build_cost_that_runs, grade_source
from tests.processes import wait_for_exit

pytestmark = pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")


@pytest.mark.parametrize("ancestor_index", [0, 1], ids=["worker", "server"])
def test_a_killed_worker_or_server_is_replaced(ancestor_index):
    with ForkServer() as launcher:
        child = launcher.launch()
        parents = psutil.Process(child.pid).parents()[: ancestor_index + 1]
        child.stop()
        parents[-1].kill()
        assert wait_for_exit(parents)
        assert grade_source(launcher, build_cost_that_runs("pass"))["cost"].status == "passed"


def test_a_preload_failure_is_reported_at_launch():
    with ForkServer() as launcher:
        launcher.configure(["absent"], Limits())
        with pytest.raises(RuntimeError, match="absent"):
            launcher.launch()


def test_a_broken_library_stops_its_worker_and_starts_no_second_server(tmp_path, monkeypatch):
    (tmp_path / "pandas.py").write_text("raise ValueError('built for another NumPy')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    existing_children = set(psutil.Process().children())
    with ForkServer() as launcher:
        with pytest.raises(RuntimeError, match="another NumPy"):
            launcher.launch(["pandas"])
        assert len(set(psutil.Process().children()) - existing_children) == 1
        assert grade_source(launcher, build_cost_that_runs("pass"))["cost"].status == "passed"


def test_slow_libraries_are_preloaded_only_for_submissions_that_import_them(monkeypatch):
    monkeypatch.setattr("autograder.execution.host.fork_server._MAX_WORKERS_PER_THREAD", 2)
    inspection = (
        "import sys\nraise KeyError([n in sys.modules for n in ('pandas', 'matplotlib')])\n"
    )

    def report_imports(launcher, unreachable_code):
        source = "import torch  # No answer needs it.\n" + build_cost_that_runs(
            inspection + unreachable_code
        )
        return grade_source(launcher, source)["cost"].message

    with ForkServer() as launcher:
        assert "[True, False]" in report_imports(launcher, "import pandas")
        assert "[False, False]" in report_imports(launcher, "")
        assert "[False, True]" in report_imports(launcher, "from matplotlib import pyplot")
        assert "[True, False]" in report_imports(launcher, "import numpy, pandas as pd")
