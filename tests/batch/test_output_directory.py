from pathlib import Path

import pytest

from autograder.batch.output_directory import open_output_directory
from autograder.core.errors import InputError


def write_files(path, files):
    with open_output_directory(path) as output:
        names = [output.write_file(name, data) for name, data in files.items()]
        output.remove_superseded_files()
    return names


def read_files(path):
    return {file.name: file.read_bytes() for file in path.iterdir() if file.is_file()}


def test_edits_survive_any_number_of_runs(tmp_path):
    write_files(tmp_path, {"grades.csv": b"1"})
    assert write_files(tmp_path, {"grades.csv": b"2"}) == ["grades.csv"]
    (tmp_path / "grades.csv").write_bytes(b"mine")
    assert write_files(tmp_path, {"grades.csv": b"3"}) == ["grades.new.csv"]
    (tmp_path / "grades.new.csv").write_bytes(b"mine too")
    write_files(tmp_path, {"grades.csv": b"4"})
    write_files(tmp_path, {"grades.csv": b"5"})
    assert read_files(tmp_path) == {
        "grades.csv": b"mine",
        "grades.new.csv": b"mine too",
        "grades.new2.csv": b"5",
    }


def test_an_edit_that_restores_an_older_version_is_still_an_edit(tmp_path):
    write_files(tmp_path, {"grades.csv": b"1"})
    write_files(tmp_path, {"grades.csv": b"2"})
    (tmp_path / "grades.csv").write_bytes(b"1")
    assert write_files(tmp_path, {"grades.csv": b"2"}) == ["grades.new.csv"]


def test_only_superseded_new_files_are_removed(tmp_path):
    (tmp_path / "grades.csv").write_bytes(b"mine")
    assert write_files(tmp_path, {"grades.csv": b"1", "upload.csv": b"1"})[0] == "grades.new.csv"
    (tmp_path / "grades.csv").unlink()
    write_files(tmp_path, {"grades.csv": b"2"})
    assert read_files(tmp_path) == {"grades.csv": b"2", "upload.csv": b"1"}


def test_full_disk_leaves_the_old_file_intact_and_replaceable(tmp_path, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[:2])
        raise OSError("No space left on device")

    write_files(tmp_path, {"grades.csv": b"old marks"})
    with monkeypatch.context() as patch:
        patch.setattr(Path, "write_bytes", write_half)
        with pytest.raises(OSError, match="No space"):
            write_files(tmp_path, {"grades.csv": b"new marks"})
    assert read_files(tmp_path) == {"grades.csv": b"old marks"}
    assert write_files(tmp_path, {"grades.csv": b"new marks"}) == ["grades.csv"]


def test_concurrent_run_is_rejected(tmp_path):
    write_files(tmp_path, {"grades.csv": b"1"})
    with open_output_directory(tmp_path), pytest.raises(InputError, match="Another"):
        write_files(tmp_path, {})


def test_a_run_that_starts_meanwhile_in_a_new_directory_is_detected(tmp_path):
    with open_output_directory(tmp_path) as first:
        write_files(tmp_path, {"grades.csv": b"second"})
        with pytest.raises(InputError, match="Another"):
            first.write_file("grades.csv", b"first")
    assert read_files(tmp_path) == {"grades.csv": b"second"}
