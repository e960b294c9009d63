import os
import stat
import struct
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from autograder.core.errors import InputError
from autograder.lms.registry import LAYOUTS
from autograder.submissions import listing, unpacking
from autograder.submissions.download import open_download
from autograder.submissions.unpacking import UnpackedSubmission

reusing_fixtures = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def build_member(name, **attributes):
    info = zipfile.ZipInfo(name)
    for attribute, value in attributes.items():
        setattr(info, attribute, value)
    return info


def patch_central_directory(archive, offset, value):
    """Overwrite a field of the first file's entry in the central directory."""
    start = archive.index(b"PK\x01\x02") + offset
    return archive[:start] + value + archive[start + len(value) :]


def join_refusals(contents):
    return " ".join(
        disposition.note for disposition in contents.dispositions if disposition.use == "refused"
    )


@pytest.fixture
def get_refusal(read_download):
    """Submit one zip, check that the next student is unaffected, and return why it was refused."""

    def submit_zip(archive):
        _, students = read_download({"ann.zip": archive, "bob.py": "b"})
        assert [file.data for file in students["bob"][1].files] == [b"b"]
        assert not students["ann"][1].files
        return join_refusals(students["ann"][1])

    return submit_zip


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("../a.py", "leads out"),
        ("x\\..\\..\\a.py", "leads out"),
        ("/a.py", "leads out"),
        ("C:\\a.py", "leads out"),
        (build_member("a.py", external_attr=(stat.S_IFLNK | 0o777) << 16), "link"),
        (build_member("a.py", compress_type=zipfile.ZIP_BZIP2), "unusual"),
        ("a.rar", "Only zip"),
    ],
)
def test_unsafe_members_are_refused(get_refusal, build_zip, name, reason):
    assert reason in get_refusal(build_zip([(name, "a")]))


def test_unsafe_path_in_the_download_affects_one_student(read_download):
    _, students = read_download({"ann/../../a.py": "a", "bob/a.py": "b", "cy/a.py": "c"})
    assert [name for name, (_s, contents) in students.items() if join_refusals(contents)] == ["ann"]


def test_encrypted_corrupt_and_oversized_zips_are_refused(get_refusal, build_zip):
    archive = build_zip({"a.py": "a" * 1000})
    assert "password" in get_refusal(patch_central_directory(archive, 8, b"\x01"))
    assert "damaged" in get_refusal(archive[:-30])
    assert "empty" in get_refusal(build_zip({}))
    assert "4,000 MB" in get_refusal(
        patch_central_directory(archive, 24, struct.pack("<I", 4_000_000_000))
    )
    assert "damaged" in get_refusal(patch_central_directory(archive, 24, struct.pack("<I", 10)))


def test_many_large_files_are_refused_unread(get_refusal, build_zip, monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_STUDENT_BYTES", 10_000)
    assert "limit" in get_refusal(build_zip({f"{n}.py": "a" * 4000 for n in range(3)}))


def test_file_count_is_limited(get_refusal, build_zip, monkeypatch):
    archive = build_zip({f"{n}.txt": "" for n in range(unpacking.MAX_STUDENT_FILES + 1)})
    assert "1,000 files" in get_refusal(archive)
    monkeypatch.setattr(listing, "MAX_INNER_ENTRIES", 500)
    assert "more than 500 files" in get_refusal(archive)


def test_zip_depth_is_limited(get_refusal, build_zip):
    archive = build_zip({"a.py": "a"})
    for _level in range(unpacking.MAX_ZIP_DEPTH):
        archive = build_zip({"inner.zip": archive})
    assert "nested" in get_refusal(archive)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs links and pipes")
def test_links_and_pipes_in_a_directory_are_not_opened(tmp_path):
    source, private = tmp_path / "class", tmp_path / "private"
    source.mkdir()
    private.mkdir()
    (private / "a.py").write_text("secret")
    (source / "ann.py").symlink_to(private / "a.py")
    (source / "bob").symlink_to(private)
    os.mkfifo(source / "cy.py")
    with open_download(source, LAYOUTS.values()) as download:
        submissions = [UnpackedSubmission(submission) for submission in download.submissions]
    assert [(contents.files, "link" in join_refusals(contents)) for contents in submissions] == [
        ([], True)
    ] * 3


PARTS = st.sampled_from(
    [
        *("..", ".", "", "ann", "样例", "a.py", "b.ipynb", "c.zip", "C:", "\n", "=1"),
        *("ann_1_2_a.py", "Ann_3_assignsubmission_file", "H_u_attempt_2030-01-01-00-00-00_a.py"),
    ]
)


@reusing_fixtures
@given(st.lists(st.lists(PARTS, max_size=3), min_size=1, max_size=8), st.sampled_from("/\\"))
def test_every_file_is_accounted_for_and_stays_inside(read_download, directories, slash):
    names = [slash.join([*parts, f"f{number}.py"]) for number, parts in enumerate(directories)]
    download, students = read_download(dict.fromkeys(names, "x"))
    submissions = [contents for _student, contents in students.values()]
    assert sum(len(contents.files) + len(contents.dispositions) for contents in submissions) == len(
        names
    )
    assert not download.unowned_paths
    for file in (file for contents in submissions for file in contents.files):
        assert not file.location.is_absolute()
        assert ".." not in file.location.parts


@settings(reusing_fixtures, max_examples=300)
@given(st.lists(st.tuples(st.integers(0, 260), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_corrupt_zip_gives_its_true_contents_or_a_reason(read_download, build_zip, changes):
    archive = bytearray(
        build_zip({build_member("a.py"): "x = 1\n", build_member("样例.py"): "x = 1\n"})
    )
    for offset, value in changes:
        archive[offset % len(archive)] = value
    contents = read_download({"ann.zip": bytes(archive)})[1]["ann"][1]
    assert contents.files or contents.dispositions
    assert all(file.data == b"x = 1\n" for file in contents.files)
    try:
        read_download(bytes(archive))
    except InputError as error:
        assert "download.zip" in str(error)  # noqa: PT017 (It may also succeed.)
