"""List the files of a directory or a zip, without extracting or reading them."""

import io
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from autograder.core.decoding import decode_text
from autograder.core.errors import InputError
from autograder.core.i18n import _

MB = 1_000_000
MAX_FILE_BYTES = 50 * MB
MAX_DOWNLOAD_ENTRIES = 500_000
MAX_INNER_ENTRIES = 20_000

_SYSTEM_NAME = re.compile(
    r"\.[^.].*|~\$.*|__MACOSX|__pycache__|venv|site-packages|node_modules|Thumbs\.db|desktop\.ini",
    re.DOTALL,
)
_SIDECAR_NAME = re.compile(r"(\._\D|\.~|~\$).*|.*\.swp", re.DOTALL)
_READ_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OSError)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_UTF8_FLAG, _PASSWORD_FLAG = 0x800, 0x1


@dataclass(frozen=True, slots=True)
class Entry:
    """A file, or a directory that is empty or skipped."""

    parts: tuple[str, ...]
    size: int = 0
    open: Callable[[], IO[bytes]] = io.BytesIO
    refusal_reason: str = ""
    """Set if the entry must not be read."""
    is_system_file: bool = False
    """Whether an editor or the operating system created it."""
    is_directory: bool = False

    @property
    def path(self) -> str:
        """The path as reports show it."""
        return "/".join(self.parts) + "/" * self.is_directory

    def read_bytes(self) -> bytes:
        """Return the contents up to the listed size, whatever a zip really holds."""
        try:
            with self.open() as stream:
                return stream.read(self.size + 1)  # Reaching the end makes a zip check its CRC.
        except _READ_ERRORS as error:
            if cause := getattr(error, "strerror", None):
                raise InputError(_("It cannot be read: {error}").format(error=cause)) from error
            raise InputError(_describe_damaged_zip()) from error


@contextmanager
def list_source(
    source: Path, excluded_paths: Iterable[Path] = (), lms_marker: str = "(?!)"
) -> Iterator[list[Entry]]:
    """List `source`, a directory, a zip or a code file. Entries are readable within the context.

    A name that contains the pattern `lms_marker` is not taken for a hidden file.
    """
    if source.is_dir():
        excluded = {path.resolve() for path in excluded_paths}
        yield _normalize_entries(
            _walk_directory(source.resolve(), excluded, lms_marker), lms_marker
        )
    elif not source.is_file():
        raise InputError(_("There is no directory or file {path}.").format(path=source))
    elif source.suffix.lower() in (".py", ".ipynb"):
        entry = _build_file_entry(source, (source.name,), source.stat())
        yield _normalize_entries([entry], lms_marker)
    else:
        try:
            archive = zipfile.ZipFile(source)
        except _READ_ERRORS as error:
            message = _("{path} is neither a directory nor a complete zip: {error}")
            raise InputError(message.format(path=source, error=error)) from error
        with archive:
            _check_entry_count(len(archive.filelist), MAX_DOWNLOAD_ENTRIES)
            yield _normalize_entries(_list_members(archive), lms_marker)


def list_zip(data: bytes) -> list[Entry]:
    """List the zip in `data`, which a student submitted."""
    # Counted before parsing, which would take far more memory than the zip does.
    _check_entry_count(data.count(b"PK\x01\x02"), MAX_INNER_ENTRIES)
    try:
        return _normalize_entries(_list_members(zipfile.ZipFile(io.BytesIO(data))))
    except _READ_ERRORS as error:
        raise InputError(_describe_damaged_zip()) from error


def _check_entry_count(count: int, limit: int) -> None:
    if count > limit:
        message = _("This zip holds more than {limit:,} files, which is the limit.")
        raise InputError(message.format(limit=limit))


def _walk_directory(
    directory: Path, excluded: set[Path], lms_marker: str, parts: tuple[str, ...] = ()
) -> Iterator[Entry]:
    try:
        children = {child: child.lstat() for child in directory.iterdir() if child not in excluded}
    except OSError as error:
        reason = _("It cannot be read: {error}").format(error=error.strerror)
        if not parts:
            raise InputError(f"{directory}: {reason}") from error
        yield Entry(parts, refusal_reason=reason, is_directory=True)
        return
    names = _decode_names({c: os.fsencode(c.name) for c in children if _SURROGATE.search(c.name)})
    for child, status in children.items():
        child_parts = (*parts, names.get(child, child.name))
        if stat.S_ISDIR(status.st_mode):
            yield Entry(child_parts, is_directory=True)
            if not _is_system_name(child_parts[-1], lms_marker):
                yield from _walk_directory(child, excluded, lms_marker, child_parts)
        else:
            yield _build_file_entry(child, child_parts, status)


