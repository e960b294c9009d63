"""The search changes no file of the learner's, and no score, whatever an edit does."""

import marshal
import sys

import psutil
import pytest

from autograder.evaluation.grader import Grader
from autograder.execution.host import monitor
from autograder.execution.host.launcher import SubprocessLauncher
from autograder.execution.host.session import SandboxSession
from autograder.execution.protocol import Task
from autograder.exercises.catalogue import select_exercises
from autograder.local_search import locate_faults
from autograder.parsing.cells import Cell
from autograder.parsing.program import Program
from tests.answers import build_cost_that_runs

GRADER = Grader(select_exercises("cost"))
PROBE = marshal.dumps((lambda answer: answer()).__code__)
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture
def notes(tmp_path):
    """A file of the learner's, which must be intact and alone after the test."""
    path = tmp_path / "notes.txt"
    path.write_text("mine")
    yield path
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {path.name: "mine"}


@pytest.fixture
def hide_linux(tmp_path_factory, monkeypatch):
    """A function after which children have neither Landlock nor resource limits."""

    def install_stubs():
        directory = tmp_path_factory.mktemp("site")
        (directory / "py_landlock.py").write_text("raise ImportError")
        (directory / "sitecustomize.py").write_text(
            "import resource\nresource.setrlimit = lambda *arguments: None"
        )
        monkeypatch.setenv("PYTHONPATH", str(directory))

    return install_stubs


def run_variant(original, edited, setup="", restricted=True, needs=()):
    """Return the result of the function body `edited`, as a variant of `original`."""
    source = f"import os, subprocess, sys\n{setup}\ndef answer():\n    {original}"
    script = Program([Cell("work.py", source)]).build_script(["answer", "os", "subprocess", "sys"])
    variant = (("__main__", f"def answer():\n    {edited}"),)
    with SandboxSession(SubprocessLauncher(restricted), {}) as session:
        assert session.run(script, Task("answer", [{}], PROBE, 30, needs)).status == "done"
        task = Task("answer", [{}], PROBE, 30, needs, variants=[variant], max_jump_count=10**6)
        return session.run(script, task)


def get_exception_type(result):
    return result.observations[0].failure.exception_type


def grade_wrong_cost(action, setup=""):
    """Return a `cost` that runs `action` and lacks its half, and the verdict on it."""
    source = build_cost_that_runs(action).replace("(2 * len(y))", "len(y)")
    program = Program([Cell("work.py", f"import os, subprocess, sys; {setup}\n{source}")])
    return program, GRADER.grade_program("s01", program, SubprocessLauncher()).exercises[0]


@pytest.mark.parametrize("is_portable", [False, True])
@pytest.mark.parametrize(
    "edited",
    [
        "open({path!r}, 'w').close()",
        "os.remove({path!r})",
        "os.chdir({directory!r}); open('notes.txt', 'w').close()",
        "subprocess.run([sys.executable, '-c', 'pass'])",
    ],
)
def test_an_edit_cannot_change_a_file_or_start_a_process(notes, hide_linux, edited, is_portable):
    if is_portable:
        hide_linux()
    edited = edited.format(path=str(notes), directory=str(notes.parent))
    result = run_variant(f"open({str(notes)!r}, 'r').close()", edited)
    assert get_exception_type(result) == "PermissionError"


@pytest.mark.parametrize("restricted", [False, True])
def test_changing_directory_does_not_make_it_writable(notes, hide_linux, restricted):
    hide_linux()
    original, edited = f"os.chdir({str(notes.parent)!r})", "open('notes.txt', 'w').close()"
    result = run_variant(original, edited, restricted=restricted)
    assert get_exception_type(result) == "PermissionError"


def test_torch_save_is_denied_without_landlock(notes, hide_linux):
    hide_linux()
    original = "torch.save(torch.ones(1), 'model.pt')"
    edited = f"torch.save(torch.ones(1), {str(notes)!r})"
    result = run_variant(original, edited, "import torch", needs=("torch",))
    assert get_exception_type(result) == "PermissionError"


@linux_only
def test_landlock_denies_a_write_from_c(notes):
    from py_landlock import LandlockError, get_abi_version

    try:
        get_abi_version()
    except LandlockError:
        pytest.skip("needs Landlock")
    result = run_variant(
        "pass", f"import ctypes; return ctypes.CDLL(None).creat({bytes(notes)}, 0)"
    )
    assert result.observations[0].value == -1


@linux_only
def test_a_resource_limit_stops_an_allocation():
    result = run_variant("pass", "return [bytes(2**28) for _ in range(12)] and 0")
    assert get_exception_type(result) == "MemoryError"


def test_the_host_stops_an_allocation_without_resource_limits(hide_linux, monkeypatch):
    hide_linux()
    monkeypatch.setattr(monitor, "_LIBRARY_MEMORY_MB", -824)  # The limit is then 200 MB.
    edited = "blocks = [b'x' * 2**24 for _ in range(24)]; __import__('threading').Event().wait()"
    result = run_variant("pass", edited)
    assert (result.status, result.detail) == ("crashed", "memory")


def test_a_library_call_that_holds_the_gil_ends_the_process():
    assert run_variant("return sum(range(10))", "return sum(range(10**15))").status == "crashed"


@pytest.mark.parametrize(
    "action",
    [
        "mode, other = 'r', 'w'\nopen({path!r}, mode).close()",
        "if len(y) < 0:\n    os.remove({path!r})",
        "if len(y) < 0:\n    blocks = [bytes(2**28) for _ in range(12)]",
        "if len(y) < 0:\n    subprocess.run([sys.executable, '-c', 'pass'])",
    ],
)
def test_the_search_finds_the_line_beside_dangerous_code(notes, action):
    program, verdict = grade_wrong_cost(action.format(path=str(notes)))
    located = locate_faults(GRADER, program, verdict)
    assert [location.line for location in located.locations] == [7]
    assert (located.status, located.score) == (verdict.status, verdict.score)


def test_the_search_does_not_repeat_the_writes_of_unedited_code(tmp_path):
    log = tmp_path / "log.txt"
    write = f"open({str(log)!r}, 'a').write('x')"
    program, verdict = grade_wrong_cost(f"size = count\n{write}", f"count = {write}")
    content = log.read_text()
    # The denied write is a different failure, for which no line may be blamed.
    assert locate_faults(GRADER, program, verdict) == verdict
    assert log.read_text() == content


def test_killing_the_search_process_leaves_the_verdict(monkeypatch):
    program, verdict = grade_wrong_cost("pass")
    run_once = SandboxSession._run_once

    def kill_before_variants(session, script, task):
        if task.variants:
            psutil.Process((session._running or session._start_child())[0].pid).kill()
        return run_once(session, script, task)

    monkeypatch.setattr(SandboxSession, "_run_once", kill_before_variants)
    assert locate_faults(GRADER, program, verdict) == verdict


def test_a_spare_process_that_was_killed_is_replaced():
    with SubprocessLauncher(restricted=True) as launcher:
        spare, process = launcher._idle_children[0]
        process.kill()
        process.wait()
        child = launcher.launch()
        child.stop()
    assert child.pid != spare.pid
    assert not spare.scratch.exists()
