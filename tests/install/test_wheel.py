"""The wheel and a git URL work in a fresh environment outside the checkout, with no extras."""

import json
import subprocess
import sys
import sysconfig
import tomllib
import venv
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from autograder.execution.host.selection import find_confinement_error
from tests.answers import COST, NUMPY, build_cost_that_runs

ROOT = Path(__file__).parents[2]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def collect_base_dependencies(name, names):
    for requirement in map(Requirement, metadata.requires(name) or []):
        is_required = not requirement.marker or requirement.marker.evaluate({"extra": ""})
        if is_required and requirement.name.lower() not in names:
            names.add(requirement.name.lower())
            collect_base_dependencies(requirement.name, names)
    return names


def create_repository(directory: Path) -> str:
    """Commit the working tree to a new repository in `directory`, and return its URL for pip."""
    repository = directory / "repository.git"
    git = ["git", "--git-dir", repository, "--work-tree", ROOT]
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    subprocess.run(["git", "init", "--quiet", "--bare", repository], check=True)
    subprocess.run([*git, "add", "--all"], cwd=ROOT, check=True)
    subprocess.run([*git, *identity, "commit", "-qm", "Test", "--no-gpg-sign"], check=True)
    return f"git+{repository.as_uri()}"


@pytest.fixture(scope="module", params=["checkout", "git"])
def installed(request, tmp_path_factory):
    """Run a command of a new environment. Its base dependencies are copied from this one."""
    directory = tmp_path_factory.mktemp("installed")
    venv.create(directory / "env", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", vars={"base": directory / "env"}))
    for name in collect_base_dependencies("linreg-course", set()):
        for top_level_name in {file.parts[0] for file in metadata.files(name)} - {
            "..",
            "__pycache__",
        }:
            source = metadata.distribution(name).locate_file(top_level_name)
            subprocess.run(["cp", "-R", source, packages], check=True)
    # The new environment has no build backend, so this one makes the wheel.
    project = create_repository(directory) if request.param == "git" else ROOT
    build = ["wheel", "--no-deps", "--no-build-isolation", "-w", directory, project]
    subprocess.run([*PIP, *build], check=True)
    target = ["--python", directory / "env/bin/python"]
    subprocess.run([*PIP, *target, "install", "--no-deps", *directory.glob("*.whl")], check=True)

    def run_program(program, *arguments):
        command = [directory / "env/bin" / program, *arguments]
        return subprocess.run(command, cwd=directory, capture_output=True, text=True, check=False)

    run_program.directory, run_program.packages = directory, packages
    return run_program


def test_version_option_prints_the_projects_version(installed):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert installed("linreg", "--version").stdout == project["version"] + "\n"


@pytest.mark.parametrize(("code", "passed"), [("en", "cost: passed"), ("zh", "cost：通过")])
def test_start_check_and_pytest(installed, code, passed):
    assert installed("linreg", "start", code, "--lang", code).returncode == 0
    assert (installed.directory / code / "data/deliveries.csv").is_file()
    blank = installed("linreg", "check", f"{code}/11_pytorch_by_hand.ipynb", "--json")
    assert {e["status"] for e in json.loads(blank.stdout)["exercises"]} == {"not_attempted"}
    (installed.directory / "solutions.py").write_text(NUMPY + COST)
    assert passed in installed("linreg", "check", "solutions.py", "--lang", code).stdout
    pytest_route = ["-m", "pytest", "--pyargs", "autograder", "--submission", "solutions.py"]
    assert "1 passed" in installed("python", *pytest_route, "-k", "[cost]").stdout


@pytest.mark.skipif(bool(find_confinement_error()), reason="no confinement here")
def test_grading_hides_the_installed_answers_and_a_missing_extra_costs_no_marks(installed):
    (installed.directory / "class").mkdir()
    for student, source in {
        "honest": NUMPY + COST,
        "peeks": build_cost_that_runs(f"open({str(installed.packages / 'solutions/costs.py')!r})"),
        "torch": build_cost_that_runs("import torch"),
    }.items():
        (installed.directory / f"class/{student}.py").write_text(source)
    installed("linreg", "grade", "class", "--out", "marks", "--only", "cost")
    students = json.loads((installed.directory / "marks/results.json").read_text())["students"]
    assert [student["score"] for student in students] == [2, 0, None]
    assert "PermissionError" in students[1]["exercises"][0]["message"]
    assert 'pip install ".[torch]"' in students[2]["reason"]

    refused = installed("linreg", "grade", "class", "--out", "more", "--only", "fit_linear")
    assert refused.returncode == 2
    assert 'pip install ".[sklearn]"' in refused.stderr
