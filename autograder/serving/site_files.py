"""Find a built site, and unpack it and the copy of the course that its kernels import."""

import json
import shutil
import zipfile
import zlib
from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.core.paths import ROOT_DIRECTORY

ARCHIVE_PATH = "package/linreg-site.zip"
"""Where a site offers itself for download."""
_RUNTIME_PATH = "_static/python"
_CLIENT_PATH = f"{_RUNTIME_PATH}/kernel.js"


def find_site() -> Path:
    """Return the clone's built site, or else the newest download in the working directory."""
    if (built_site := ROOT_DIRECTORY / "_build" / "html").is_dir():
        return built_site
    # A browser numbers a second download, and Safari unpacks it.
    if downloads := list(Path.cwd().glob(f"{Path(ARCHIVE_PATH).stem}*")):
        return max(downloads, key=lambda path: path.stat().st_mtime)
    message = _(
        "There is no site here. Download `{name}` from the course's page “Setting up” into this "
        "directory, or give its path. In the repository, run `make serve`."
    )
    raise InputError(message.format(name=Path(ARCHIVE_PATH).name))


def open_site(source: Path, scratch_directory: Path) -> Path:
    """Return the root of the site in `source`. A zip is unpacked into `scratch_directory`."""
    if not source.exists():
        raise InputError(_("There is no site at {path}.").format(path=source))
    directory = source.resolve() if source.is_dir() else _extract_archive(source, scratch_directory)
    for root in (directory, *sorted(directory.glob("*/"))):
        if (root / _CLIENT_PATH).is_file():
            if source.is_file():  # The archive cannot hold itself, and a page links to it.
                (root / ARCHIVE_PATH).parent.mkdir(exist_ok=True)
                shutil.copyfile(source, root / ARCHIVE_PATH)
            return root
    message = _("{path} is not the course's site, or is too old. Download or build it again.")
    raise InputError(message.format(path=source))


def extract_course(site_directory: Path, output_directory: Path) -> Path:
    """Unpack the packages of the page's Python into `output_directory`, and return it.

    Kernels import these, so they match the site's version and withhold what its edition does.
    """
    runtime_directory = site_directory / _RUNTIME_PATH
    manifest = json.loads((runtime_directory / "manifest.json").read_bytes())
    _extract_archive(runtime_directory / manifest["archives"][-1], output_directory)
    (output_directory / "book" / "__init__.py").touch()  # Or a clone's `book` would be imported.
    return output_directory


def _extract_archive(path: Path, output_directory: Path) -> Path:
    try:
        with zipfile.ZipFile(path) as archive:
            archive.extractall(output_directory)
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError:
        message = _("{path} is damaged or is not a zip. Download it again.")
        raise InputError(message.format(path=path)) from None
    return output_directory
