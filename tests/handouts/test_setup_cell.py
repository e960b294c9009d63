"""The first cell of a workbook, in kernels with and without the package."""

import ast
import json
import os
import subprocess
import sys
import sysconfig
import tomllib
import zipfile
from pathlib import Path

import pytest

from autograder.core.paths import ROOT_DIRECTORY
from autograder.exercises.catalogue import select_exercises
from autograder.handouts import standalone
from autograder.handouts.setup_cell import build_setup_cell
from autograder.handouts.workbooks import write_workbooks
from autograder.parsing.cells import read_cells
from autograder.parsing.program import Program
from book.edition.wheel import build_wheel
from book.tools.browser import serve_directory

COST = select_exercises("cost")
# A kernel with the libraries, but not the `.pth` file through which the package is installed.
KERNEL_SCRIPT = f"""
import json, sys
sys.path.append({sysconfig.get_path("purelib")!r})
from IPython.core.interactiveshell import InteractiveShell
shell = InteractiveShell.instance(colors="nocolor", xmode="Minimal")
for cell in json.load(sys.stdin):
    shell.run_cell(cell, store_history=True)
"""


def run_cells(directory, *cells, **variables):
    paths = dict.fromkeys(["XDG_CACHE_HOME", "IPYTHONDIR", "TMPDIR"], str(directory))
    return subprocess.check_output(
        [sys.executable, "-I", "-S", "-c", KERNEL_SCRIPT],
        input=json.dumps(cells),
        cwd=directory,
        env=os.environ | paths | variables,
        encoding="utf-8",
    )


def test_with_the_package_it_writes_only_the_missing_data(tmp_path, monkeypatch):
    write_workbooks(tmp_path, COST)
    cell = json.loads((tmp_path / "03_cost.ipynb").read_bytes())["cells"][1]
    (tmp_path / "data/deliveries.csv").write_text("mine")
    expected = (tmp_path / "data/co2.csv").read_bytes()
    (tmp_path / "data/co2.csv").unlink()
    monkeypatch.chdir(tmp_path)
    exec("".join(cell["source"]), {})
    assert Path("data/deliveries.csv").read_text() == "mine"
    assert Path("data/co2.csv").read_bytes() == expected


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_grading_ignores_it_and_keeps_code_in_the_same_cell(newline):
    source = f"{build_setup_cell(COST)}\nrate = 1\n"
    program = Program(read_cells("hw.py", source.replace("\n", newline).encode()))
    statements = [(node.source, node.line) for node in program.graph.nodes]
    assert statements == [("rate = 1", source.count("\n"))]


def test_it_parses_on_an_older_python_and_installs_the_projects():
    for source in (build_setup_cell(COST), Path(standalone.__file__).read_text("utf-8")):
        ast.parse(source, feature_version=(3, 10))
    project = tomllib.loads((ROOT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    assert project["requires-python"] == f">={standalone.PYTHON_VERSION}"


def test_a_missing_or_damaged_wheel_is_named(tmp_path):
    url = (tmp_path / "absent.whl").as_uri()
    damage_wheel = "open('linreg_course (1).whl', 'w').close()"
    cells = [build_setup_cell(COST), build_setup_cell(COST, url)]
    _, *errors = run_cells(tmp_path, *cells, damage_wheel, cells[1]).split("package is missing")
    assert len(errors) == 3
    assert url in errors[1]
    assert "linreg_course (1).whl: File is not a zip file" in errors[2]


def test_a_failed_installation_names_the_python_and_the_installers_error(tmp_path):
    with zipfile.ZipFile(tmp_path / "linreg_course.whl", "w") as wheel:
        wheel.write(standalone.__file__, "autograder/handouts/standalone.py")
        wheel.writestr("linreg_course-1.dist-info/METADATA", "")
    output = run_cells(tmp_path, build_setup_cell(COST), PIP_NO_INDEX="1", PIP_FIND_LINKS="")
    assert "It needs Python 3.15" in output
    assert "No matching distribution found for uv" in output


@pytest.mark.slow
def test_without_the_package_it_installs_the_wheel_and_checks(tmp_path):
    """This downloads uv and the libraries from the package index."""
    (tmp_path / "site").mkdir()
    wheel = build_wheel(tmp_path / "site", frozenset({"cost"}))
    answer = "def cost(X, y, theta):\n    return ((X @ theta - y) ** 2).mean()"
    cells = ["from autograder import check", answer, "check(cost)", f"{answer} / 2", "check(cost)"]
    with serve_directory(wheel.parent) as url:
        output = run_cells(tmp_path, build_setup_cell(COST, url + wheel.name), *cells)
    assert output.index("1/2") < output.index("cost: passed")
    assert (tmp_path / "data/deliveries.csv").is_file()
