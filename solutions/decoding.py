"""Detect the text encoding of a file."""

__lazy_modules__ = ["chardet"]

import re
from contextlib import suppress

import chardet

# Each additional legacy encoding makes detection less reliable on short samples.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5", "shift_jis", "cp932", "euc-kr", "cp949"),
    *("cp1252", "latin-1", "cp1251"),
]
MAX_SAMPLE_BYTES = 2**20
# Numbers and English words would outweigh the rest in the statistics. A `coding:` line is kept.
_ASCII_WORDS = re.compile(rb"\A((?:.*\n)?.*coding[:=].*)|[\n\t ,;][\t-~]{4,}(?=[\n\t ,;])")
# Valid UTF-8 may also start with a byte order mark, or be a PDF, UTF-16 or binary data.
_NOT_PLAIN_TEXT = re.compile(rb"\A(\xef\xbb\xbf|%PDF)|[\0-\x08\x0e-\x1f]")


def detect_encoding(data: bytes) -> str | None:
    """Return the name of the encoding of `data`, or None if it is not text in any of `ENCODINGS`.

    ASCII is reported as its superset UTF-8, because other characters may follow the sample.
    """
    sample = data[:MAX_SAMPLE_BYTES]
    with suppress(UnicodeDecodeError):  # The usual file needs no chardet, which is slow to import.
        if sample.decode() and not _NOT_PLAIN_TEXT.search(sample[:1000]):
            return "utf-8"
    sample = _ASCII_WORDS.sub(rb"\1", sample)
    result = chardet.detect(sample, include_encodings=ENCODINGS, no_match_encoding=None)
    return "utf-8" if result["encoding"] == "ascii" else result["encoding"]