def _build_file_entry(path: Path, parts: tuple[str, ...], status: os.stat_result) -> Entry:
    reason = _find_refusal_reason(status.st_mode, status.st_size)
    return Entry(parts, status.st_size, lambda: path.open("rb"), reason)


def _list_members(archive: zipfile.ZipFile) -> Iterator[Entry]:
    undeclared = filter(_has_undeclared_encoding, archive.filelist)
    names = _decode_names({info: info.filename.encode("cp437") for info in undeclared})
    for info in archive.filelist:
        name = names.get(info, info.filename).replace("\\", "/")
        parts = tuple(part for part in name.split("/") if part not in ("", ".", ".."))
        is_directory = name.endswith("/")
        if parts or not is_directory:
            opener, reason = partial(archive.open, info), _find_member_refusal_reason(name, info)
            yield Entry(parts or ("_",), info.file_size, opener, reason, is_directory=is_directory)


def _has_undeclared_encoding(info: zipfile.ZipInfo) -> bool:
    """Whether `zipfile` had to assume code page 437 for the name in `info`."""
    is_declared = info.flag_bits & _UTF8_FLAG or info.filename != info.orig_filename
    return not is_declared and not info.filename.isascii()


def _decode_names[Key](names: dict[Key, bytes]) -> dict[Key, str]:
    """Decode `names` together, because one short name does not identify an encoding."""
    text = decode_text(b"\n".join(names.values()), "cp437") if names else None
    if text and len(lines := text.split("\n")) == len(names):
        return dict(zip(names, lines, strict=True))
    return {key: name.decode("cp437") for key, name in names.items()}  # The zip format's default.


def _find_member_refusal_reason(name: str, info: zipfile.ZipInfo) -> str:
    if ".." in name.split("/") or re.match(r"/|[A-Za-z]:/", name):
        return _("Its path, {path}, leads out of the zip.").format(path=repr(name))
    if info.flag_bits & _PASSWORD_FLAG:
        return _("It is locked with a password.")
    # Python decompresses the other methods without a bound on the size.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return _("It is compressed in an unusual way. Zip it again with the default settings.")
    return _find_refusal_reason(info.external_attr >> 16, info.file_size)


def _find_refusal_reason(mode: int, size: int) -> str:
    if stat.S_IFMT(mode) not in (0, stat.S_IFREG, stat.S_IFDIR):
        return _("It is a link or a device, not a file.")
    if size > MAX_FILE_BYTES:
        message = _("It takes {size:,.0f} MB, and the limit for a file is {limit} MB.")
        return message.format(size=size / MB, limit=MAX_FILE_BYTES // MB)
    return ""


def _is_system_name(name: str, lms_marker: str) -> bool:
    if not _SYSTEM_NAME.fullmatch(name):
        return False
    # An LMS's name begins with a student's or an assignment's, which may begin with a dot.
    return bool(_SIDECAR_NAME.fullmatch(name)) or not re.search(lms_marker, name)


def _normalize_entries(entries: Iterable[Entry], lms_marker: str = "(?!)") -> list[Entry]:
    """Sort `entries`. Of the directories, keep the empty ones and the system's, once each."""
    entries = [_normalize_entry(entry, lms_marker) for entry in entries]
    parents = {entry.parts[:depth] for entry in entries for depth in range(len(entry.parts))}
    directories = {e.parts: e for e in entries if e.is_directory and e.parts not in parents}
    files = [entry for entry in entries if not entry.is_directory]
    return sorted([*files, *directories.values()], key=lambda entry: entry.parts)


def _normalize_entry(entry: Entry, lms_marker: str) -> Entry:
    parts = tuple(unicodedata.normalize("NFC", part) for part in entry.parts)
    for depth, part in enumerate(parts, start=1):
        if _is_system_name(part, lms_marker):
            is_directory = entry.is_directory or depth < len(parts)
            return Entry(parts[:depth], is_system_file=True, is_directory=is_directory)
    return entry if parts == entry.parts else replace(entry, parts=parts)


def _describe_damaged_zip() -> str:
    return _(
        "This zip is damaged, perhaps by an incomplete upload. "
        "Zip the files again, and hand that in."
    )
