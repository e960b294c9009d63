"""Hide files from the unprivileged user who runs submissions where there is no Landlock."""

import stat
from collections.abc import Collection
from pathlib import Path

from autograder.core.paths import PACKAGE_DIRECTORIES
from autograder.execution.host.errors import SandboxError

USER_ID = 65534
"""The user and group id of `nobody`. No account is needed."""


def restrict_directory(root: Path, public_names: Collection[str]) -> None:
    """Deny `USER_ID` each entry of `root` but `public_names`, and our packages under `root`.

    No permission changes outside `root`. Raise `SandboxError` if a directory stays accessible.
    """
    root = root.resolve()
    root.chmod(0o711)
    entries = [entry for entry in root.iterdir() if entry.name not in public_names]
    for path in map(Path.resolve, (*entries, *PACKAGE_DIRECTORIES)):
        if path.is_relative_to(root) and path.exists():
            path.chmod(path.stat().st_mode & stat.S_IRWXU)
    for path in filter(Path.is_dir, entries):  # The self-test probes the packages.
        status = path.stat()
        if status.st_mode & (stat.S_IRWXG | stat.S_IRWXO) or status.st_uid == USER_ID:
            raise SandboxError("unconfined", f"read({path})")
