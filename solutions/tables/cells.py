"""Recognize numbers and dates in their regional formats, and convert columns to them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

MISSING_VALUES = ["", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "-", "--", "?"]
_NUMBER_BY_DECIMAL = {
    decimal: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{thousands} '’]\d{{3}})+)(?:[{decimal}]\d*)?"
        rf"|[{decimal}]\d+)(?:[eE][+-]?\d+)?"
    )
    for decimal, thousands in [(".", ","), (",", ".")]
}
_NUMBER = re.compile("|".join(pattern.pattern for pattern in _NUMBER_BY_DECIMAL.values()))
# A number with a prefix or a suffix: $5, <0.1, (3), 7-, 12%, 6.4 km.
_AFFIXED_NUMBER = re.compile(r"([$€£¥<>~(] ?)?-?\d[\d.,]*?(?:[.,]\d+)?( ?[^\d\s.,]{1,8})?")
_DATE = re.compile(
    r"(\d{1,4}[-/.年]\d\d?[-/.月]\d{1,4}日?|\d\d?[ -][A-Za-z]{3,9}[ -]\d{2,4}"
    r"|[A-Za-z]{3,9} \d\d?, \d{4})([ T]\d\d?:.*)?"
)
_DAY_FIRST_FORMATS = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y"]
_MONTH_FIRST_FORMATS = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"]
_FIXED_ORDER_FORMATS = ["%d.%m.%Y", "%d.%m.%y", "%Y年%m月%d日"]
_MONTH_NAME_FORMATS = ["%d %b %Y", "%d %B %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%B %d, %Y"]
_TIME_FORMATS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
_REMEDY = (
    "Correct it, leave its row out with skip_rows=[...], or keep the column as text with "
    "text=[{0.name!r}]."
)


def _normalize_digits(cell: str) -> str:
    """Return `cell` with ASCII digits, spaces and minus signs. 10² and 1，2 stay unchanged."""
    if cell.isascii() or re.search("[²³¹⁰-₟，]", cell):
        return cell
    return unicodedata.normalize("NFKC", cell).replace("−", "-")


def _is_number(cell: str) -> bool:
    """Whether `cell` is a valid number with either decimal mark."""
    return bool(_NUMBER.fullmatch(_normalize_digits(cell)))


def is_number_or_date(cell: str) -> bool:
    """Whether `cell` is a number or a date, in any supported format."""
    return _is_number(cell) or bool(_DATE.fullmatch(cell))


def is_text(cell: str) -> bool:
    """Whether `cell` is text or a date, for which pandas' type inference only costs time."""
    is_boolean = cell.lower() in ("true", "false")
    return not (_is_number(cell) or cell in MISSING_VALUES or is_boolean)


def detect_decimal(columns: Iterable[Iterable[str]], delimiter: str | None) -> str | None:
    """Return the decimal mark of `columns`, or None if it is ambiguous, as in 1,234."""
    votes: Counter[str] = Counter()
    has_points = is_ambiguous = False
    for column in columns:
        cells = list(dict.fromkeys(column))
        normalized = list(map(_normalize_digits, cells))
        with_point, with_comma = (
            set(compress(cells, map(_NUMBER_BY_DECIMAL[mark].fullmatch, normalized)))
            for mark in ".,"
        )
        numbers, decisive = with_point | with_comma, with_point ^ with_comma
        votes.update(["." if cell in with_point else "," for cell in cells if cell in decisive])
        if any("." in cell for cell in numbers):
            has_points = True
            # 850 beside 1.200 suggests a thousands separator, unless the delimiter is a comma.
            is_ambiguous |= delimiter != "," and any(cell.isdigit() for cell in numbers)
    if votes:
        return votes.most_common(1)[0][0]
    return "." if has_points and not is_ambiguous and delimiter in (",", "\t", " ", "|") else None


def reject_cells(column: pd.Series[Any], is_invalid: pd.Series[bool], problem: str) -> None:
    """Raise a ValueError with `problem` for the first cell of `column` that `is_invalid`."""
    if is_invalid.any():
        row_number, value = next(iter(column[is_invalid].items()))
        cell = "" if pd.isna(value) else f"{str(value)!r} "
        raise ValueError(f"Row {row_number}, column {column.name!r}: {cell}{problem}")


