"""Finding and unpacking the site that `linreg serve` shows."""

import os
import zipfile

import pytest

from autograder.cli.main import main
from autograder.core.errors import InputError
from autograder.serving import site_files


def write_archive(path, *names):
    with zipfile.ZipFile(path, "w") as archive:
        for name in names:
            archive.writestr(name, "")
    return path


def test_without_a_clone_the_newest_download_is_found(tmp_path, monkeypatch):
    monkeypatch.setattr(site_files, "ROOT_DIRECTORY", tmp_path)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="Download `linreg-site"):
        site_files.find_site()
    os.utime(write_archive(tmp_path / "linreg-site.zip"), (0, 0))
    newest = write_archive(tmp_path / "linreg-site (1).zip")
    assert site_files.find_site() == newest


@pytest.mark.parametrize("prefix", ["", "linreg-site/"])
def test_an_archive_is_unpacked_and_offers_itself(tmp_path, prefix):
    archive = write_archive(tmp_path / "a.zip", f"{prefix}_static/python/kernel.js")
    root = site_files.open_site(archive, tmp_path / "scratch")
    assert root == tmp_path / "scratch" / prefix
    assert (root / site_files.ARCHIVE_PATH).read_bytes() == archive.read_bytes()


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["missing"], "There is no site at missing"),
        (["other.zip"], "is not the course's site"),
        (["truncated.zip"], "is damaged or is not a zip"),
        (["--port", "70000"], "must be from 0 to 65535"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, capsys, arguments, expected):
    monkeypatch.chdir(tmp_path)
    archive = write_archive(tmp_path / "other.zip", "index.html")
    (tmp_path / "truncated.zip").write_bytes(archive.read_bytes()[:-9])
    assert main(["serve", "--lang", "en", *arguments]) == 2
    assert expected in capsys.readouterr().err
