"""Wait for processes that a test has started."""

import time

import psutil


def wait_until(condition, timeout_seconds=30):
    """Return the first true value of `condition()`, or its last value on timeout."""
    deadline = time.monotonic() + timeout_seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def _has_exited(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


def wait_for_exit(processes):
    """Wait until all `processes` exit, and return whether they did. A zombie has exited."""
    return wait_until(lambda: all(map(_has_exited, processes)))
