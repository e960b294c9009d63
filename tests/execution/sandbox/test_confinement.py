"""Confinement, tested only on files, listeners and processes that these tests create."""

import os
import socket
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from autograder import reference
from autograder.core.limits import Limits
from autograder.execution.host.fork_server import ForkServer
from autograder.execution.host.selection import find_confinement_error
from autograder.execution.host.wasm_launcher import WasmLauncher
from autograder.execution.sandbox import confinement
from autograder.exercises.catalogue import load_course
from autograder.parsing import solution_source
from tests.answers import build_cost_that_runs, grade_source
from tests.processes import wait_for_exit

pytestmark = pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")


def is_denied(launcher, action):
    verdict = grade_source(launcher, build_cost_that_runs(f"import os, socket\n{action}"))["cost"]
    errors = ["PermissionError"]
    if isinstance(launcher, WasmLauncher):  # It has its own file system, and lacks some calls.
        errors += ["FileNotFoundError", "module 'os' has no attribute", "`resource` is not here"]
    return verdict.status == "error" and any(error in verdict.message for error in errors)


OUTSIDE_ACTIONS = [
    "open({file}).read()",
    "os.listdir({directory})",
    "open({file}, 'w')",
    "open({file} + '.new', 'w')",
    "os.truncate({file}, 0)",
    "os.open({file}, os.O_RDONLY | os.O_TRUNC)",
    "os.remove({file})",
    "os.rename({file}, 'mine')",
    "os.link({file}, 'mine')",
    "os.chmod({file}, 0o777)",
    "os.chown({file}, 1, 1)",
    "os.utime({file}, (0, 0))",
    "os.setxattr({file}, 'user.x', b'1')",
]


@pytest.mark.parametrize("action", OUTSIDE_ACTIONS)
def test_access_outside_the_scratch_directory_is_denied(sandbox, tmp_path, action):
    file = tmp_path / "grades.csv"
    file.write_text("secret")
    stat_before = file.stat()
    assert is_denied(sandbox, action.format(file=repr(str(file)), directory=repr(str(tmp_path))))
    stat_after = file.stat()
    assert (stat_after.st_mode, stat_after.st_ctime_ns) == (
        stat_before.st_mode,
        stat_before.st_ctime_ns,
    )
    assert [path.read_text() for path in tmp_path.iterdir()] == ["secret"]


def test_reading_the_course_packages_is_denied(sandbox):
    for path in (
        reference.find_solution_file("cost"),
        Path(confinement.__file__).parents[2] / "exercises" / "catalogue.py",
    ):
        assert is_denied(sandbox, f"open({str(path)!r})")


