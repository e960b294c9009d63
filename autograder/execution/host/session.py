"""The host's side of the protocol, for one submission."""

import pickle
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from typing import Self

from autograder.core.script import Script
from autograder.execution import protocol
from autograder.execution.host.launcher import ChildProcess, Launcher
from autograder.execution.host.monitor import ResourceMonitor
from autograder.execution.protocol import Task, TaskResult

_GRACE_SECONDS = 15  # For imports and plotting, which the child's watchdog discounts.
_SIGKILL_EXIT_CODE = "-9"
_EMPTY_SCRIPT = Script([], {})  # Sent once the child holds the namespace of that answer.


class SandboxSession:
    """Runs tasks in a child that holds `files`, and replaces the child when a task ends it."""

    def __init__(
        self, launcher: Launcher, files: dict[str, bytes], imports: Collection[str] = ()
    ) -> None:
        self._launcher, self._files, self._imports = launcher, files, imports
        self._has_private_code = self._has_side_effects = False
        self._loaded_answers: set[str] = set()
        self._running: tuple[ChildProcess, ResourceMonitor] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop_child()

    def run(self, script: Script, task: Task) -> TaskResult:
        """Run `script`, then `task`. A crash or a timeout is a result, not an exception."""
        if self._has_private_code and not task.has_private_code:
            self._stop_child()
        is_loaded = task.name in self._loaded_answers
        if script.needs_own_process and self._has_side_effects and not is_loaded:
            self._stop_child()
        self._has_private_code = task.has_private_code
        result = self._run_once(script, task)
        if (result.status, result.detail) == ("crashed", _SIGKILL_EXIT_CODE):
            result = self._run_once(script, task)  # The system may have run out of memory.
        if result.status == "crashed" or (result.status == "timeout" and not result.detail):
            # The child reported no location, so test whether the script alone fails.
            setup_result = self._run_once(script, replace(task, cases=[])) if task.cases else result
            if setup_result.status in ("crashed", "timeout", "unfinished"):
                return TaskResult("unfinished")
        return result

    def _run_once(self, script: Script, task: Task) -> TaskResult:
        child, monitor = self._running or self._start_child()
        is_loaded = task.name in self._loaded_answers
        setup_seconds = 0 if is_loaded else task.setup_timeout_seconds
        monitor.start_task(_GRACE_SECONDS + setup_seconds + task.timeout_seconds * len(task.cases))
        self._has_side_effects |= script.needs_own_process
        request = _EMPTY_SCRIPT if is_loaded else script, child.convert_task(task)
        with suppress(OSError, ValueError):
            _send_request(child, request)
            self._loaded_answers.add(task.name)
            result = protocol.decode_result(child.replies.readline(protocol.MAX_REPLY_BYTES))
            monitor.is_task_running = False
            if result.status in ("timeout", "unfinished"):
                self._stop_child()
            if len(result.observations) == (
                task.observation_count if result.status == "done" else 0
            ):
                return result
        exit_code = self._stop_child()
        if monitor.exceeded_limit == "time":
            return TaskResult("timeout")
        return TaskResult("crashed", detail=monitor.exceeded_limit or str(exit_code))

    def _start_child(self) -> tuple[ChildProcess, ResourceMonitor]:
        """Start a child. A failure is not the submission's, so it raises an exception."""
        child = self._launcher.launch(self._imports)
        self._loaded_answers.clear()
        self._has_side_effects = False
        with suppress(OSError):
            _send_request(child, self._files)
        if (first_line := child.replies.readline()) != protocol.READY_MESSAGE:
            child.stop()
            cause = first_line.decode(errors="replace").strip()
            raise ChildProcessError(f"the process for the submission did not start: {cause}")
        self._running = child, ResourceMonitor(child, self._launcher.limits)
        return self._running

    def _stop_child(self) -> int | None:
        if not self._running:
            return None
        (child, monitor), self._running = self._running, None
        monitor.close()
        return child.stop()


def _send_request(child: ChildProcess, request: object) -> None:
    pickle.dump(request, child.requests)
    child.requests.flush()
