"""Kill a child that exceeds a limit, in case its own watchdog does not stop it."""

import _thread
import os
import time
from contextlib import suppress
from pathlib import Path

from autograder.core.limits import Limits
from autograder.execution.host.launcher import ChildProcess

_POLL_INTERVAL_SECONDS = 0.25
_RESTRICTED_POLL_INTERVAL_SECONDS = 0.05  # A process can fill several GB in a second.
_MAX_BLOCKED_SECONDS = 5
_LIBRARY_MEMORY_MB = 1024  # Resident memory includes the libraries, which `memory_mb` does not.


class ResourceMonitor:
    """Polls the CPU time, threads, disk usage and memory of `child` from a thread of the host."""

    def __init__(self, child: ChildProcess, limits: Limits) -> None:
        self._child, self._limits = child, limits
        self._interval = (
            _RESTRICTED_POLL_INTERVAL_SECONDS if child.is_restricted else _POLL_INTERVAL_SECONDS
        )
        self._is_closed, self._poll_lock = False, _thread.allocate_lock()
        self._cpu_seconds = child.initial_cpu_seconds
        self._remaining_seconds = self._blocked_seconds = 0.0
        self.is_task_running = False
        self.exceeded_limit = ""  # "time", "threads", "memory" or "files", after a kill.
        _thread.start_new_thread(self._poll_until_closed, ())  # `Thread.start` would block.

    def start_task(self, cpu_seconds: float) -> None:
        """Allow the task that starts now `cpu_seconds` of CPU time."""
        self._remaining_seconds, self._blocked_seconds, self.is_task_running = cpu_seconds, 0, True

    def close(self) -> None:
        """Stop polling. Call it before the child's pid can be reused."""
        with self._poll_lock:
            self._is_closed = True

    def _poll_until_closed(self) -> None:
        while not (self._is_closed or self.exceeded_limit):
            time.sleep(self._interval)
            with self._poll_lock:
                if not self._is_closed:  # Most children finish before the first poll.
                    self._enforce_limits()

    def _enforce_limits(self) -> None:
        import psutil

        with suppress(psutil.Error):
            process = psutil.Process(self._child.pid)
            process_tree = [process, *process.children(recursive=True)]
            cpu_seconds = sum(sum(member.cpu_times()[:2]) for member in process_tree)
            used_seconds, self._cpu_seconds = cpu_seconds - self._cpu_seconds, cpu_seconds
            self._remaining_seconds -= used_seconds
            # A process that is runnable or in disk sleep waits for the machine, and is not blocked.
            is_asleep = not psutil.LINUX or process.status() in ("sleeping", "stopped", "zombie")
            is_blocked = is_asleep and not used_seconds and self.is_task_running
            self._blocked_seconds = self._blocked_seconds + self._interval if is_blocked else 0
            if self._remaining_seconds < 0 or self._blocked_seconds > _MAX_BLOCKED_SECONDS:
                self.exceeded_limit = "time"
            elif process.num_threads() > self._limits.threads:
                self.exceeded_limit = "threads"
            elif self._child.is_restricted and (
                sum(member.memory_info().rss for member in process_tree)
                > (self._limits.memory_mb + _LIBRARY_MEMORY_MB) * 2**20
            ):
                self.exceeded_limit = "memory"
            elif _exceeds_size(self._child.scratch, self._limits.file_mb * 2**20):
                self.exceeded_limit = "files"
            for member in reversed(process_tree) if self.exceeded_limit else ():
                member.kill()


def _exceeds_size(directory: Path, max_bytes: int) -> bool:
    pending_directories, total_bytes = [str(directory)], 0
    while pending_directories and total_bytes <= max_bytes:
        with suppress(OSError), os.scandir(pending_directories.pop()) as entries:
            for entry in entries:
                total_bytes += max(entry.stat(follow_symlinks=False).st_size, 4096)
                if entry.is_dir(follow_symlinks=False):
                    pending_directories.append(entry.path)
    return total_bytes > max_bytes
