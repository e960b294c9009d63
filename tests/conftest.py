import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from autograder.cli.main import main
from autograder.core.gradebook import Gradebook, Student, StudentRecord
from autograder.core.i18n import set_language
from autograder.core.limits import Limits
from autograder.core.verdict import StudentResult, Verdict
from autograder.execution.host.fork_server import ForkServer
from autograder.execution.host.launcher import SubprocessLauncher
from autograder.execution.host.selection import find_confinement_error
from autograder.execution.host.wasm_launcher import WasmLauncher
from autograder.exercises import catalogue

ROOT = Path(__file__).parents[1]

# Tests expect English messages, and run in parallel on one thread each.
os.environ.update(LANGUAGE="en", OMP_NUM_THREADS="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The directory of outside data with known answers, which may not be redistributed."""
    directory = os.environ.get("LINREG_REFERENCE_DATA")
    if not directory:
        pytest.skip("LINREG_REFERENCE_DATA does not name the directory of outside data")
    return Path(directory)


@pytest.fixture(scope="session")
def get_correct_option():
    """A function from a quiz's name to the text of its right option."""
    prose = "\n".join(
        "".join(cell["source"])
        for path in (ROOT / "book").glob("*.ipynb")
        for cell in json.loads(path.read_text("utf-8"))["cells"]
    )

    def find_option(name):
        pattern = rf"\{{quiz\}} {re.escape(name)}\n.*?^- \[x\] (.*?)\n\s*\n"
        return " ".join(re.search(pattern, prose, re.DOTALL | re.MULTILINE)[1].split())

    return find_option


@pytest.fixture(scope="session")
def server():
    """A launcher as `linreg grade` has one: confined, wherever that is possible."""
    if find_confinement_error():
        yield SubprocessLauncher()
        return
    with ForkServer() as launcher:
        yield launcher


@pytest.fixture(scope="session")
def wasm():
    """The launcher of `--sandbox wasm`. Its first use on a machine downloads Pyodide."""
    with WasmLauncher() as launcher:
        launcher.configure([], Limits())
        yield launcher


@pytest.fixture(params=["server", pytest.param("wasm", marks=pytest.mark.slow)])
def sandbox(request):
    """Each launcher that `linreg grade` can confine with."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def python(tmp_path):
    """Run Python in an empty directory outside the checkout."""

    def run_python(*arguments):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )

    return run_python


@pytest.fixture
def linreg(python):
    return lambda *arguments: python("-m", "autograder", *arguments)


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def confinement_flag():
    """The option that lets these tests run on a machine that cannot confine."""
    return ["--unconfined"] if find_confinement_error() else []


@pytest.fixture(autouse=True)
def _reset_language():
    yield
    set_language(None)


@pytest.fixture
def write_submissions(tmp_path):
    """A function that adds files to the class's directory, and returns the directory."""

    def write_files(files):
        for name, text in files.items():
            path = tmp_path / "class" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        return tmp_path / "class"

    return write_files


@pytest.fixture
def grade(tmp_path, capsys, confinement_flag):
    """A function that runs `linreg grade` into one directory, and returns its results."""

    def run_grade(source, *options):
        out = tmp_path / "out"
        arguments = ["grade", source, "--out", out, "--jobs", 1, *confinement_flag, *options]
        status = main([str(argument) for argument in arguments])
        printed = "".join(capsys.readouterr())
        results = json.loads((out / "results.json").read_bytes()) if status == 0 else {}
        students = {student["id"]: student for student in results.get("students", [])}
        scores = {name: student["score"] for name, student in students.items()}
        return SimpleNamespace(
            status=status,
            out=out,
            printed=printed,
            seed=results.get("seed"),
            students=students,
            scores=scores,
        )

    return run_grade


@pytest.fixture(scope="session")
def gradebook():
    """A function from {student or id: score on `cost`, out of 2, or a reason} to a gradebook."""

    def build_record(student, score):
        student = Student(student) if isinstance(student, str) else student
        if isinstance(score, str):
            return StudentRecord(
                student, StudentResult(student.id, 2, reason=score), [], "review.html"
            )
        status, mistakes = ("passed", []) if score == 2 else ("failed", ["missing-half"])
        verdict = Verdict("cost", status, score, 2, mistakes, "Look at `cost`.")
        return StudentRecord(
            student, StudentResult(student.id, 2, [verdict]), [], f"{student.id}.html"
        )

    def build_gradebook(scores):
        records = [build_record(student, score) for student, score in scores.items()]
        return Gradebook("Homework", 918273645, catalogue.select_exercises("cost"), records)

    return build_gradebook
