import json
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest

from autograder.batch import gradescope_run
from autograder.cli.main import main
from autograder.execution.host.errors import SandboxError
from autograder.execution.host.unprivileged import restrict_directory

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

PYTHON = Path(sys.executable).resolve()
WRONG_COST = """def cost(X, y, theta):
    errors = X @ theta + y
    return errors @ errors / (2 * len(y))
"""
RUN_WITHOUT_LANDLOCK = """import errno, os, pyseccomp
rules = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
rules.load()
os.execv("run_autograder", ["./run_autograder"])
"""
ACCESS_REPORT = """import os, socket, sysconfig

def is_allowed(operation, *arguments):
    try:
        operation(*arguments)
    except PermissionError:
        return False
    return True

def cost(X, y, theta):
    import pandas
    site = sysconfig.get_path("purelib")
    operations = {
        "scratch": (open, os.path.abspath("notes.txt"), "w"),
        "seed": (open, "ROOT/source/assignment.toml"),
        "private": (open, "ROOT/source/private/1/pinball.py"),
        "solutions": (open, site + "/solutions/__init__.py"),
        "exercises": (open, site + "/autograder/exercises/catalogue.py"),
        "metadata": (open, "ROOT/submission_metadata.json"),
        "read results": (os.listdir, "ROOT/results"),
        "write results": (open, "ROOT/results/results.json", "w"),
        "write library": (open, site + "/sitecustomize.py", "w"),
        "socket": (socket.socket, socket.AF_UNIX),
    }
    allowed = [name for name, call in operations.items() if is_allowed(*call)]
    raise ValueError(f"uid={os.getuid()} allowed={','.join(allowed)};")
"""
needs_root = pytest.mark.skipif(
    sys.platform != "linux" or os.geteuid() != 0, reason="only root can change its user id"
)


@pytest.fixture(scope="module")
def root(examples, confinement_flag):
    """A copy of `/autograder`, with the zip unpacked as Gradescope unpacks it."""
    home = Path(tempfile.mkdtemp())  # Only their owner can enter pytest's directories.
    home.chmod(0o711)
    shutil.copy(examples / "private" / "pinball.py", home)
    (home / "set.toml").write_text(
        'exercises = ["cost"]\nprivate = ["pinball.py"]\npoints.cost = 4'
    )
    options = ["--assignment", str(home / "set.toml"), "--visibility", "after_due_date"]
    assert main(["gradescope", "--out", str(home / "a.zip"), *options, *confinement_flag]) == 0
    (home / "pinball.py").unlink()
    root = home / "autograder"
    with zipfile.ZipFile(home / "a.zip") as archive:
        for info in archive.infolist():
            Path(archive.extract(info, root / "source")).chmod(info.external_attr >> 16)
    shutil.copy(root / "source" / "run_autograder", root)
    yield root
    shutil.rmtree(home)


def submit_file(root, file):
    shutil.rmtree(root / "submission", ignore_errors=True)
    (root / "submission").mkdir()
    shutil.copy(file, root / "submission")


def read_results(root):
    return json.loads((root / "results" / "results.json").read_bytes())


