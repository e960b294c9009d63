import io
import zipfile

import pytest

from autograder.lms.registry import LAYOUTS
from autograder.submissions.download import open_download
from autograder.submissions.unpacking import UnpackedSubmission


@pytest.fixture(scope="session")
def build_zip():
    """A function from (name or ZipInfo, contents) pairs, or a dict of them, to a zip's bytes."""

    def build_archive(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files.items() if isinstance(files, dict) else files:
                archive.writestr(name, data)
        return buffer.getvalue()

    return build_archive


@pytest.fixture
def read_download(tmp_path, build_zip):
    """A function from a download's files to its layout, and each (student, contents) by id."""

    def read_files(files, **options):
        source = tmp_path / "download.zip"
        source.write_bytes(files if isinstance(files, bytes) else build_zip(files))
        with open_download(source, LAYOUTS.values(), **options) as download:
            return download, {
                s.student.id: (s.student, UnpackedSubmission(s)) for s in download.submissions
            }

    return read_files
