"""The WebAssembly sandbox, tested only on files and listeners that these tests create.

The tests that it shares with Landlock use the fixture `sandbox`.
"""

import json
import pickle
import shutil
import socket
import sys

import pytest

from autograder.core.errors import InputError
from autograder.core.limits import Limits
from autograder.execution.host import wasm_runtime
from autograder.execution.host.wasm_launcher import WasmLauncher
from tests.answers import COST, NUMPY, build_cost_that_runs, grade_source

pytestmark = pytest.mark.slow
RUN_JS = "from pyodide.code import run_js\n"


@pytest.fixture(scope="module")
def limited_wasm():
    with WasmLauncher() as launcher:
        launcher.configure([], Limits(memory_mb=150, file_mb=1))
        yield launcher


def grade_action(launcher, action):
    return grade_source(launcher, build_cost_that_runs(f"import os, sys\n{action}"))["cost"]


def get_next_pid(launcher):
    child = launcher.launch()
    child.requests.write(pickle.dumps({}))
    child.requests.flush()
    child.replies.readline()
    child.stop()
    return child.pid


def test_javascript_has_no_permission(wasm, tmp_path):
    (file := tmp_path / "grades.csv").write_text("secret")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        host, port = listener.getsockname()
        scripts = [
            f"Deno.readTextFileSync({str(file)!r})",
            f"Deno.writeTextFileSync({str(file)!r}, '')",
            f"Deno.readDirSync({str(wasm_runtime.prepare_runtime())!r})",
            f"Deno.listen({{hostname: {host!r}, port: {port}}})",
            f"new Deno.Command({sys.executable!r}, {{args: ['-V']}}).outputSync()",
            "Deno.env.get('HOME')",
        ]
        for script in scripts:
            assert "NotCapable" in grade_action(wasm, f"{RUN_JS}run_js({script!r})").message
    assert file.read_text() == "secret"


def test_the_child_holds_no_exercise_solution_or_environment(monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "secret")
    action = """root = os.path.dirname(sys.modules["autograder"].__file__)
assert {name for name in os.listdir(root) if name[0] != "_"} == {"core", "execution"}
assert sorted(name for name in os.listdir(root + "/..") if name[0] != "_") == [
    "autograder", "lazy_loader", "numpy"
]
assert "secret" not in os.environ.values()"""
    with WasmLauncher() as launcher:
        launcher.configure([], Limits())
        verdict = grade_action(launcher, action)
    assert verdict.status == "passed", verdict.message


@pytest.mark.parametrize(
    ("write", "read", "is_reused"),
    [
        ("open('note', 'w').close()", "os.listdir()", True),
        ("open(np.__file__, 'w').write('note')", "open(np.__file__).read() == 'note'", True),
        ("np.note = 1", "hasattr(np, 'note')", True),
        ("os.environ['NOTE'] = '1'", "'NOTE' in os.environ", True),
        ("os.dup2(0, 99)", "'99' in os.listdir('/proc/self/fd')", True),
        (
            RUN_JS + "run_js('globalThis.note = localStorage.note = 1')",
            "__import__('pyodide.code').code.run_js('globalThis.note ?? localStorage.note')",
            False,
        ),
    ],
)
def test_nothing_passes_to_the_next_submission(wasm, write, read, is_reused):
    pid = get_next_pid(wasm)
    assert grade_action(wasm, write).status == "passed"
    assert (get_next_pid(wasm) == pid) == is_reused
    assert grade_action(wasm, f"assert not ({read})").status == "passed"
    assert grade_action(wasm, f"{write}\nassert {read}").status == "passed"


