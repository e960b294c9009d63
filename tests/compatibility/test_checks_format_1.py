"""Checks files of format 1 still load, with the imports copied from the instructor's file."""

import json
import re
import runpy
import shutil
from pathlib import Path

import pytest

from autograder import check
from autograder.cli.main import main

STUB_BODY = "raise NotImplementedError"
CORRECT_BODY = "return np.ptp(np.loadtxt(path))"
# Each body of `spread`, with the status, score and mistake ids that the writing commit gives it.
ANSWERS = {
    "correct": (CORRECT_BODY, ("passed", 2, [])),
    "raises": (
        "lines = Path(path).read_text().split(); return max(lines) - min(lines)",
        ("error", 1, ["text-subtracted"]),
    ),
    "returns an object": ("return np.loadtxt(path).max", ("failed", 0, ["method-not-called"])),
}


@pytest.fixture
def copy_handout(tmp_path, monkeypatch):
    """A function that copies a stored directory, and enters its `handout/`."""

    def copy_directory(name):
        shutil.copytree(Path(__file__).with_name(name), tmp_path, dirs_exist_ok=True)
        monkeypatch.chdir(tmp_path / "handout")

    return copy_directory


def fill_stub(workbook, body):
    text = Path(workbook).read_text("utf-8")
    Path(workbook).write_text(text.replace(STUB_BODY, f"from pathlib import Path; {body}"), "utf-8")


def check_workbook(workbook, capsys):
    capsys.readouterr()
    main(["check", workbook, "--json"])
    (verdict,) = json.loads(capsys.readouterr().out)["exercises"]
    return verdict["status"], verdict["score"], verdict["mistakes"]


@pytest.mark.parametrize(("body", "expected"), ANSWERS.values(), ids=ANSWERS)
@pytest.mark.parametrize(("name", "stem"), [("7c413f7", "spread"), ("c658d56_imports", "extra")])
def test_every_entry_point_gives_the_same_verdict(
    copy_handout, capsys, python, name, stem, body, expected
):
    copy_handout(name)
    workbook, checks_path = f"{stem}.py", Path(f"{stem}_checks.py")
    stored_checks = checks_path.read_bytes()
    fill_stub(workbook, body)

    assert check_workbook(workbook, capsys) == expected
    verdict = check(runpy.run_path(workbook)["spread"])
    assert (verdict.status, verdict.score, verdict.mistakes) == expected
    process = python(
        "-m", "pytest", "--pyargs", "autograder", "--submission", f"handout/{workbook}"
    )
    assert ("1 passed" if verdict.status == "passed" else "1 failed") in process.stdout
    for advice in re.findall(r"The (?:lines|method) .*?\.", verdict.message):
        assert advice in " ".join(process.stdout.split())
    assert checks_path.read_bytes() == stored_checks


def test_the_notebook_workbook_uses_the_same_checks(copy_handout, capsys):
    copy_handout("7c413f7")
    fill_stub("spread.ipynb", CORRECT_BODY)
    assert check_workbook("spread.ipynb", capsys) == ("passed", 2, [])


def test_start_replaces_the_checks_and_keeps_an_edited_workbook(copy_handout, capsys):
    copy_handout("7c413f7")
    fill_stub("spread.py", CORRECT_BODY)
    edited_workbook = Path("spread.py").read_bytes()
    declaration = Path("../private/spread.py")
    source = declaration.read_text("utf-8").replace("autograder.running", "autograder")
    source = source.replace("autograder.declaration import Answer, Facts,", "autograder import")
    declaration.write_text(source.replace("Facts", "dict").replace("Write", "Define"), "utf-8")

    for options in ([], ["--py"]):
        assert main(["start", ".", "--assignment", "../private/assignment.toml", *options]) == 0

    names = sorted(path.name for path in Path().glob("*.*"))
    assert names == ["spread.ipynb", "spread.new.py", "spread.py", "spread_checks.py"]
    assert "\nFORMAT = 2\n" in Path("spread_checks.py").read_text("utf-8")
    assert "Define `spread(path)`" in Path("spread.ipynb").read_text("utf-8")
    assert Path("spread.py").read_bytes() == edited_workbook
    assert check_workbook("spread.py", capsys) == ("passed", 2, [])
