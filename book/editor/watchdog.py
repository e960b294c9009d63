"""Timeouts in Pyodide, which has no threads. `js/worker.js` raises a periodic signal instead."""

import math
import signal
import sys
from collections.abc import Callable

from autograder.execution.sandbox.watchdog import TimeLimitExceeded, Watchdog

SIGNAL_INTERVAL_SECONDS = 0.1
_SLOWDOWN_FACTOR = 2  # WebAssembly is slower than native code.
_MAX_SECONDS = 8  # Well before the page terminates the worker, which would give no traceback.


class _SignalWatchdog(Watchdog):
    """Counts signals and not wall time, so that a suspended tab does not time out."""

    def __init__(self) -> None:
        super().__init__()
        self._remaining_seconds = math.inf
        signal.signal(signal.SIGALRM, self._deduct_interval)

    def run[T](self, call: Callable[[], T], seconds: float, is_endless: object = None) -> T:
        """Return `call()`, or raise `TimeLimitExceeded` once it has used `seconds`, scaled."""
        self._remaining_seconds = min(_SLOWDOWN_FACTOR * seconds, _MAX_SECONDS)
        try:
            result = call()
        finally:
            has_expired, self._remaining_seconds = self._remaining_seconds < 0, math.inf
        if has_expired:  # `call` caught the exception.
            raise TimeLimitExceeded
        return result

    def _deduct_interval(self, *_: object) -> None:
        self._remaining_seconds -= SIGNAL_INTERVAL_SECONDS
        if self._remaining_seconds < 0:
            raise TimeLimitExceeded


WATCHDOG = _SignalWatchdog() if sys.platform == "emscripten" else Watchdog()
"""The only instance, since a signal has one handler. A kernel has threads."""
