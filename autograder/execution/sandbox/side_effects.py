"""Keep edited code from changing anything outside the working directory.

An edit can turn a read into a write, or a path into another path. This guard is against such
accidents, on every system. It does not stop code that is written to evade it.
"""

import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from pathlib import Path
from typing import Any

from autograder.execution.sandbox.runtime_patches import Patch, patch_attributes

_WRITE_FLAGS = os.O_WRONLY | os.O_RDWR | os.O_APPEND | os.O_CREAT | os.O_TRUNC
# By audit event, the arguments that are paths which it modifies.
_MODIFIED_PATHS = {
    **dict.fromkeys(["os.chflags", "os.chmod", "os.chown", "os.mkdir", "os.remove"], slice(1)),
    **dict.fromkeys(["os.removexattr", "os.rmdir", "os.setxattr", "os.truncate"], slice(1)),
    **dict.fromkeys(["os.utime", "shutil.rmtree", "sqlite3.connect"], slice(1)),
    **dict.fromkeys(["os.link", "os.rename", "os.symlink"], slice(2)),
    **dict.fromkeys(["shutil.copyfile", "_winapi.CopyFile2"], slice(1, 2)),
}
DENIED_EVENTS = frozenset(
    [
        *("os.exec", "os.fork", "os.forkpty", "os.kill", "os.killpg", "os.posix_spawn", "os.spawn"),
        *("os.startfile", "os.system", "subprocess.Popen", "socket.__new__"),
        *("_posixsubprocess.fork_exec", "_winapi.CreateProcess"),
    ]
)
_writable_directories: list[Path] = []
"""One for each active restriction. The first applies, since a script may change directory."""
_process_restrictions = ExitStack()  # It is never closed.


def restrict_process(directory: Path) -> None:
    """Apply `restrict_side_effects(directory)` until the process exits."""
    _process_restrictions.enter_context(restrict_side_effects(directory))


@contextmanager
def restrict_side_effects(directory: Path) -> Iterator[None]:
    """Within the block, deny new processes, sockets, and writes outside `directory`."""
    _install_audit_hook()
    _writable_directories.append(directory.resolve())
    patches: list[Patch] = [(tempfile, "tempdir", str(_writable_directories[0]))]
    if torch := sys.modules.get("torch._C"):  # `torch.save` opens its file in C++.
        patches.append((torch, "PyTorchFileWriter", partial(_open_writer, torch.PyTorchFileWriter)))
    try:
        with patch_attributes(*patches):
            yield
    finally:
        _writable_directories.pop()


def _open_writer(create_writer: Callable[..., Any], file: Any, *args: Any) -> Any:
    if isinstance(file, str):
        _check_event("open", (file, "w", os.O_WRONLY))
    return create_writer(file, *args)


@cache
def _install_audit_hook() -> None:
    sys.addaudithook(_check_event)


def _check_event(event: str, arguments: tuple[Any, ...]) -> None:
    if not _writable_directories:
        return
    if event == "open" and arguments[0] == os.devnull:
        return
    if event == "open":  # Opening a descriptor by its number would also close it.
        paths = arguments[: bool(arguments[2] & _WRITE_FLAGS or isinstance(arguments[0], int))]
    else:
        paths = arguments[_MODIFIED_PATHS.get(event, slice(0))]
    if event in DENIED_EVENTS or not all(map(_is_writable, paths)):
        raise PermissionError(f"{event} is not permitted in edited code")


def _is_writable(path: Any) -> bool:
    if isinstance(path, int):
        return False
    name = os.fsdecode(path)
    return Path(name).resolve().is_relative_to(_writable_directories[0])
