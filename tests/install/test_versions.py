"""The files that name a version of Python, Node.js or a library agree with each other."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
PYTHON_VERSION = (ROOT / ".python-version").read_text("utf-8").strip()
NODE_VERSION = json.loads((ROOT / "package.json").read_bytes())["engines"]["node"].lstrip(">=")
INSTRUCTIONS = ["README.md", "README.zh.md", "Makefile", "docs/commands.md", "docs/site.md"]


def read_pins(file_name: str) -> dict[str, str]:
    """Return the version of each package that `file_name` pins."""
    text = (ROOT / file_name).read_text("utf-8")
    pins = re.findall(r"^([\w.-]+)==([^;\s]+)", text, re.MULTILINE)
    return {canonicalize_name(name): version for name, version in pins}


def expand_requirements(lines: list[str]) -> list[Requirement]:
    """Parse `lines`, replacing each reference to the project's own extras with their contents."""
    requirements = []
    for requirement in map(Requirement, lines):
        if requirement.name == PROJECT["name"]:
            for extra in requirement.extras:
                requirements += expand_requirements(PROJECT["optional-dependencies"][extra])
        else:
            requirements.append(requirement)
    return requirements


@pytest.mark.parametrize(
    ("extra", "file_name"), [("site", "requirements.txt"), ("dev", "requirements-dev.txt")]
)
def test_the_pins_satisfy_the_extra(extra: str, file_name: str) -> None:
    pins = read_pins("requirements.txt") | read_pins(file_name)
    lines = PROJECT["dependencies"] + PROJECT["optional-dependencies"][extra]
    for requirement in expand_requirements(lines):
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement


def test_make_installs_neither_torch_nor_playwright() -> None:
    assert not {"torch", "playwright"} & read_pins("requirements.txt").keys()


def test_the_benchmarks_give_the_peers_the_same_libraries() -> None:
    pins = read_pins("requirements.txt") | read_pins("requirements-dev.txt")
    peer_pins = read_pins("benchmarks/peers.txt")
    for name in peer_pins.keys() - {"nbgrader", "otter-grader"}:
        assert peer_pins[name] == pins[name], name


def test_the_package_requires_the_projects_python() -> None:
    assert PROJECT["requires-python"] == f">={PYTHON_VERSION}"


@pytest.mark.parametrize(
    "file_name",
    [
        *INSTRUCTIONS,
        "book/setup.md",
        "book/zh/setup.md",
        "autograder/lms/gradescope_scripts/setup.sh",
    ],
)
def test_a_file_names_the_projects_python(file_name: str) -> None:
    text = (ROOT / file_name).read_text("utf-8")
    assert set(re.findall(r"(?i)python (3\.\d+)", text)) == {PYTHON_VERSION}


@pytest.mark.parametrize(
    "file_name",
    [*INSTRUCTIONS, ".ci/run", ".github/workflows/pages.yml", ".github/workflows/test.yml"],
)
def test_a_file_names_the_projects_node(file_name: str) -> None:
    text = (ROOT / file_name).read_text("utf-8")
    assert set(re.findall(r"(?:Node\.js |nodejs=|node-version: )(\d+)", text)) == {NODE_VERSION}
