"""Restrict an unconfined process that runs edited code. See `docs/security.md`."""

import _thread
import faulthandler
import os
import sys
from pathlib import Path

from autograder.core.limits import Limits
from autograder.execution.protocol import Task
from autograder.execution.sandbox import side_effects
from autograder.execution.sandbox.observer import import_modules
from autograder.execution.sandbox.runtime_patches import unpatched_sleep

_HEARTBEAT_SECONDS = 0.2
# How long one call may hold the GIL, which keeps the watchdog's thread from running.
_VARIANT_STALL_SECONDS, _SCRIPT_STALL_SECONDS = 2, 30


class ProcessRestrictor:
    """Restricts the process irreversibly: from its first task if `is_eager`, else first variant."""

    def __init__(self, is_eager: bool) -> None:
        self._is_eager, self._is_restricted = is_eager, False
        self._scratch, self._parent_pid = Path.cwd(), os.getppid()
        self._stall_seconds = _SCRIPT_STALL_SECONDS
        self._loaded_answers: set[str] = set()

    def prepare_task(self, task: Task) -> None:
        """Apply the restrictions that `task` needs, before any of its submitted code runs."""
        is_variant = task.variants and task.name in self._loaded_answers
        self._stall_seconds = _VARIANT_STALL_SECONDS if is_variant else _SCRIPT_STALL_SECONDS
        self._loaded_answers.add(task.name)
        if self._is_eager or task.variants:
            if not self._is_restricted:
                self._restrict_process(task)
            self._reset_stall_timer()

    def _restrict_process(self, task: Task) -> None:
        self._is_restricted = sys.dont_write_bytecode = True
        import_modules(task.needs)  # Libraries write caches, and do not count toward the limit.
        os.environ["TMPDIR"] = str(self._scratch)
        if sys.platform == "linux":
            from autograder.execution.sandbox import confinement

            confinement.apply_resource_limits(Limits())
            confinement.restrict_writes(self._scratch)
        side_effects.restrict_process(self._scratch)
        _thread.start_new_thread(self._send_heartbeats, ())

    def _reset_stall_timer(self) -> None:
        """End the process unless this is called again in time. The timer needs no GIL."""
        faulthandler.dump_traceback_later(self._stall_seconds, exit=True, file=2)

    def _send_heartbeats(self) -> None:
        """Reset the timer periodically, and exit once the parent process has."""
        while os.getppid() == self._parent_pid:
            self._reset_stall_timer()
            unpatched_sleep(_HEARTBEAT_SECONDS)
        os._exit(1)
