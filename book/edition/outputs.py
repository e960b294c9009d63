"""Delete what a build of another edition wrote, and nothing that a person added to the site."""

import json
import shutil
import uuid
from contextlib import suppress
from pathlib import Path

from book.edition.settings import load_edition
from book.extensions import pages

_STAMP_NAME = "edition.json"
_PDF_PATTERN = "linear-regression-*.pdf"
GENERATED_DIRECTORIES = ("_images", "_static", "notebooks", "package", "workbooks")


def _describe_edition() -> list[object]:
    edition = load_edition()
    withheld_ids = sorted(edition.withheld_ids)
    return [edition.title, edition.titles, pages.list_pages(), withheld_ids, edition.repository]


def read_build_id(site_directory: Path) -> str | None:
    """Return the id of the build in `site_directory`, or None unless it is of this edition."""
    with suppress(OSError, ValueError, LookupError):
        stamp = json.loads((site_directory.parent / _STAMP_NAME).read_bytes())
        if stamp["edition"] == _describe_edition():
            return str(stamp["build_id"])
    return None


def prepare_site_directory(site_directory: Path) -> str:
    """Clear `site_directory` if it holds another edition. Return an id that changes if it did."""
    if build_id := read_build_id(site_directory):
        return build_id
    stamp_path = site_directory.parent / _STAMP_NAME
    stamp_path.unlink(missing_ok=True)  # So that an interrupted deletion is repeated.
    for path in [*site_directory.glob(_PDF_PATTERN), *site_directory.parent.glob(_PDF_PATTERN)]:
        path.unlink()
    for language in pages.LOCALES:
        directory = site_directory / pages.get_language_prefix(language)
        for page in (*pages.list_pages(), *pages.list_omitted_pages(), "search"):
            (directory / f"{page}.html").unlink(missing_ok=True)
        for name in GENERATED_DIRECTORIES:
            with suppress(FileNotFoundError):
                shutil.rmtree(directory / name)
    build_id = uuid.uuid4().hex
    stamp_path.parent.mkdir(parents=True, exist_ok=True)
    stamp_path.write_text(json.dumps({"edition": _describe_edition(), "build_id": build_id}))
    return build_id
