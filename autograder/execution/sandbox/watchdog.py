"""Interrupt a call that exceeds its CPU time, on any system that has threads."""

import _thread
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

from autograder.execution.sandbox.runtime_patches import unpatched_sleep

POLL_INTERVAL_SECONDS = 0.02
_GRACE_SECONDS = 0.5
_ENDLESS_FRACTION = 0.1  # Of the time limit. A loop that ends by an exception does so sooner.
# Importing and plotting are slow without being a loop, so their time is divided by the discount.
_DISCOUNTED_PACKAGES = ("importlib", "matplotlib")
_DISCOUNT_FACTOR = 20

type _StackPredicate = Callable[[FrameType | None], bool]


class TimeLimitExceeded(BaseException):
    """Raised inside the call. `except Exception` does not catch it."""


class Watchdog:
    """Times one call at a time, from a thread that exits when idle. Only CPU time counts.

    That thread calls `on_unresponsive` if a call ignores the interrupt. If `disabled`, or in
    Pyodide, where the page terminates its worker instead, there is no thread and no timeout.
    """

    def __init__(self, on_unresponsive: Callable[[], None] | None = None, disabled: bool = False):
        self._on_unresponsive = on_unresponsive
        self._target_thread_id: int | None = None
        self._seconds = self._remaining_seconds = 0.0
        self._is_endless: _StackPredicate | None = None
        self._has_expired = self._was_used = False
        self._needs_thread = not disabled and sys.platform != "emscripten"
        self._lock = threading.Lock()

    def run[T](
        self, call: Callable[[], T], seconds: float, is_endless: _StackPredicate | None = None
    ) -> T:
        """Return `call()`, or raise `TimeLimitExceeded` once it has used `seconds`.

        It is raised early if `is_endless` holds for the call's innermost frame.
        """
        with self._lock:
            self._seconds, self._is_endless = seconds, is_endless
            self._has_expired, self._was_used, self._remaining_seconds = False, True, seconds
            self._target_thread_id = threading.get_ident()
            if self._needs_thread:
                _thread.start_new_thread(self._poll_until_idle, ())  # `Thread.start` would block.
                self._needs_thread = False
        try:
            result = call()
        finally:
            self._target_thread_id = None
            with self._lock:  # A pending interrupt is delivered here at the latest.
                has_expired = self._has_expired
        if has_expired:
            raise TimeLimitExceeded
        return result

    def _poll_until_idle(self) -> None:
        cpu_time, wall_time = time.process_time(), time.monotonic()
        while True:
            unpatched_sleep(POLL_INTERVAL_SECONDS)
            cpu_start, wall_start = cpu_time, wall_time
            cpu_time, wall_time = time.process_time(), time.monotonic()
            with self._lock:
                if thread_id := self._target_thread_id:
                    self._deduct_time(thread_id, min(cpu_time - cpu_start, wall_time - wall_start))
                elif not self._was_used:
                    self._needs_thread = True
                    return
                self._was_used = False

    def _deduct_time(self, thread_id: int, seconds: float) -> None:
        frame = None if self._has_expired else sys._current_frames().get(thread_id)
        self._remaining_seconds -= seconds / _DISCOUNT_FACTOR if _is_discounted(frame) else seconds
        is_slow = self._remaining_seconds < (1 - _ENDLESS_FRACTION) * self._seconds
        if is_slow and self._is_endless and self._is_endless(frame):
            self._remaining_seconds = -POLL_INTERVAL_SECONDS
        is_unresponsive = self._has_expired and self._remaining_seconds < -_GRACE_SECONDS
        if is_unresponsive and self._on_unresponsive:
            self._on_unresponsive()
        if self._remaining_seconds < 0:
            self._has_expired = True
            self._interrupt_thread(thread_id)

    def _interrupt_thread(self, thread_id: int) -> None:
        import ctypes

        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(thread_id), ctypes.py_object(TimeLimitExceeded)
        )


def _is_discounted(frame: FrameType | None) -> bool:
    while frame and frame.f_code is not Watchdog.run.__code__:
        if str(frame.f_globals.get("__name__")).startswith(_DISCOUNTED_PACKAGES):
            return True
        frame = frame.f_back
    return False
