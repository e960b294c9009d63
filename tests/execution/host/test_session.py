"""A loop, an exit or a crash fails only its own exercise, under every launcher."""

import pytest

from autograder.execution.host.launcher import SubprocessLauncher
from tests.answers import GRADIENT, build_cost_that_runs, grade_source

FAILURES = {
    "loop": ("while True: pass", "timeout"),
    "printing loop": ("while True: print('x' * 1000)", "timeout"),
    "loop that catches the interrupt": (
        "while True:\n    try:\n        while True: abs(1)\n    except: pass",
        "timeout",
    ),
    "sys.exit": ("import sys; sys.exit(0)", "error"),
    "os._exit": ("import os; os._exit(0)", "error"),
    # Address 0 is readable in WebAssembly.
    "segfault": ("import ctypes; ctypes.string_at(2**31, 1); ctypes.string_at(0)", "error"),
    "interrupt": ("raise KeyboardInterrupt", "error"),
    "recursion": ("cost(X, y, theta)", "error"),
    "input": ("input()", "error"),
    "huge result": ("return np.zeros(10**7)", "error"),
}


@pytest.mark.parametrize(("action", "expected_status"), FAILURES.values(), ids=FAILURES)
def test_a_failure_is_isolated_in_a_sandbox(sandbox, action, expected_status):
    verdicts = grade_source(sandbox, build_cost_that_runs(action) + GRADIENT, "cost,gradient")
    assert (verdicts["cost"].status, verdicts["cost"].score) == (expected_status, 0)
    assert verdicts["gradient"].status == "passed"


@pytest.mark.parametrize("name", ["loop", "os._exit"])
def test_a_failure_is_isolated_under_the_subprocess_launcher(name):
    action, expected_status = FAILURES[name]
    verdicts = grade_source(
        SubprocessLauncher(), build_cost_that_runs(action) + GRADIENT, "cost,gradient"
    )
    assert [verdict.status for verdict in verdicts.values()] == [expected_status, "passed"]


def test_a_timeout_reports_the_current_line(sandbox):
    assert (
        "while X is not None"
        in grade_source(sandbox, build_cost_that_runs("while X is not None: pass"))["cost"].message
    )


def test_the_monitor_kills_a_blocked_child(sandbox, monkeypatch):
    monkeypatch.setattr("autograder.execution.host.monitor._MAX_BLOCKED_SECONDS", 0.5)
    source = build_cost_that_runs("import threading; threading.Event().wait()")
    assert grade_source(sandbox, source)["cost"].status == "timeout"


def test_the_monitor_kills_a_loop_in_native_code(sandbox, monkeypatch):
    monkeypatch.setattr("autograder.execution.host.session._GRACE_SECONDS", -10)
    source = build_cost_that_runs("import itertools; sum(itertools.count())")
    assert grade_source(sandbox, source)["cost"].status == "timeout"


def test_a_child_that_cannot_start_raises_instead_of_scoring(sandbox):
    with pytest.raises(ChildProcessError, match="did not start"):
        grade_source(sandbox, build_cost_that_runs("pass"), files={"a": b"", "a/b": b""})
