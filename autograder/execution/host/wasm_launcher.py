"""The launcher that runs each submission in Pyodide, in a Deno process with no permission."""

import ast
import inspect
import marshal
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Self, cast

import psutil

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.core.limits import Limits
from autograder.core.script import Script, Statement
from autograder.execution.host import wasm_runtime
from autograder.execution.host.launcher import ChildProcess
from autograder.execution.host.session import SandboxSession
from autograder.execution.host.wasm_process import WasmProcess
from autograder.execution.protocol import ReferenceCode, Task

_DENO_THREAD_COUNT = 64  # A submission can start none, so these do not count toward its limit.
_SELF_TEST = """
def find_failed_probe():
    import numpy, pathlib
    from pyodide.code import run_js
    pathlib.Path("probe").write_text("")
    assert numpy.allclose(numpy.linalg.solve([[2.0]], [1.0]), 0.5)
    assert numpy.array([2**16]) ** 2 == 2**32
    for name in ("read", "write", "net", "env", "run", "ffi", "sys", "import"):
        if run_js("name => Deno.permissions.querySync({name}).state")(name) == "granted":
            return name
    attempt = "path => { try { Deno.%s(path) } catch (error) { return error.name } }"
    for call in ("readFileSync", "createSync"):
        for path in PATHS:
            if run_js(attempt % call)(path) != "NotCapable":
                return f"{call}({path})"
    return ""
"""


class WasmLauncher:
    """Runs each child in an idle `WasmProcess`, and starts one only if there is none."""

    def __init__(self) -> None:
        self.limits = Limits()
        self._runtime: Path | None = None
        self._directory = tempfile.mkdtemp(prefix="linreg-")
        self._idle_by_pid: defaultdict[int, list[WasmProcess]] = defaultdict(list)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        for process in self._idle_by_pid.pop(os.getpid(), []):
            process.kill()
        shutil.rmtree(self._directory, ignore_errors=True)

    def configure(self, needs: Collection[str], limits: Limits) -> None:
        """Set `limits` and run the self-test. A task whose `needs` are missing goes to review."""
        self.limits = limits._replace(threads=limits.threads + _DENO_THREAD_COUNT)
        self._runtime = wasm_runtime.prepare_runtime()
        if detail := self._run_self_test(self._runtime):
            message = _(
                "The WebAssembly sandbox failed its self-test, so nothing was graded. Delete "
                "{path}, and try again. Error: {detail}"
            )
            raise InputError(message.format(path=self._runtime, detail=detail))

    def launch(self, imports: Collection[str] = ()) -> ChildProcess:
        """Return a new child. Only NumPy is preloaded, whatever `imports` holds."""
        assert self._runtime, "configure() must precede launch()"
        idle_processes = self._idle_by_pid[os.getpid()]  # A fork shares none with its parent.
        process = _pop_live_process(idle_processes)
        process = process or WasmProcess(self._runtime, self._directory, self.limits)

        def release_process() -> int:
            if not process.reset():
                return process.kill()
            idle_processes.append(process)
            return 0

        return ChildProcess(
            process.popen.pid,
            *process.open_streams(),
            process.scratch,
            release_process,
            is_restricted=True,
            convert_task=_replace_code_with_source,
            initial_cpu_seconds=sum(psutil.Process(process.popen.pid).cpu_times()[:2]),
        )

    def _run_self_test(self, runtime: Path) -> str:
        """Return what failed in a child like a submission's, or ""."""
        with tempfile.TemporaryDirectory() as directory, SandboxSession(self, {}) as session:
            (outside_file := Path(directory, "probe")).touch()
            paths = [str(outside_file), str(runtime / "probe")]
            source = f"PATHS = {paths!r}{_SELF_TEST}"
            script = Script([Statement(source, "self-test", 1, frozenset())], {})
            task = Task("find_failed_probe", [{}], marshal.dumps(_call_answer.__code__), 10)
            try:
                result = session.run(script, task)
            except ChildProcessError as error:
                return str(error)
        if result.status != "done":
            return f"{result.status} {result.detail}"
        return str(result.observations[0].failure or result.observations[0].value)


def _call_answer(answer: Callable[[], str]) -> str:
    return answer()


def _pop_live_process(processes: list[WasmProcess]) -> WasmProcess | None:
    with suppress(IndexError):
        while (process := processes.pop()).popen.poll() is not None:
            process.kill()
        return process
    return None


def _replace_code_with_source(task: Task) -> Task:
    """Return `task` with source for its marshalled code: Pyodide's Python has other bytecode."""
    references = cast("dict[str, ReferenceCode]", task.substitutions)
    substitutions = {name: code.source.encode() for name, code in references.items()}
    return replace(task.convert_probes(_read_probe_source), substitutions=substitutions)


@cache
def _read_probe_source(probe: bytes) -> bytes:
    code = marshal.loads(probe)
    tree = ast.parse("".join(inspect.findsource(code)[0]))
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef) and node.name == code.co_name:
            first_line = node.decorator_list[0].lineno if node.decorator_list else node.lineno
            if first_line == code.co_firstlineno:
                node.decorator_list, node.args.defaults, node.returns = [], [], None
                return ast.unparse(node).encode()
    raise ValueError(f"the probe {code.co_qualname} must be defined by a `def` in a source file")
