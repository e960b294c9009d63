"""Detect the header of a table and the row at which its data starts."""

from collections.abc import Collection
from itertools import pairwise, takewhile, zip_longest
from statistics import mode
from typing import NamedTuple

from .cells import MISSING_VALUES, is_number_or_date
from .files import Rows


class Layout(NamedTuple):
    """The first row of data, each column's first cells, and the columns with no header cell."""

    first_row: int
    samples: dict[str, list[str]]
    unnamed_columns: list[str]


def detect_layout(
    all_rows: Rows, skip_rows: Collection[int], has_header: bool | None, delimiter: str
) -> Layout:
    """Find the table in `all_rows`, and reject a row that does not fit its columns."""
    rows = {number: cells for number, cells in all_rows.items() if number not in skip_rows}
    if not rows:
        raise ValueError("The file is empty.")
    header, start = ([], min(rows)) if has_header is False else _find_header(rows, has_header)
    body = {number: cells for number, cells in rows.items() if number >= start}
    if not body:
        raise ValueError(f"There is no data below row {start - 1}.")
    if header[:1] == ["#"] and len(header) > len(body[min(body)]):
        header = header[1:]  # np.savetxt writes its header as a comment.
    column_count = len(header) or mode(map(len, body.values()))
    for number, cells in body.items():
        if _get_width(cells) > column_count or (delimiter == " " and len(cells) < column_count):
            raise ValueError(
                f"Row {number} has {_get_width(cells)} values for {column_count} columns. Correct "
                f"it, pass skip_rows=[{number}], or name the right delimiter=."
            )
    width = max(column_count, *(len(cells) for n, cells in all_rows.items() if n >= start))
    layout = Layout(min(body), {}, [])
    for j, header_cell in zip_longest(range(width), header):
        name = (header_cell or "").removeprefix("# ") or f"column_{j + 1}"
        while name in layout.samples:
            name += f"_{j + 1}"
        layout.samples[name] = [cells[j] for cells in body.values() if j < len(cells)]
        if not header_cell:
            layout.unnamed_columns.append(name)
    return layout


def _find_header(rows: Rows, has_header: bool | None) -> tuple[list[str], int]:
    """Return the header of `rows`, if any, and the number of the first row that may be data.

    The header is the last row above the data with words where the data has numbers or dates.
    """
    lower_half = list(rows.values())[len(rows) // 2 :]
    width = mode(map(_get_width, reversed(lower_half)))
    full_rows = {number: cells for number, cells in rows.items() if _get_width(cells) >= width}
    value_columns = [j for j in range(width) if _is_value_column(lower_half, j)]
    if has_header or not value_columns:
        first = min(full_rows)
        if not _is_header(rows[first], value_columns):
            _reject_short_header(rows, first, width)
        return rows[first], first + 1
    preamble = takewhile(
        lambda n: not all(is_number_or_date(rows[n][j]) for j in value_columns), full_rows
    )
    candidates = [number for number in preamble if _is_header(rows[number], value_columns)]
    if not candidates:
        return [], _find_first_data_row(rows, value_columns, width)
    last = candidates[-1]
    for previous in candidates[-2:-1]:
        has_gap = any(number not in rows for number in range(previous, last))
        is_longer = _get_width(rows[previous]) > _get_width(rows[last]) == width
        is_shorter = _get_width(rows[previous]) < _get_width(rows[last])
        # Data has no distinct name in every cell. In data, "None" is a missing value.
        names = {rows[last][j] for j in value_columns} - {"", "None"}
        has_only_names = len(names) == sum(map(bool, rows[last]))
        if not (is_longer or (has_gap and (is_shorter or has_only_names))):
            raise ValueError(
                f"Rows {previous} and {last} could each be the header. Leave out the one that is a "
                f"title or holds units, with skip_rows=[{previous}] or skip_rows=[{last}]."
            )
    return rows[last], last + 1


def _reject_short_header(rows: Rows, first_full_row: int, width: int) -> None:
    """Raise if the row above `first_full_row` may be a header with fewer than `width` names."""
    previous = max((number for number in rows if number < first_full_row), default=None)
    if previous is None:
        return
    is_padded = len(rows[previous]) >= width
    if sum(map(bool, rows[previous])) > 1:
        is_ambiguous = is_padded or previous == first_full_row - 1
    else:  # A single cell is a title, unless it is half of a header or only values follow.
        is_data_row = all(map(is_number_or_date, rows[first_full_row]))
        is_ambiguous = is_padded and (width == 2 or is_data_row)
    if is_ambiguous:
        raise _build_short_header_error(rows, previous, width)


def _find_first_data_row(rows: Rows, value_columns: list[int], width: int) -> int:
    """Return the number of the first data row in `rows`, or raise if there may be a header."""
    number, cells = next(row for row in rows.items() if any(map(is_number_or_date, row[1])))
    if number - 1 in rows and not rows[number - 1][0].startswith("#"):
        raise _build_short_header_error(rows, number - 1, width)
    has_words = any(_is_word(cell) for j, cell in enumerate(cells) if j in value_columns)
    if has_words or _is_numbered_header(cells, rows.get(number + 1, [])):
        raise ValueError(
            f"Row {number}, {cells}, could be names, data or a title. Pass header=True, "
            f"header=False or skip_rows=[{number}]."
        )
    return number


def _build_short_header_error(rows: Rows, number: int, width: int) -> ValueError:
    return ValueError(
        f"Row {number}, {rows[number]}, does not name the {width} columns below it. If it is a "
        f"title, pass skip_rows=[{number}]. Otherwise check the delimiter=, and that each column "
        "has one name."
    )


def _get_width(cells: list[str]) -> int:
    """Return the length of `cells` without the empty ones at its end."""
    return len(cells) if cells[-1] else max(j for j, cell in enumerate(cells, start=1) if cell)


def _is_word(cell: str) -> bool:
    return cell not in MISSING_VALUES and not is_number_or_date(cell)


def _is_value_column(rows: list[list[str]], j: int) -> bool:
    cells = [row[j] for row in rows if j < len(row) and row[j] not in MISSING_VALUES]
    return sum(map(is_number_or_date, cells)) >= max(len(cells), 1) / 2


def _is_header(cells: list[str], value_columns: list[int]) -> bool:
    """Whether `cells` name the `value_columns`. The first may be blank, as pandas writes it."""
    names = [cells[j] for j in value_columns if j > 0 or cells[j]]
    return bool(names) and all(map(_is_word, names))


def _is_numbered_header(cells: list[str], next_row: list[str]) -> bool:
    """Whether `cells` count up, as 2019, 2020, or as 0, 1 above a `next_row` of decimals."""
    numbers = [int(cell) for cell in cells if cell.isdecimal()]
    if len(numbers) < 2 or any(b != a + 1 for a, b in pairwise(numbers)):
        return False
    return 1900 <= numbers[0] <= 2100 or (numbers[0] == 0 and not any(map(str.isdecimal, next_row)))