def test_the_child_inherits_no_exercise_solution_or_environment(monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    inspection = """import os, sys
words = ("solutions", "exercise", "evaluation", "diagnosis", "reference")
assert not [name for name in sys.modules if any(word in name for word in words)]
assert "secret" not in os.environ.values()"""
    with ForkServer() as launcher:
        assert grade_source(launcher, build_cost_that_runs(inspection))["cost"].status == "passed"
        assert is_denied(launcher, f"open('/proc/{os.getpid()}/environ')")
        assert is_denied(launcher, f"open('/proc/{os.getpid()}/cmdline')")


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_network_access_is_denied(sandbox, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        assert is_denied(
            sandbox, f"socket.socket(type=socket.{kind}).connect({listener.getsockname()})"
        )


def test_signals_and_prlimit_on_another_process_are_denied(sandbox):
    with subprocess.Popen(
        [sys.executable, "-c", "input()"], stdin=subprocess.PIPE
    ) as other_process:
        assert is_denied(sandbox, f"os.kill({other_process.pid}, 9)")
        action = f"import resource as r; r.prlimit({other_process.pid}, r.RLIMIT_CPU, (0, 0))"
        assert is_denied(sandbox, action)
        other_process.communicate(b"\n")
    assert other_process.returncode == 0


@pytest.mark.parametrize("action", ["os.fork()", "os.execv('/bin/true', ['true'])"])
def test_fork_and_exec_are_denied(sandbox, action):
    assert is_denied(sandbox, action)


def test_no_file_or_process_outlives_a_submission():
    create_files = "import os\nos.makedirs('a/b', exist_ok=True)\nopen('note', 'w').write('x')"
    with ForkServer() as launcher:
        assert grade_source(launcher, build_cost_that_runs(create_files))["cost"].status == "passed"
        assert (
            grade_source(launcher, build_cost_that_runs("import os; assert not os.listdir()"))[
                "cost"
            ].score
            == 2
        )
        child = launcher.launch()
        processes = [psutil.Process(child.pid), *psutil.Process(child.pid).parents()[:2]]
        child.stop()
    assert not child.scratch.exists()
    assert wait_for_exit(processes)


@pytest.mark.parametrize(
    ("action", "expected_message"),
    [
        ("np.ones(200 * 2**20 // 8)", "MemoryError"),
        ("import mmap; mmap.mmap(-1, 2**30)", "PermissionError"),
        ("open('big', 'wb').write(bytes(2**22))", "too large"),
        ("import resource as r; r.setrlimit(r.RLIMIT_DATA, (-1, -1))", "Error"),
        (
            "import threading\nfor n in range(9): open(str(n), 'wb').write(bytes(2**19))\n"
            "threading.Event().wait()",
            "more to disk",
        ),
        (
            "import threading as t\nfor n in range(9): t.Thread(target=t.Event().wait).start()\n"
            "t.Event().wait()",
            "more threads",
        ),
    ],
)
def test_resource_limits_are_enforced(action, expected_message):
    with ForkServer() as launcher:
        launcher.configure([], Limits(memory_mb=150, threads=8, file_mb=1))
        verdict = grade_source(launcher, build_cost_that_runs(action))["cost"]
    assert verdict.status == "error"
    assert expected_message in verdict.message


EXEC_AS_NOBODY = """
import ctypes, os, sys
libc = ctypes.CDLL(None)
# Python may be in a directory that only root can read, so CAP_DAC_READ_SEARCH alone is kept.
libc.prctl(8, 1)  # PR_SET_KEEPCAPS
os.setgroups([]); os.setgid(65534); os.setuid(65534)
libc.capset((ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)(4, 4, 4, 0, 0, 0))
libc.prctl(47, 2, 2, 0, 0)  # PR_CAP_AMBIENT_RAISE of CAP_DAC_READ_SEARCH
os.execv(sys.executable, [sys.executable, *sys.argv[1:]])
"""


@pytest.mark.skipif(os.geteuid() != 0, reason="the other tests already run unprivileged")
def test_confinement_holds_for_an_unprivileged_user(tmp_path):
    tmp_path.chmod(0o777)
    selection = "outside_the_scratch or course_packages or network or prlimit or outlives"
    options = ["-q", "-p", "no:cacheprovider", "--basetemp", tmp_path / "t", "-k", selection]
    result = subprocess.run(
        [sys.executable, "-c", EXEC_AS_NOBODY, "-m", "pytest", *options, __file__],
        env=os.environ | {"HOME": str(tmp_path), "HYPOTHESIS_STORAGE_DIRECTORY": str(tmp_path)},
        capture_output=True,
        text=True,
        check=False,
    )
    assert "18 passed" in result.stdout, result.stdout + result.stderr


def test_every_reference_passes_under_confinement():
    sources = [
        solution_source.build_preamble(load_course()),
        *map(solution_source.get_solution_source, load_course()),
    ]
    needs = sorted({name for exercise in load_course() for name in exercise.needs})
    with ForkServer() as launcher:
        launcher.configure(needs, Limits())
        verdicts = grade_source(launcher, "\n".join(sources), ",".join(e.id for e in load_course()))
    messages = [verdict.message for verdict in verdicts.values()]
    assert messages == [f"{exercise.id}: passed." for exercise in load_course()]


def test_the_temporary_directory_may_be_a_symlink_to_another_mount(tmp_path, monkeypatch):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as target:
        (tmp_path / "link").symlink_to(target)
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "link"))
        with ForkServer() as launcher:
            verdict = grade_source(
                launcher, build_cost_that_runs("open('a', 'w').close(); open('a')")
            )["cost"]
    assert verdict.status == "passed", verdict.message


def test_a_child_cannot_read_the_scratch_directory_of_another_worker():
    with ForkServer() as launcher, ThreadPoolExecutor(1) as other_thread:
        other_child = other_thread.submit(launcher.launch).result()
        (other_child.scratch / "work.py").write_text("secret")
        assert is_denied(launcher, f"open({str(other_child.scratch / 'work.py')!r})")
        assert is_denied(launcher, "os.listdir('..')")
        assert is_denied(launcher, f"open('/proc/{other_child.pid}/maps')")
        other_child.stop()


def test_renames_and_temporary_files_work_in_the_scratch_directory(sandbox):
    action = """import os, tempfile
os.makedirs("a", exist_ok=True)
with tempfile.NamedTemporaryFile(delete=False) as file:
    os.rename(file.name, os.path.expanduser("~/a/moved"))"""
    verdict = grade_source(sandbox, build_cost_that_runs(action))["cost"]
    assert verdict.status == "passed", verdict.message


def test_a_worker_with_preloaded_libraries_is_confined(server):
    assert is_denied(server, f"import pandas\nopen({str(reference.find_solution_file('cost'))!r})")
