"""A file that ends with its own checksum shows whether it was edited, with no other record."""

import hashlib
import re

PLACEHOLDER = "sha256:" + "0" * 64
_TRAILING_CHECKSUM = re.compile(rb"sha256:[0-9a-f]{64}(?=\W*\Z)")
_TRAILER_BYTES = 100


def compute_digest(data: bytes) -> str:
    """Return the SHA-256 of `data`, in hexadecimal."""
    return hashlib.sha256(data).hexdigest()


def insert_checksum(data: bytes) -> bytes:
    """Return `data` with its digest in its last `PLACEHOLDER`."""
    head, _placeholder, tail = data.rpartition(PLACEHOLDER.encode())
    return b"%ssha256:%s%s" % (head, compute_digest(data).encode(), tail)


def append_html_checksum(page: bytes) -> bytes:
    """Return `page` with a last comment that holds its checksum."""
    return insert_checksum(page + f"\n<!-- {PLACEHOLDER} -->\n".encode())


def has_valid_checksum(data: bytes) -> bool:
    """Return whether `data` is exactly what `insert_checksum` returned."""
    match = _TRAILING_CHECKSUM.search(data, max(len(data) - _TRAILER_BYTES, 0))
    if not match:
        return False
    original = data[: match.start()] + PLACEHOLDER.encode() + data[match.end() :]
    return data == insert_checksum(original)
