"""Alternative file names, for a new version that must not overwrite an edited file."""

import itertools
import re
from collections.abc import Iterator
from pathlib import PurePosixPath

_NEW_TAG = re.compile(r"\.new\d*(?=\.\w+$)")


def generate_alternative_names(name: str, tag: str) -> Iterator[str]:
    """Yield `name`, then `grades.new.csv`, `grades.new2.csv` and so on, for the `tag` "new"."""
    yield name
    path = PurePosixPath(name)
    for number in itertools.chain([""], itertools.count(2)):
        yield str(path.with_suffix(f".{tag}{number}{path.suffix}"))


def get_base_name(name: str) -> str:
    """Return `name` without the tag "new": `grades.csv` for `grades.new2.csv`."""
    return _NEW_TAG.sub("", name)
