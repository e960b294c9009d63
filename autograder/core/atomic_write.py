"""Replace a file so that an interrupted command leaves either its old or its new contents."""

from pathlib import Path


def write_atomically(path: Path, data: bytes, temporary_path: Path | None = None) -> None:
    """Write `data` to `temporary_path`, by default a hidden sibling, and rename it to `path`."""
    temporary_path = temporary_path or path.with_name(f".{path.name}.tmp")
    temporary_path.write_bytes(data)
    temporary_path.replace(path)
