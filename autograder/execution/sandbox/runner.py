"""Run scripts and tasks in the current process: a child, a notebook's kernel or the page."""

from autograder.core.script import Script
from autograder.execution.protocol import Task, TaskResult
from autograder.execution.sandbox import runtime_patches
from autograder.execution.sandbox.observer import import_modules, run_task
from autograder.execution.sandbox.runtime_patches import seed_random_generators
from autograder.execution.sandbox.script_loader import ScriptLoader
from autograder.execution.sandbox.watchdog import TimeLimitExceeded, Watchdog


class InProcessRunner:
    """Caches each answer's namespace, so that its script runs once for all its tasks.

    With `owns_process`, it also seeds the global random generators and replaces process pools.
    """

    def __init__(self, watchdog: Watchdog | None = None, owns_process: bool = False) -> None:
        self._watchdog, self._owns_process = watchdog or Watchdog(), owns_process
        self._loaders: dict[str, ScriptLoader] = {}

    def run(self, script: Script, task: Task) -> TaskResult:
        """Run `script`, unless it has already run for this answer, and then `task`."""
        loader = self._loaders.get(task.name) or ScriptLoader(script)
        namespace = loader.namespace
        with loader.activate():
            if task.name not in self._loaders:
                import_modules(task.needs)
                if self._owns_process:
                    if loader.contains_text("Pool"):  # Importing the pools is slow.
                        runtime_patches.replace_process_pools()
                    seed_random_generators()
                try:
                    with runtime_patches.disable_interaction():
                        self._watchdog.run(loader.load, task.setup_timeout_seconds)
                except TimeLimitExceeded as error:
                    return TaskResult("unfinished", detail=namespace.format_traceback(error))
                self._loaders[task.name] = loader
            if self._owns_process:
                seed_random_generators()
                runtime_patches.disable_loader_workers()
            return run_task(task, namespace.variables.get(task.name), namespace, self._watchdog)
