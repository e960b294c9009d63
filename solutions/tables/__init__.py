"""Read your own file, as you saved it. Where it could mean two things, you are asked which."""

import csv
import io
import re
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .cells import MISSING_VALUES, convert_column, detect_decimal, is_text, reject_cells
from .files import convert_workbook, detect_delimiter, read_rows, require_encoding
from .layout import Layout, detect_layout

_TOTAL_LABEL = re.compile(r"total[:s]?|grand total|sum|average|mean|合计|总计", re.IGNORECASE)
_IDENTIFIER = re.compile(r"0\d{2,}|\d{16,}")  # A number would not keep the digits of such a code.


def read_table(
    path: str | Path,
    *,
    header: bool | None = None,
    skip_rows: Collection[int] = (),
    delimiter: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    text: Collection[str] = (),
    allow_missing: bool = False,
    encoding: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Return a CSV, TSV, spaced text or .xlsx file as a table of numbers, dates and text.

    A title above the header and empty rows are passed over. Columns with no name are called
    column_1, column_2 and so on. A missing value, or anything that could be read in two ways,
    raises a ValueError that gives the place and the option that settles it:

    - `header`: whether the table's first row holds names.
    - `skip_rows`: rows to leave out, numbered from 1 as in a spreadsheet.
    - `delimiter`: one character, where " " means any run of spaces.
    - `decimal`: the decimal mark, "." or ",".
    - `day_first`: whether 01/02/2024 is in February.
    - `text`: the names of columns to keep as text.
    - `allow_missing`: return missing values as NaN.
    - `encoding`: the text encoding, such as "cp1252", where the detected one is wrong.
    - `sheet`: the name of a sheet in a workbook.
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ","; it is {decimal!r}.')
    if delimiter is not None and len(delimiter) != 1:
        raise ValueError(f"delimiter must be a single character; it is {delimiter!r}.")
    file = Path(path).expanduser()
    data = file.read_bytes()
    source: Path | bytes = file if file.is_file() else data  # pandas reads a path on several cores.
    try:
        if data.startswith(b"PK\x03\x04"):
            source = data = convert_workbook(data, sheet, decimal)
            encoding, delimiter, decimal = "utf-8", "\t", decimal or "."
        encoding = encoding or require_encoding(data)
        delimiter = delimiter or detect_delimiter(data, encoding)
        # In spaced text only a row's length shows that a value is missing, so check every row.
        rows = read_rows(data, encoding, delimiter, all_rows=allow_missing and delimiter == " ")
        layout = detect_layout(dict(rows), skip_rows, header, delimiter)
        samples = layout.samples
        if unknown_names := sorted(set(text) - set(samples)):
            raise ValueError(f"text= names {unknown_names}. The columns are {list(samples)}.")
        text_columns = {*text, *(n for n in samples if any(map(_IDENTIFIER.fullmatch, samples[n])))}
        value_samples = [cells for name, cells in samples.items() if name not in text_columns]
        decimal = decimal or detect_decimal(value_samples, delimiter)
        object_columns = [name for name, cells in samples.items() if cells and is_text(cells[0])]
        table = _parse_table(
            source,
            layout,
            skip_rows,
            encoding=encoding,
            sep=r"\s+" if delimiter == " " else delimiter,
            skipinitialspace=b" " in data,  # It slows the parser.
            decimal=decimal or "\x01",  # If the mark is ambiguous, a cell that has one stays text.
            dtype=dict.fromkeys(object_columns, object) | dict.fromkeys(text_columns, str),
            na_values={name: [""] if name in text_columns else MISSING_VALUES for name in samples},
        )
        _reject_total_row(table, text)
        _convert_columns(table, text_columns, decimal, day_first)
        _validate_values(table, text, allow_missing)
    except UnicodeDecodeError:
        problem = f'Part of it is not {encoding} text. Name its encoding, such as encoding="gbk".'
        raise ValueError(f"{file.name}: {problem}") from None
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{file.name}: {str(error).strip()}") from None
    return table.reset_index(drop=True)


def _parse_table(
    source: Path | bytes, layout: Layout, skip_rows: Collection[int], **options: Any
) -> pd.DataFrame:
    """Return the data by row number, without `skip_rows`, empty rows or empty unnamed columns."""
    options |= {"header": None, "names": list(layout.samples), "keep_default_na": False}
    options |= {"skip_blank_lines": False, "compression": None}
    try:
        table = _read_csv(source, skiprows=layout.first_row - 1, **options)
        table.index += layout.first_row
    except pd.errors.ParserError:
        if not skip_rows:
            raise
        # Dropping rows afterwards is faster, but one of them may be the row that does not parse.
        skipped = [*range(1, layout.first_row), *skip_rows]
        table = _read_csv(source, skiprows={number - 1 for number in skipped}, **options)
        row_numbers = pd.RangeIndex(1, len(table) + len(skipped) + 1).difference(skipped)
        table.index = row_numbers[: len(table)]
    # An empty row is empty in every column, and a float column is the fastest to search.
    candidates = table[table[max(table, key=lambda name: table[name].dtype.kind == "f")].isna()]
    dropped_rows = candidates.index[candidates.isna().all(axis=1)].union(list(skip_rows))
    if len(dropped_rows):
        table = table.drop(index=dropped_rows, errors="ignore").infer_objects()
    return table.drop(columns=[name for name in layout.unnamed_columns if table[name].isna().all()])


def _read_csv(source: Path | bytes, **options: Any) -> pd.DataFrame:
    file = source if isinstance(source, Path) else io.BytesIO(source)
    try:
        with warnings.catch_warnings(action="error", category=pd.errors.DtypeWarning):
            table: pd.DataFrame = pd.read_csv(file, **options)
    except pd.errors.DtypeWarning:  # Reading in chunks is faster, but gave a column mixed types.
        table = _read_csv(source, low_memory=False, **options)
    return table


def _reject_total_row(table: pd.DataFrame, text: Collection[str]) -> None:
    """Reject a last row of `table` that is labeled as a total, except in a column of `text`."""
    for name, cell in table.tail(1).items():
        if name not in text and any(_TOTAL_LABEL.fullmatch(str(value).strip()) for value in cell):
            problem = f"looks like a total. Pass skip_rows=[{cell.index[0]}], or text=[{name!r}]."
            reject_cells(cell, cell.notna(), problem)


def _convert_columns(
    table: pd.DataFrame, text_columns: set[str], decimal: str | None, day_first: bool | None
) -> None:
    """Convert `table` in place to integers, floats, dates or text, except its `text_columns`."""
    names = [name for name in table if table[name].dtype.kind == "O" and name not in text_columns]
    decimal = decimal or detect_decimal((map(str, table[name].unique()) for name in names), None)
    for name in names:
        table[name] = convert_column(table[name], decimal, day_first)
    for name in table.select_dtypes(float):
        if all(value.is_integer() and abs(value) < 2**53 for value in table[name].to_numpy()):
            table[name] = table[name].astype("int64")


def _validate_values(table: pd.DataFrame, text: Collection[str], allow_missing: bool) -> None:
    for name, column in table.items():
        if column.dtype.kind in "if" and np.isfinite(column.to_numpy()).all():
            continue
        if not allow_missing:
            problem = "the value is missing. Fill it in, or pass allow_missing=True."
            reject_cells(column, column.isna(), problem)
        if column.dtype.kind == "f":
            reject_cells(column, column.abs().eq(float("inf")), "is not a finite number.")
        if table.shape[1] == 1 and column.dtype.kind == "O" and name not in text:
            raise ValueError("There is only one column, of text. Name what splits it: delimiter=.")
