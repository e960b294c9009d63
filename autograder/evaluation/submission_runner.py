"""Run tasks on the answers of one submission."""

from typing import Protocol

from autograder.core.exercise import Exercise
from autograder.core.script import Script, Statement
from autograder.execution.protocol import Task, TaskResult
from autograder.parsing.program import Program


class SubmissionRunner(Protocol):
    """A learner's code, wherever it runs."""

    program: Program
    """The source. It is empty for code that a running notebook has already defined."""

    def has_answer(self, exercise: Exercise) -> bool:
        """Whether the id of `exercise` is bound to more than its stub."""

    def list_function_names(self) -> list[str]:
        """Return the names of the learner's own functions."""

    def find_dependency_names(self, exercise: Exercise) -> set[str]:
        """Return the names that static analysis finds the answer to `exercise` to depend on."""

    def run_task(self, exercise: Exercise, task: Task) -> TaskResult:
        """Run `task` on the answer to `exercise`."""


class ScriptRunner(Protocol):
    """Runs slices of a program, in this process or in a sandbox."""

    def run(self, script: Script, task: Task) -> TaskResult:
        """Execute `script`, then run `task` on the answer that it defines."""


class ProgramRunner:
    """The `SubmissionRunner` for source code. It runs slices of `program` in `script_runner`."""

    def __init__(self, program: Program, script_runner: ScriptRunner) -> None:
        self.program, self._script_runner = program, script_runner
        self.has_answer = program.has_answer
        self._unfinished_setups: dict[frozenset[Statement], TaskResult] = {}

    def list_function_names(self) -> list[str]:
        return list(self.program.definitions)

    def find_dependency_names(self, exercise: Exercise) -> set[str]:
        statements = self.program.get_script(exercise).statements
        return {name for statement in statements for name in statement.bound_names}

    def run_task(self, exercise: Exercise, task: Task) -> TaskResult:
        find_setup = self.program.find_executed_statements
        if self._unfinished_setups and (
            cached := self._unfinished_setups.get(find_setup(exercise))
        ):
            return cached  # Answers often share their setup, and one timeout is enough.
        result = self._script_runner.run(self.program.get_script(exercise), task)
        if result.status == "unfinished" and task.has_private_code:
            return TaskResult("unfinished")  # Its text could quote the private answer.
        if result.status == "unfinished" and (setup := find_setup(exercise)):
            self._unfinished_setups[setup] = result
        return result
