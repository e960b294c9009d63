"""Read the cells of a script or a notebook."""

import json
import re
from pathlib import PurePath
from typing import Any, NamedTuple

from autograder.core.decoding import decode_text
from autograder.core.errors import InputError
from autograder.core.i18n import _

MAX_FILE_MB = 100
MAX_CODE_CHARACTERS = 1_000_000
SETUP_FUNCTION = "_set_up_linreg"
"""A workbook's first cell defines and calls it. It is no part of the student's program."""
_SETUP_CODE = re.compile(
    rf"^def {SETUP_FUNCTION}\(\):(?:\n+[ \t].*)+|^{SETUP_FUNCTION}\(\)(?! *;)", re.MULTILINE
)
_DEFINITION_LINE = re.compile(r"^[ \t]*(def|class) +\w+ *[(:]", re.MULTILINE)
_NOTEBOOK_START = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)"')
_DOCUMENT_START = re.compile(r"%PDF|\{\\rtf|\s*<(!doctype|html)\b", re.IGNORECASE)
# Colab's "Download .py" comments out the whole of a cell that starts with a cell magic.
_COLAB_COMMENTED_CELL = re.compile(
    r"^(# Commented out IPython magic.*\n# %%(?:time|capture)\b.*)((?:\n#.*)+)", re.MULTILINE
)


class Cell(NamedTuple):
    """A notebook's cell, or a whole script."""

    location: str
    source: str
    cell_type: str = "code"
    """Cells of another type, such as "markdown", are kept only if they hold a definition."""
    file_name: str = ""
    number: int | None = None
    """The position in the notebook `file_name`, from 1. None for a script."""


def read_cells(name: str, data: bytes) -> list[Cell]:
    """Return the cells in `data`, the content of the file `name`, or raise InputError."""
    if len(data) > MAX_FILE_MB * 2**20:
        raise InputError(_("{file} is over {size} MB.").format(file=name, size=MAX_FILE_MB))
    suffix = PurePath(name).suffix.lower()
    if suffix not in (".py", ".ipynb"):
        raise InputError(_("{file} is neither a .py nor an .ipynb file.").format(file=name))
    if suffix == ".ipynb" or _NOTEBOOK_START.match(data):
        cells = _read_notebook(name, data)
    elif (text := decode_text(data)) is None or "\0" in text or _DOCUMENT_START.match(text):
        raise InputError(_("{file} is not a text file.").format(file=name))
    else:
        cells = [Cell(name, text)]
    if sum(len(cell.source) for cell in cells) > MAX_CODE_CHARACTERS:
        message = _("{file} holds over {size:,} characters of code.")
        raise InputError(message.format(file=name, size=MAX_CODE_CHARACTERS))
    return [cell._replace(source=_normalize_source(cell.source)) for cell in cells]


def _normalize_source(source: str) -> str:
    """Return `source` with Unix line ends, Colab's cells restored, and `SETUP_FUNCTION` blank."""
    source = re.sub(r"\r\n?", "\n", source)
    if "Commented out IPython magic" in source:
        source = _COLAB_COMMENTED_CELL.sub(lambda m: m[1] + re.sub(r"\n# ?", "\n", m[2]), source)
    if SETUP_FUNCTION not in source:
        return source
    return _SETUP_CODE.sub(lambda match: "\n" * match[0].count("\n"), source)


def parse_notebook(data: bytes) -> list[dict[str, Any]]:
    """Return the cells of the notebook `data` in format 4, each with its source as one string.

    The schema is not validated: a notebook that breaks it still contains the student's code.
    """
    notebook = json.loads(data)
    if notebook["nbformat"] != 4:
        import nbformat  # Importing it takes over a second where Jupyter Server is installed.

        notebook = nbformat.convert(nbformat.reader.reads(data), 4)
    return [cell | {"source": "".join(cell.get("source") or "")} for cell in notebook["cells"]]


def _read_notebook(name: str, data: bytes) -> list[Cell]:
    try:
        cells = parse_notebook(data)
    except Exception as error:  # nbformat fails in many ways on what is not a notebook.
        message = _(
            "{file} is damaged or is not a notebook: it may have been cut short, or edited as "
            "text. Save it again from Jupyter, check that it opens, and hand in that copy."
        )
        raise InputError(message.format(file=name)) from error
    label = _("{file}, cell {number}")
    return [
        Cell(label.format(file=name, number=number), cell["source"], cell_type, name, number)
        for number, cell in enumerate(cells, start=1)
        if (cell_type := str(cell.get("cell_type"))) == "code"
        or _DEFINITION_LINE.search(cell["source"])
    ]
