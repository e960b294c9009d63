"""Detect the encoding and the delimiter of a file, and convert an Excel sheet to text."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from zipfile import BadZipFile

import pandas as pd

from ..decoding import detect_encoding
from .cells import is_number_or_date

type Rows = dict[int, list[str]]  # The cells of each row, by its 1-based number.


def require_encoding(data: bytes) -> str:
    """Return the detected encoding of `data`, with a warning unless it is a Unicode encoding."""
    encoding = (detect_encoding(data) or "").lower()
    if not encoding or (b"\0" in data and not encoding.startswith(("utf-16", "utf-32"))):
        raise ValueError(
            "This is not plain text: it has NUL bytes or an unknown encoding. Save it as "
            '"CSV UTF-8" or .xlsx, or name its encoding, such as encoding="big5".'
        )
    if not encoding.startswith("utf"):
        message = f"Reading the file as {encoding}. If its words look wrong, pass encoding=."
        warnings.warn(message, stacklevel=3)
    return encoding


def convert_workbook(data: bytes, sheet: str | None, decimal: str | None) -> bytes:
    """Return `sheet`, or the only sheet with numbers, of the workbook `data` as UTF-8 TSV."""
    try:
        workbook = pd.ExcelFile(io.BytesIO(data), engine="openpyxl")
    except BadZipFile, KeyError, OSError:
        raise ValueError("This is not a whole .xlsx workbook. Save it as one, or as CSV.") from None
    with workbook:
        if sheet is not None and sheet not in workbook.sheet_names:
            raise ValueError(f"There is no sheet {sheet!r}, only {workbook.sheet_names}.")
        visible = [s.title for s in workbook.book.worksheets if s.sheet_state == "visible"]
        names = visible if sheet is None else [sheet]
        grids = pd.read_excel(workbook, names, header=None, dtype=object, na_filter=False)
    sheets = {name: grid.to_numpy() for name, grid in grids.items()}
    candidates = [n for n in names if any(is_number_or_date(str(c)) for c in sheets[n].flat)]
    if len(candidates) > 1:
        raise ValueError(f"Several sheets hold numbers: {candidates}. Choose one with sheet=.")
    writer = csv.writer(output := io.StringIO(), delimiter="\t")
    for row_number, row in enumerate(sheets[(candidates or names)[0]], start=1):
        writer.writerow(_format_cell(cell, row_number, decimal) for cell in row)
    return output.getvalue().encode()


def _format_cell(cell: object, row_number: int, decimal: str | None) -> str:
    if isinstance(cell, float):
        return repr(cell).replace(".", decimal or ".")
    if decimal is None and re.fullmatch(r"-?\d{1,3},\d{3}", str(cell).strip()):
        raise ValueError(
            f"Row {row_number}: {cell!r} is stored as text, and its comma could be a decimal mark. "
            'Pass decimal="," if it is, and decimal="." if it separates thousands.'
        )
    return str(cell)


def read_rows(
    data: bytes, encoding: str, delimiter: str, all_rows: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Yield the number and cells of the first non-empty rows of `data`, or of `all_rows`.

    A `delimiter` " " is any run of spaces.
    """
    file = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    raw_lines = [*islice(file, 30), *file.readlines(-1 if all_rows else 20_000)]
    lines = (unicodedata.normalize("NFC", line.lstrip("\ufeff")) for line in raw_lines)
    if delimiter == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    for row_number, row in enumerate(reader, start=1):
        if any(cells := list(map(str.strip, row))):
            yield row_number, cells


def detect_delimiter(data: bytes, encoding: str) -> str:
    """Return the delimiter that splits most rows of `data` into cells with numbers or dates."""
    rows = {
        sep: [cells for _, cells in islice(read_rows(data, encoding, sep), 100)] for sep in "\t;|, "
    }

    def count_rows(sep: str, quantifier: Callable[[Iterable[bool]], bool] = any) -> int:
        return sum(len(row) > 1 and quantifier(map(is_number_or_date, row)) for row in rows[sep])

    # In order of preference. Commas and spaces come last: they also occur in numbers and names.
    scores = [
        *((sep, count_rows(sep)) for sep in "\t;|"),
        (" ", count_rows(" ", all)),
        (",", count_rows(",")),
        ("\t", sum(len(row) == 1 and is_number_or_date(row[0]) for row in rows["\t"])),
        (" ", count_rows(" ")),
    ]
    if not (best_score := max(score for _, score in scores)):
        return max("\t;|,", key=lambda sep: max(map(len, rows[sep]), default=0))
    return next(sep for sep, score in scores if score > best_score / 2)
