"""The output directory: atomic writes that preserve a person's edits, and state between runs."""

import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from autograder.core.atomic_write import write_atomically
from autograder.core.checksums import compute_digest, has_valid_checksum
from autograder.core.errors import InputError
from autograder.core.filenames import generate_alternative_names, get_base_name
from autograder.core.gradebook import REPORTS_DIRECTORY
from autograder.core.i18n import _

STATE_DIRECTORY = ".linreg"
TERM_KEY = "term"
"""The state database has this key if `linreg term` wrote the directory."""
COMMIT_INTERVAL_SECONDS = 1.0
"""A commit for each value would take a tenth of the time of grading."""

# The exclusive lock lasts as long as the connection, and keeps a second run out.
_SCHEMA = """
    PRAGMA locking_mode = EXCLUSIVE;
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = NORMAL;
    CREATE TABLE IF NOT EXISTS memory (key TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS written (name TEXT, digest TEXT, PRIMARY KEY (name, digest));
"""


class OutputDirectory:
    """The files and the state database at `path`. Reading creates nothing on disk."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written_names: dict[str, str] = {}
        """By requested name, the name that this run wrote. They differ if the file was edited."""
        self._uncommitted_values: dict[str, str] = {}
        self._commit_time = time.monotonic()
        self._database_path = path / STATE_DIRECTORY / "state.db"
        self._database = (
            _open_database(self._database_path) if self._database_path.exists() else None
        )

    def close(self) -> None:
        """Commit the stored values, and release the directory to other runs."""
        try:
            if self._uncommitted_values:
                self.commit_values({})
        finally:
            if self._database:
                self._database.close()

    def load_value(self, key: str) -> str | None:
        """Return the value that this run or an earlier one stored under `key`."""
        rows = self._run_query("SELECT value FROM memory WHERE key = ?", key)
        return self._uncommitted_values.get(key, rows[0][0] if rows else None)

    def load_values(self, prefix: str) -> list[str]:
        """Return the committed value of each key that starts with `prefix`."""
        rows = self._run_query("SELECT value FROM memory WHERE key GLOB ?", f"{prefix}*")
        return [value for (value,) in rows]

    def store_value(self, key: str, value: str) -> None:
        """Store `value` under `key`. If the process is killed, the latest values may be lost."""
        self._uncommitted_values[key] = value
        if time.monotonic() > self._commit_time + COMMIT_INTERVAL_SECONDS:
            self.commit_values({})

    def commit_values(self, values: Mapping[str, str]) -> None:
        """Commit the stored values and `values`, by key: all of them, or none."""
        self._run_updates(
            "REPLACE INTO memory VALUES (?, ?)", (self._uncommitted_values | dict(values)).items()
        )
        self._uncommitted_values, self._commit_time = {}, time.monotonic()

    def load_cached(self, key: str, digest: str) -> Any:
        """Return the value under `key` if it was stored with `digest`, and otherwise None."""
        stored_digest, _space, text = (self.load_value(key) or "").partition(" ")
        return json.loads(text) if digest and digest == stored_digest else None

    def store_cached(self, key: str, digest: str, value: object) -> None:
        """Store `value` under `key` as JSON, with the `digest` of its inputs."""
        self.store_value(key, f"{digest} {json.dumps(value)}")

    def load_digests(self) -> dict[str, str]:
        """Return the digest of each file as it was last written, by name."""
        return {row[0]: row[1] for row in self._run_query("SELECT * FROM written ORDER BY rowid")}

    def add_digests(self, digests: Mapping[str, str]) -> None:
        """Record `digests` as unedited contents, for files that the database does not list."""
        unlisted = [item for item in digests.items() if not self.has_written(item[0])]
        self._run_updates("REPLACE INTO written VALUES (?, ?)", unlisted)

    def has_written(self, name: str) -> bool:
        """Return whether the database lists the file `name`."""
        return bool(self._run_query("SELECT digest FROM written WHERE name = ?", name))

    def list_reports(self) -> set[str]:
        """Return the relative path of each student's report."""
        try:
            names = os.listdir(self.path / REPORTS_DIRECTORY)  # noqa: PTH208 (ten times as fast)
        except FileNotFoundError, NotADirectoryError:
            return set()
        return {f"{REPORTS_DIRECTORY}/{name}" for name in names if name.endswith(".html")}

    def select_name(self, requested_name: str, get_data: Callable[[], bytes]) -> str:
        """Return `requested_name`, or a name beside it if it is edited and is not `get_data()`."""
        name = self.written_names[requested_name] = next(
            name
            for name in generate_alternative_names(requested_name, "new")
            if not self.is_edited(name) or self.read_file(name) == get_data()
        )
        return name

    def read_file(self, name: str) -> bytes | None:
        """Return the contents of `name`, or None if there is no such file."""
        try:
            with open(f"{self.path}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (faster)
                return file.read()
        except FileNotFoundError:
            return None

    def write_file(self, requested_name: str, data: bytes) -> str:
        """Write `data` atomically, beside `requested_name` if that is edited. Return the name."""
        return self.write_files({requested_name: data})[0]

    def write_files(self, files: Mapping[str, bytes]) -> list[str]:
        """Write each of `files`, by requested name, as `write_file` does. Return their names."""
        contents = {
            self.select_name(key, partial(bytes, data)): data for key, data in files.items()
        }
        digests = [(name, compute_digest(data)) for name, data in contents.items()]
        # Both versions count as unedited for a moment, since the run may be killed at any line.
        self._run_updates("REPLACE INTO written VALUES (?, ?)", digests)
        temporary = self.path / STATE_DIRECTORY / "draft"
        for directory in {name.rpartition("/")[0] for name in contents}:
            (self.path / directory).mkdir(exist_ok=True)
        for name, data in contents.items():
            if self.read_file(name) != data:
                write_atomically(self.path / name, data, temporary)
        self._run_updates("DELETE FROM written WHERE name = ? AND digest != ?", digests)
        return list(contents)

    def back_up_file(self, name: str) -> str:
        """Rename `name` to an unused name such as `upload.old.csv`, and return that."""
        candidates = generate_alternative_names(name, "old")
        backup = next(candidate for candidate in candidates if not (self.path / candidate).exists())
        (self.path / name).rename(self.path / backup)
        return backup

    def remove_superseded_files(self) -> None:
        """Remove each unedited `.new` file of which this run wrote a newer version."""
        for (name,) in self._run_query("SELECT name FROM written"):
            if self.written_names.get(get_base_name(name), name) != name:
                self.remove_unedited_file(name)

    def remove_unedited_file(self, name: str) -> None:
        """Remove the file `name`, unless a person has edited it."""
        if not self.is_edited(name):
            (self.path / name).unlink(missing_ok=True)

    def is_edited(self, name: str) -> bool:
        """Return whether `name` exists, and is not as it was last written."""
        if (data := self.read_file(name)) is None:
            return False
        rows = self._run_query("SELECT digest FROM written WHERE name = ?", name)
        if (compute_digest(data),) in rows:
            return False
        return bool(rows) or not has_valid_checksum(data)

    def _run_query(self, statement: str, *values: str) -> list[tuple[str, ...]]:
        return self._database.execute(statement, values).fetchall() if self._database else []

    def _run_updates(self, statement: str, rows: Iterable[tuple[str, str]]) -> None:
        """Run `statement` for each of `rows`, in one transaction."""
        if not self._database:
            self._database_path.parent.mkdir(parents=True, exist_ok=True)
            try:  # If it exists by now, another run has changed what this one read.
                self._database_path.touch(exist_ok=False)
            except FileExistsError:
                raise _build_busy_error(self.path) from None
            self._database = _open_database(self._database_path)
        with self._database:
            self._database.execute("BEGIN")
            self._database.executemany(statement, rows)


@contextmanager
def open_output_directory(path: Path) -> Iterator[OutputDirectory]:
    """Open the directory at `path` for one run. The first write creates it."""
    try:
        with closing(OutputDirectory(path)) as output:
            yield output
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise _build_busy_error(path) from error
        message = _("{path} cannot be used: {error}")
        raise InputError(message.format(path=path / STATE_DIRECTORY, error=error)) from error


def _open_database(path: Path) -> sqlite3.Connection:
    """Open and lock `path`. A corrupt database is replaced, since `results.json` restores it."""
    database = sqlite3.connect(path, timeout=0, isolation_level=None)
    try:
        database.executescript(_SCHEMA)
        if database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",):
            return database
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            database.close()
            raise
    database.close()
    path.unlink()
    return _open_database(path)


def _build_busy_error(path: Path) -> InputError:
    return InputError(_("Another `linreg grade` is writing to {path}.").format(path=path))