def convert_column(
    column: pd.Series[Any], decimal: str | None, day_first: bool | None
) -> pd.Series[Any]:
    """Return `column` as numbers or dates if at least half of it is, and otherwise as text."""
    # Each unique cell is converted once, indexed by the number of the first row that has it.
    codes, unique_cells = pd.factorize(np.asarray(column))  # A missing cell has the code -1.
    first_rows = column.index[~pd.Index(codes).duplicated() & (codes >= 0)]
    normalized = [unicodedata.normalize("NFC", str(cell).strip()) for cell in unique_cells]
    cells: pd.Series[Any] = pd.Series(normalized, index=first_rows, name=column.name)
    cells = cells.mask(cells.isin(MISSING_VALUES))
    present_codes = codes[np.append(cells.notna(), False)[codes]]
    sample = cells.iloc[present_codes[:: len(present_codes) // 1000 + 1]].tolist()
    threshold = max(len(sample), 1) / 2
    if sum(bool(_DATE.fullmatch(cell)) for cell in sample) >= threshold:
        cells = _parse_dates(cells, day_first)
    elif _count_numbers(sample) >= threshold:
        cells = _parse_numbers(cells, decimal)
    return pd.Series(cells.array.take(codes, allow_fill=True), index=column.index, copy=False)


def _count_numbers(cells: list[str]) -> int:
    """Count the `cells` that are bare numbers, or that have the most common prefix and suffix."""
    non_numbers = [cell for cell in cells if not _is_number(cell)]
    matches = filter(None, map(_AFFIXED_NUMBER.fullmatch, non_numbers))
    affix_counts = Counter(match.groups() for match in matches if match.lastindex)
    return len(cells) - len(non_numbers) + max(affix_counts.values(), default=0)


def _parse_number(cell: str, decimal: str) -> float:
    cell = _normalize_digits(cell)
    if not _NUMBER_BY_DECIMAL[decimal].fullmatch(cell):
        return np.nan
    return float(re.sub(rf"[^\d{decimal}eE+-]", "", cell).replace(",", "."))


def _parse_numbers(column: pd.Series[str], decimal: str | None) -> pd.Series[float]:
    numbers = column.map(lambda cell: _parse_number(cell, decimal or "."), na_action="ignore")
    qualifier = f' with the decimal mark "{decimal}"' if decimal else ""
    problem = f"is not a number{qualifier}. {_REMEDY.format(column)}"
    reject_cells(column, numbers.isna() & column.notna(), problem)
    if decimal is None:
        problem = 'could have decimals or thousands. Name the decimal mark: decimal="." or ",".'
        reject_cells(column, column.str.contains("[.,．]", na=False), problem)
    return numbers.astype(float)


def _parse_dates(column: pd.Series[str], day_first: bool | None) -> pd.Series[Any]:
    first_date = next(filter(_DATE.fullmatch, column.dropna()))
    day_formats = [*_DAY_FIRST_FORMATS] if day_first in (True, None) else []
    day_formats += [] if day_first else _MONTH_FIRST_FORMATS
    day_formats += _FIXED_ORDER_FORMATS + _MONTH_NAME_FORMATS
    has_time_zone = bool(re.search(r":\d\d.*[Z+-]", first_date))
    candidates = [
        pd.to_datetime(column, format=date_format, errors="coerce", utc=has_time_zone)
        for date_format in ["ISO8601", *(d + t for d in day_formats for t in _TIME_FORMATS)]
        if pd.notna(pd.to_datetime(first_date, format=date_format, errors="coerce"))
    ]
    remedy = _REMEDY.format(column)
    if not candidates:
        reject_cells(column, column.eq(first_date), f"is not a date that we know. {remedy}")
    dates = max(candidates, key=lambda candidate: candidate.count())
    problem = f"is not a date in the form of the others. {remedy}"
    reject_cells(column, dates.isna() & column.notna(), problem)
    for candidate in candidates:
        if candidate.count() == dates.count():
            problem = "could start with the day or the month. Pass day_first=True or False."
            reject_cells(column, candidate.ne(dates) & column.notna(), problem)
    return dates
