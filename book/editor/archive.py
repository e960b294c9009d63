"""Zip the built site, for `linreg serve` on a computer that has only the wheel."""

import zipfile
from pathlib import Path

from autograder.serving.site_files import ARCHIVE_PATH
from book.edition.outputs import GENERATED_DIRECTORIES
from book.extensions import pages

_COMPRESSED_SUFFIXES = (".png", ".whl", ".woff2", ".zip")


def write_site_archive(site_directory: Path) -> None:
    """Write `ARCHIVE_PATH` in `site_directory`, from the files that the build has written.

    It leaves out itself, and Pyodide, which a kernel replaces.
    """
    archive_path, paths = site_directory / ARCHIVE_PATH, list[Path]()
    for language in pages.LOCALES:
        directory = site_directory / pages.get_language_prefix(language)
        paths += (directory / f"{page}.html" for page in (*pages.list_pages(), "search"))
        paths += (path for name in GENERATED_DIRECTORIES for path in (directory / name).rglob("*"))
    archive_path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(archive_path, "w", compresslevel=1, strict_timestamps=False) as archive:
        for path in sorted(paths):
            if path.is_file() and path != archive_path and not path.match("pyodide-*/*"):
                is_compressed = path.suffix in _COMPRESSED_SUFFIXES
                method = zipfile.ZIP_STORED if is_compressed else zipfile.ZIP_DEFLATED
                archive.write(path, path.relative_to(site_directory), method)
