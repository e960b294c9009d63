"""Decode bytes with the encoding that `solutions.decoding` detects."""

from autograder.reference import load_solution


def decode_text(data: bytes, western_encoding: str | None = None) -> str | None:
    """Return `data` as text, or None if it is not text in a supported encoding.

    `western_encoding` replaces Windows-1252 and Latin-1, in a format that has its own code page.
    """
    try:
        encoding = load_solution("detect_encoding")(data)
    except ModuleNotFoundError:  # Pyodide has no chardet.
        encoding = "utf-8-sig"
    if encoding in ("Windows-1252", "ISO-8859-1"):
        encoding = western_encoding or encoding
    try:
        return data.decode(encoding) if encoding else None
    except UnicodeDecodeError:
        return None
