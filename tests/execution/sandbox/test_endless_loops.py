"""A loop is taken for endless only if nothing can end it."""

import linecache
import sys
import textwrap

import pytest

from autograder.execution.sandbox.endless_loops import is_in_endless_loop
from autograder.execution.sandbox.namespace import Namespace
from autograder.execution.sandbox.watchdog import TimeLimitExceeded, Watchdog

# `sample()` stands for the watchdog's poll.
ENDLESS = {
    "constant condition": "while True:\n    sample()",
    "counter not incremented": "i = 0\nwhile i < steps:\n    total = i + 1\n    sample()",
    "other counter incremented": "i = j = 0\nwhile i <= steps - 1:\n    j += 1\n    sample()",
    "flag never set": "done = False\nwhile not done:\n    for i in range(3):\n        sample()",
    "inside a helper": "def helper():\n    sample()\nwhile steps:\n    helper()",
}
MAY_END = {
    "counter": "i = 0\nwhile i < steps:\n    sample()\n    i += 1",
    "break": "while True:\n    sample()\n    if steps: break",
    "return": "while True:\n    sample()\n    return",
    "raise": "while True:\n    sample()\n    raise ValueError",
    "list emptied": "rows = [1]\nwhile rows:\n    sample()\n    rows.pop()",
    "call in the condition": "rows = []\nwhile len(rows) < 1:\n    sample()\n    rows.append(1)",
    "global": "while LIMIT:\n    sample()",
    "short circuit": "while steps or LIMIT:\n    sample()\n    steps -= 1",
    "assignment expression": "while (steps := steps - 1):\n    sample()",
    "closure": "def stop(): nonlocal steps; steps = 0\nwhile steps: sample(); stop()",
    "loop variable": "while steps:\n    sample()\n    for steps in [0]: pass",
    "exception handled": "try:\n    while True:\n        sample()\nexcept StopIteration: pass",
    "handled by the caller": "def f():\n    while True: sample()\ntry: f()\nexcept OSError: pass",
    "loop not entered": "while steps < 0:\n    pass\nelse:\n    sample()",
    "before the loop": "sample()\nwhile True:\n    pass",
}


class SampledError(BaseException):
    pass


def sample_function(body, monkeypatch):
    source = f"def answer(steps):\n{textwrap.indent(body, '    ')}\n"
    monkeypatch.setitem(linecache.cache, "cell 1", (0, None, source.splitlines(True), "cell 1"))

    def sample():
        raise SampledError(is_in_endless_loop(Namespace(variables), sys._getframe()))

    variables = {"sample": sample, "LIMIT": 1}
    exec(compile(source, "cell 1", "exec"), variables)
    with pytest.raises(SampledError) as raised:
        variables["answer"](3)
    return raised.value.args[0]


@pytest.mark.parametrize("body", ENDLESS.values(), ids=ENDLESS)
def test_a_loop_that_nothing_can_end_is_endless(body, monkeypatch):
    assert sample_function(body, monkeypatch)


@pytest.mark.parametrize("body", MAY_END.values(), ids=MAY_END)
def test_a_loop_that_may_end_is_not_endless(body, monkeypatch):
    assert not sample_function(body, monkeypatch)


def test_the_watchdog_interrupts_at_the_first_poll_that_finds_an_endless_loop():
    polled_frames = []

    def loop_until_polled_twice():
        while len(polled_frames) < 2:
            pass

    with pytest.raises(TimeLimitExceeded):
        Watchdog().run(loop_until_polled_twice, 2, lambda frame: not polled_frames.append(frame))
    assert polled_frames[0].f_code is loop_until_polled_twice.__code__