@pytest.fixture(scope="module")
def environment(root):
    """The container's environment variables, after `setup.sh` has run in `root`."""
    # In place of the network, both environments find uv and the libraries already installed.
    for name in ("bootstrap", "venv"):
        subprocess.run([PYTHON, "-m", "venv", "--without-pip", root / name], check=True)
        (site,) = (root / name).glob("lib/*/site-packages")
        (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    (root / "apt-get").symlink_to(shutil.which("false"))  # A test installs no system packages.
    path = os.pathsep.join([str(root), str(PYTHON.parent), os.environ["PATH"]])
    environment = {"PATH": path, "PIP_NO_INDEX": "1", "UV_OFFLINE": "1", "HOME": str(root)}
    subprocess.run([root / "source" / "setup.sh"], env=environment, cwd=root, check=True)
    return environment


def test_the_scripts_set_up_and_grade(root, environment, examples):
    submit_file(root, examples / "class" / "s03.ipynb")
    subprocess.run(["./run_autograder"], env=environment, cwd=root, check=True)
    tests = read_results(root)["tests"]
    assert [(t["name"], t["score"], t["max_score"], t["visibility"]) for t in tests] == [
        ("cost", 2, 4, "after_due_date"),
        ("pinball_loss", 0, 2, "after_due_date"),
    ]
    assert "1/2" in tests[0]["output"]


def grade_without_landlock(root, environment, source):
    directories = [*PYTHON.parents, *Path(sysconfig.get_path("purelib")).parents]
    if not all(directory.stat().st_mode & 0o001 for directory in directories):
        pytest.skip("an unprivileged user cannot read this Python or its libraries")
    (root.parent / "hw.py").write_text(source)
    submit_file(root, root.parent / "hw.py")
    command = [sys.executable, "-c", RUN_WITHOUT_LANDLOCK]
    subprocess.run(command, env=environment, cwd=root, check=True)
    return read_results(root)["tests"][0]


@needs_root
def test_without_landlock_a_right_answer_passes_and_a_wrong_one_is_located(root, environment):
    assert grade_without_landlock(root, environment, WRONG_COST.replace("+", "-"))["score"] == 4
    assert "Line 2: " in grade_without_landlock(root, environment, WRONG_COST)["output"]


@needs_root
def test_without_landlock_the_answers_and_results_are_inaccessible(root, environment):
    (root / "submission_metadata.json").write_text("{}")
    test = grade_without_landlock(root, environment, ACCESS_REPORT.replace("ROOT", str(root)))
    assert "uid=65534 allowed=scratch;" in test["output"]


def test_a_readable_directory_outside_the_root_is_refused_and_unchanged(tmp_path):
    for name in ("autograder", "outside"):
        (tmp_path / name).mkdir()
        (tmp_path / name).chmod(0o755)
    (tmp_path / "autograder" / "source").symlink_to(tmp_path / "outside")
    with pytest.raises(SandboxError, match="source"):
        restrict_directory(tmp_path / "autograder", [])
    assert (tmp_path / "outside").stat().st_mode & 0o777 == 0o755


def test_review_reason_is_visible_immediately(root, examples):
    submit_file(root, examples / "class" / "s07.pdf")
    gradescope_run.main(root)
    (test,) = read_results(root)["tests"]
    assert (test["name"], test["visibility"]) == ("Needs review", "visible")
    assert "s07.pdf" in test["output"]


@pytest.mark.parametrize(("is_allowed", "name"), [(False, "Needs review"), (True, "cost")])
def test_container_without_landlock_or_root_requires_the_unconfined_flag(
    root, examples, tmp_path, monkeypatch, is_allowed, name
):
    shutil.copytree(root / "source", tmp_path / "source", ignore=lambda *_: ["packages"])
    settings = {"visibility": "visible", "unconfined": is_allowed}
    (tmp_path / "source" / "settings.json").write_text(json.dumps(settings))
    monkeypatch.setattr(
        "autograder.batch.gradescope_run.find_confinement_error", lambda: "no Landlock"
    )
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    submit_file(tmp_path, examples / "class" / "s02.py")
    gradescope_run.main(tmp_path)
    assert read_results(tmp_path)["tests"][0]["name"] == name


def test_torch_is_conditional_and_other_files_are_not_overwritten(tmp_path):
    path = tmp_path / "a.zip"
    for only, needs_torch in [("cost", False), ("sgd_step", True)]:
        assert main(["gradescope", "--out", str(path), "--only", only]) == 0
        requirements = zipfile.Path(path, "requirements.txt").read_text()
        assert ("torch" in requirements) == needs_torch
        assert "pandas" in requirements
        assert "scikit-learn" in requirements
    path.write_bytes(b"a download")
    assert main(["gradescope", "--out", str(path), "--only", "cost"]) == 2
    assert path.read_bytes() == b"a download"


def test_output_has_the_faulty_line(root, tmp_path):
    (tmp_path / "hw.py").write_text(WRONG_COST)
    submit_file(root, tmp_path / "hw.py")
    gradescope_run.main(root)
    output = read_results(root)["tests"][0]["output"]
    assert "Line 2: " in output
    assert "X @ theta - y" not in output


@pytest.mark.parametrize(
    "fail",
    [lambda: 1 / 0, lambda: os.kill(os.getpid(), signal.SIGKILL), lambda: signal.pause()],
    ids=["exception", "killed", "timeout"],
)
def test_a_failed_search_keeps_the_marks(root, examples, monkeypatch, fail):
    monkeypatch.setattr(gradescope_run, "locate_submission_faults", lambda *_: fail())
    monkeypatch.setattr(gradescope_run, "SEARCH_TIMEOUT_SECONDS", 0.5)
    submit_file(root, examples / "class" / "s03.ipynb")
    gradescope_run.main(root)
    assert [test["score"] for test in read_results(root)["tests"]] == [2, 0]
