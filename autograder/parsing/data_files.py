"""Decide which data files a program may open."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import PurePath

from autograder import reference
from autograder.parsing.cells import Cell

MAX_DATA_BYTES = 56 * 2**20
"""The total for one program's support files. The scratch directory's default limit is 64 MB."""
MAX_UNNAMED_BYTES = 10_000_000
"""A file that the code does not name is copied only while the total stays below this."""
# A line with a string, a shell command or a magic, any of which may hold a path.
_LINE_WITH_PATH = re.compile(r"""^.*["'!%].*""", re.MULTILINE)


class PathMentions:
    """The words in the code of `cells` that may be part of a file name."""

    def __init__(self, cells: Iterable[Cell]) -> None:
        lines = (line for cell in cells for line in _LINE_WITH_PATH.findall(cell.source))
        self._words = set(re.findall(r"\w+", "\n".join(lines)))

    def mentions_path(self, path: PurePath) -> bool:
        """Return whether every word in the stem of `path` is mentioned."""
        return self.mentions_text(path.stem)

    def mentions_text(self, text: str) -> bool:
        """Return whether `text` has words, and each is mentioned."""
        return self._words.issuperset(re.findall(r"\w+", text) or [""])


def select_course_data(cells: Iterable[Cell]) -> dict[str, bytes]:
    """Return the files of a workbook's `data/` that `cells` name. Few students submit them."""
    text = "\n".join(cell.source for cell in cells)
    return {path: data for path, data in read_course_data().items() if PurePath(path).stem in text}


@cache
def read_course_data() -> dict[str, bytes]:
    """Return the course's data files, by their path relative to a workbook."""
    paths = sorted((reference.SOLUTIONS_DIRECTORY / "data").glob("*.csv"))
    return {f"data/{path.name}": path.read_bytes() for path in paths}
