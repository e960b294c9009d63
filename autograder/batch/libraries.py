"""Describe the libraries that a submission can import, so that a change invalidates the cache."""

import json
import os
import re
import site
from collections.abc import Iterable, Iterator
from importlib.machinery import all_suffixes
from pathlib import Path

from autograder.core.checksums import compute_digest
from autograder.execution.host.fork_server import INHERITED_VARIABLES

MAX_ENTRY_COUNT = 50_000
"""For one directory tree. A larger tree takes too long to scan, and disables the cache."""

_MODULE_SUFFIXES = tuple(all_suffixes())
_SKIPPED_DIRECTORIES = ("__pycache__", "node_modules")
_IMPORT_PATTERNS = (re.compile(rb"import +([\w ,.]+)"), re.compile(rb"from +(\w+)"))


class TooManyFilesError(Exception):
    """A directory tree has more than `MAX_ENTRY_COUNT` entries."""


class LibraryIndex:
    """Names, sizes and modification times of importable files. No library file is read."""

    def __init__(self) -> None:
        directories = [*site.getsitepackages(), site.getusersitepackages()]
        self._installed = [entry for path in directories for entry in _scan_directory(path)]
        search_path = [
            *os.environ.get("PYTHONPATH", "").split(os.pathsep),
            *self._list_linked_directories(),
        ]
        self._search_path = [Path(path) for path in dict.fromkeys(search_path) if path]
        self._linked = [entry for path in self._search_path for entry in _scan_directory(path)]
        self._packages: dict[bytes, list[str]] = {}
        for entry in filter(_is_importable_directory, [*self._installed, *self._linked]):
            self._packages.setdefault(os.fsencode(entry.name), []).append(entry.path)
        self._package_digests: dict[bytes, str] = {}

    def describe_environment(self) -> list[object]:
        """Describe each installed distribution, and each library outside `site-packages`.

        A directory without `__init__.py` may hold the class's work, so it counts only if imported.
        """
        return [
            [
                e.name if _is_importable_directory(e) else _describe_file(e.path)
                for e in self._installed
            ],
            [_describe_file(path) for path in self._search_path if path.is_file()],
            [_describe_file(e.path) for e in self._linked if e.name.endswith(_MODULE_SUFFIXES)],
            [_digest_tree(e.path) for e in self._linked if Path(e, "__init__.py").is_file()],
            [os.environ.get(name) for name in INHERITED_VARIABLES],
        ]

    def describe_imports(self, sources: Iterable[bytes]) -> list[str]:
        """Describe every file of the packages that `sources` import."""
        clauses = [c for source in sources for p in _IMPORT_PATTERNS for c in p.findall(source)]
        names = self._packages.keys() & re.findall(rb"\w+", b" ".join(clauses))
        for name in names - self._package_digests.keys():
            self._package_digests[name] = "".join(map(_digest_tree, self._packages[name]))
        return [self._package_digests[name] for name in sorted(names)]

    def _list_linked_directories(self) -> Iterator[str]:
        """Yield the directories that `.pth` files and editable installs make importable."""
        for entry in self._installed:
            path = Path(entry.path)
            if path.suffix == ".pth" and entry.is_file():
                lines = os.fsdecode(path.read_bytes()).splitlines()
                lines = [line for line in lines if line and not line.startswith(("#", "import"))]
                yield from (str(path.parent / line.strip()) for line in lines)
            elif path.suffix == ".dist-info" and (path / "direct_url.json").is_file():
                origin = json.loads((path / "direct_url.json").read_bytes())
                if origin.get("dir_info", {}).get("editable"):
                    project = _parse_file_url(origin["url"])
                    yield from (str(project), str(project / "src"))


def _parse_file_url(url: str) -> Path:
    """Return the path of `url`. `Path.from_uri` would import `urllib.request`, which is slow."""
    if re.fullmatch(r"file:///[^%:]*", url):
        return Path(url.removeprefix("file://"))
    return Path.from_uri(url)


def _digest_tree(root: str) -> str:
    descriptions, pending, entry_count = [], [root], 0
    while pending:
        entries = _scan_directory(pending.pop())
        if (entry_count := entry_count + len(entries)) > MAX_ENTRY_COUNT:
            raise TooManyFilesError(root)
        pending += (entry.path for entry in entries if entry.is_dir())
        descriptions += [_describe_file(entry.path) for entry in entries if not entry.is_dir()]
    return compute_digest(ascii(descriptions).encode())


def _scan_directory(path: str | Path) -> list[os.DirEntry[str]]:
    try:
        with os.scandir(path) as entries:
            included = [entry for entry in entries if entry.name not in _SKIPPED_DIRECTORIES]
    except OSError:  # Python cannot import from it either.
        return []
    return sorted(included, key=lambda entry: entry.name)


def _is_importable_directory(entry: os.DirEntry[str]) -> bool:
    return entry.name.isidentifier() and entry.is_dir()


def _describe_file(path: str | Path) -> tuple[object, ...]:
    try:
        status = os.stat(path)  # noqa: PTH116 (A `Path` for each file would double the time.)
    except OSError:  # A dangling link.
        return (path,)
    return path, status.st_size, status.st_mtime_ns