@pytest.mark.parametrize(
    ("action", "expected_message"),
    [
        ("np.ones(200 * 2**20 // 8)", "MemoryError"),
        (RUN_JS + "run_js('for (const a = [];;) a.push(new Uint8Array(2**26).fill(1))')", "memory"),
        ("open('big', 'wb').write(bytes(2**22))", "too large"),
        ("for n in range(9): open(str(n), 'wb').write(bytes(2**19))", "too large"),
    ],
)
def test_resource_limits_are_enforced(limited_wasm, action, expected_message):
    assert expected_message in grade_action(limited_wasm, action).message


def test_the_self_test_detects_a_permission(monkeypatch):
    monkeypatch.setattr(wasm_runtime, "_DENO_OPTIONS", wasm_runtime._DENO_OPTIONS + " --allow-env")
    with WasmLauncher() as launcher, pytest.raises(InputError, match=r"self-test.*Error: env"):
        launcher.configure([], Limits())


def test_a_copied_download_is_enough_in_a_cache_with_any_name(tmp_path, monkeypatch):
    cache = tmp_path / "缓存 a,b"
    for downloads in wasm_runtime.prepare_runtime().parent.glob("pyodide-*"):
        shutil.copytree(downloads, cache / "linreg" / downloads.name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache))
    monkeypatch.setattr(wasm_runtime, "_download_files", None)
    with WasmLauncher() as launcher:
        launcher.configure([], Limits())
        assert grade_action(launcher, "pass").status == "passed"


def test_a_damaged_download_is_rejected(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(
        wasm_runtime, "_download_files", lambda path: (path / "pyodide.mjs").write_text("x")
    )
    with pytest.raises(InputError, match="wrong checksum"):
        wasm_runtime.prepare_runtime()


def test_a_failed_download_names_the_directory_to_copy(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with socket.socket() as closed_port:
        closed_port.bind(("127.0.0.1", 0))
        monkeypatch.setenv("NPM_CONFIG_REGISTRY", "http://{}:{}".format(*closed_port.getsockname()))
        with pytest.raises(InputError, match=r"Connect to the internet, or copy .*pyodide-"):
            wasm_runtime.prepare_runtime()
    assert not list((tmp_path / "linreg").iterdir())


# The modules that choose their implementation by the real platform are imported first.
GRADE_WITHOUT_LINUX = """
import multiprocessing.connection, os, select, signal, socket, subprocess, sys, tqdm, psutil, numpy
import asyncio, ctypes, sysconfig, urllib.request, uuid, zoneinfo
if sys.platform == "linux":
    sys.platform, psutil.LINUX = "darwin", False
    del os.fork, os.killpg, os.sched_setaffinity, os.setsid, socket.send_fds, socket.recv_fds
    for name in ("resource", "fcntl", "py_landlock", "pyseccomp", "autograder.execution.prctl"):
        sys.modules[name] = None
from autograder.cli.main import main
sys.exit(main())
"""


def test_without_linux_grade_uses_webassembly_and_prints_the_container_command(
    write_submissions, tmp_path, python, linreg, confinement_flag
):
    wrong_cost = NUMPY + COST.replace("- y", "+ y")
    needs_pandas = build_cost_that_runs("import pandas")
    write_submissions({"a.py": NUMPY + COST, "b.py": needs_pandas, "c.py": wrong_cost})
    command = ["grade", "class", "--out", "out", "--only", "cost", "--jobs", "2"]

    def read_verdicts():
        students = json.loads((tmp_path / "out/results.json").read_bytes())["students"]
        return [student["exercises"][0] for student in students]

    assert linreg(*command, *confinement_flag).returncode == 0
    native = read_verdicts()
    run = python("-c", GRADE_WITHOUT_LINUX, *command)
    assert run.returncode == 0, run.stderr
    assert "grading uses `--sandbox wasm`" in run.stderr
    assert f"linreg-grader {' '.join(command)} --sandbox=landlock" in run.stdout
    right, unavailable, wrong = read_verdicts()
    assert (native[1]["score"], unavailable["score"]) == (2, None)  # No result is reused.
    assert [right, wrong] == [native[0], native[2]]
    assert wrong["locations"]
