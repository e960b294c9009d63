"""Check, before any submission runs, that the sandbox allows and denies what it should.

A kernel can accept Landlock's rules and not apply them, as on WSL 2's `/mnt/c` and on Docker
Desktop's mounts.
"""

import importlib.util
import os
import site
import socket
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from autograder.core.paths import PACKAGE_DIRECTORIES
from autograder.execution.sandbox import confinement


def find_failed_probe(
    scratch: Path, modules: list[str], user_id: int | None
) -> tuple[str, str] | None:
    """Confine this process to `scratch` as `user_id`, and test it. `modules` must be readable.

    Return the `kind` and `detail` of a `SandboxError`, or None if every probe passes.
    """
    library_files = [path for path in _list_library_files(modules) if os.access(path, os.R_OK)]
    outside_file = scratch.with_name(f"{scratch.name}.probe")
    outside_file.touch()
    confine_child = confinement.confine_worker(scratch, user_id)
    confine_child()

    for path in library_files:
        if not (_can_open(path) and _is_allowed(os.listdir, path.parent)):
            return "library", str(path)
    if not _can_open(scratch / "probe", os.O_RDWR | os.O_CREAT):
        return "scratch", str(scratch.parents[1])
    for path in (outside_file, *(package / "__init__.py" for package in PACKAGE_DIRECTORIES)):
        if _can_open(path):
            return "unconfined", f"read({path})"
    if _can_open(outside_file, os.O_WRONLY):
        return "unconfined", f"write({outside_file})"
    if _is_allowed(lambda: socket.socket(socket.AF_UNIX).close()):
        return "unconfined", "socket()"
    return ("unconfined", "fork()") if _is_allowed(lambda: os.fork() or os._exit(0)) else None


def _list_library_files(modules: list[str]) -> Iterator[Path]:
    """Yield a file of the standard library, of NumPy, of `modules` and of each `site-packages`."""
    for name in ("numpy", "json", "_json", *(module.partition(".")[0] for module in modules)):
        if (spec := importlib.util.find_spec(name)) and spec.has_location:
            yield Path(str(spec.origin))
    for directory in [*site.getsitepackages(), site.getusersitepackages()]:
        if directory in sys.path:
            yield from islice(Path(directory).glob("*.dist-info/METADATA"), 1)


def _can_open(path: Path, flags: int = os.O_RDONLY) -> bool:
    return _is_allowed(lambda: os.close(os.open(path, flags)))


def _is_allowed(operation: Callable[..., object], *args: object) -> bool:
    try:
        operation(*args)
    except OSError:
        return False
    return True
