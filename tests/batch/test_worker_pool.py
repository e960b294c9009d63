import os
import signal
import sys
from contextlib import closing

import pytest

from autograder.batch.worker_pool import WorkerPool


def run_pool(function, worker_count):
    with closing(WorkerPool(worker_count, function)) as pool:
        finished = [call for item in range(12) for call in pool.submit_item(item)]
        return sorted([*finished, *pool.drain_results()])


@pytest.mark.parametrize("worker_count", [1, 2])
def test_each_item_is_returned_once_with_its_result(worker_count):
    assert run_pool(lambda item: -item, worker_count) == [(item, -item) for item in range(12)]


@pytest.mark.skipif(sys.platform != "linux", reason="workers are threads elsewhere")
@pytest.mark.parametrize("fatal_item", [1, 10])
def test_killed_worker_loses_only_its_current_item(fatal_item):
    def negate_item(item):
        if item == fatal_item:
            os.kill(os.getpid(), signal.SIGKILL)
        return -item

    expected = [(item, None if item == fatal_item else -item) for item in range(12)]
    assert run_pool(negate_item, 2) == expected
