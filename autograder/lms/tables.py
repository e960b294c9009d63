"""Read a table as a spreadsheet saves it: CSV, tab-separated or xlsx."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from autograder.core.decoding import decode_text
from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.submissions.listing import MAX_FILE_BYTES, MB

Rows = list[list[str]]

MAX_TITLE_ROWS = 20
"""How many non-empty rows may lie above a header."""
_ASCII_TEXT = re.compile(rb"[\t\n\r -~]+")


@contextmanager
def prefix_errors(path: Path) -> Iterator[None]:
    """Put `path` before the message of an `InputError` that is raised in the context."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error


def _read_bytes(path: Path) -> bytes:
    try:
        if (size := path.stat().st_size) > MAX_FILE_BYTES:
            message = _("It takes {size:,.0f} MB, and the limit for a file is {limit} MB.")
            raise InputError(message.format(size=size / MB, limit=MAX_FILE_BYTES // MB))
        return path.read_bytes()
    except OSError as error:
        raise InputError(_("It cannot be read: {error}").format(error=error.strerror)) from error


def read_tables(path: Path) -> Iterator[tuple[Rows, str]]:
    """Yield each way of parsing the file at `path` as a table, with its delimiter."""
    data = _read_bytes(path)
    if data.startswith(b"PK"):
        yield from ((table, ",") for table in _read_worksheets(data))
        return
    # Detecting an encoding takes an import that is slower than reading a large table.
    text = data.decode() if _ASCII_TEXT.fullmatch(data) else decode_text(data)
    if data.startswith(b"\xd0\xcf\x11\xe0") or text is None:
        raise InputError(_("This file is not text. Save it as CSV UTF-8 or xlsx."))
    yield from ((_parse_csv(text, delimiter), delimiter) for delimiter in ",;\t")


def _parse_csv(text: str, delimiter: str) -> Rows:
    # One cell may hold a student's whole online text.
    previous_limit = csv.field_size_limit(MAX_FILE_BYTES)
    try:
        file = io.StringIO(text, newline="")
        return list(csv.reader(file, delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise InputError(_("It cannot be read: {error}").format(error=error)) from error
    finally:
        csv.field_size_limit(previous_limit)


def _read_worksheets(data: bytes) -> list[Rows]:
    try:
        import openpyxl
    except ImportError as error:
        message = _("Reading xlsx takes `pip install openpyxl`. Or save it as CSV UTF-8.")
        raise InputError(message) from error
    try:
        workbook = openpyxl.load_workbook(io.BytesIO(data), data_only=True)
    except Exception as error:  # openpyxl lets the errors of zip and XML parsers through.
        raise InputError(_("It cannot be read: {error}").format(error=error)) from error
    return [
        [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
        for sheet in workbook.worksheets
    ]
