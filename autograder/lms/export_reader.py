"""Read an LMS's gradebook export, as downloaded or as a spreadsheet saved it again."""

from pathlib import Path

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.lms.export import Export, match_headings
from autograder.lms.registry import EXPORT_TYPES
from autograder.lms.tables import MAX_TITLE_ROWS, prefix_errors, read_tables


def read_export(path: Path) -> Export:
    """Return the export in the CSV, tab-separated or xlsx file at `path`."""
    with prefix_errors(path):
        return _parse_export(path)


def _parse_export(path: Path) -> Export:
    for table, delimiter in read_tables(path):
        rows = [row for row in table if any(cell.strip() for cell in row)]
        for index, header in enumerate(rows[:MAX_TITLE_ROWS]):
            for export_type in EXPORT_TYPES:
                if all(
                    match_headings(header, pattern) for pattern in export_type.signature_patterns
                ):
                    body = [row + [""] * (len(header) - len(row)) for row in rows[index + 1 :]]
                    upload_delimiter = (
                        delimiter if delimiter in export_type.upload_delimiters else ","
                    )
                    return export_type(path, header, body, upload_delimiter)
    message = _("This is not an LMS's gradebook export. The expected headings are: {headings}.")
    examples = (f"{cls.header_example} ({cls.layout_name.title()})" for cls in EXPORT_TYPES)
    raise InputError(message.format(headings="; ".join(examples)))
