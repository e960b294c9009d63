"""Confine a submission with Landlock, seccomp and resource limits. See `docs/security.md`."""

import os
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from autograder.core.limits import Limits
from autograder.core.paths import PACKAGE_NAMES, ROOT_DIRECTORY
from autograder.execution.prctl import set_parent_death_signal

_READABLE_SYSTEM_PATHS = (
    "/dev/urandom /etc/fonts /etc/ld.so.cache /etc/localtime /lib /lib64"
    " /sys/devices/system/cpu /sys/fs/cgroup /usr/lib /usr/lib64 /usr/local/lib"
    " /usr/local/share/fonts /usr/share/fonts /usr/share/zoneinfo"
)


def confine_worker(scratch: Path, user_id: int | None = None) -> Callable[[], None]:
    """Confine this process to `scratch` irreversibly. Return the function that confines a child.

    The rules that are slow to build are applied once, here. Each child then gives up forking,
    and all of /proc except the machine's size and its own memory map, which scikit-learn reads.
    With `user_id`, the process becomes that user instead of using Landlock.
    """
    from autograder.execution.sandbox import syscalls

    if user_id is not None:
        _drop_privileges(user_id, scratch)
        syscalls.build_worker_filter().load()
        return syscalls.compile_child_filter()
    from py_landlock import AccessFs

    library_paths, hidden_paths = _find_library_paths()
    rules = _build_write_rules(scratch).allow_read("/proc")
    # Python lists a directory to import from it, and the file names are not secret.
    rules.add_path_rule(*filter(Path.is_dir, library_paths), access=AccessFs.READ_DIR)
    for path in library_paths:
        rules.add_path_rule(*_subtract_paths(path, hidden_paths), access=AccessFs.READ_FILE)
    rules.apply()
    syscalls.build_worker_filter().load()
    top_directories = {Path(*path.parts[:2]) for path in (*library_paths, scratch)}
    restrict_procfs = _prepare_procfs_ruleset(top_directories)
    load_child_filter = syscalls.compile_child_filter()

    def confine_child() -> None:
        restrict_procfs()
        load_child_filter()

    return confine_child


def restrict_writes(scratch: Path) -> None:
    """Deny writes outside `scratch`, even from C code, if the kernel has Landlock."""
    with suppress(ImportError):
        from py_landlock import LandlockError

        with suppress(LandlockError):
            _build_write_rules(scratch).allow_read("/").apply()


def apply_resource_limits(limits: Limits) -> None:
    """On Linux, apply `limits`. Memory that the process has already mapped does not count."""
    import resource

    data_bytes = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    for resource_id, limit in {
        resource.RLIMIT_DATA: data_bytes + limits.memory_mb * 2**20,
        resource.RLIMIT_FSIZE: limits.file_mb * 2**20,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_STACK: 8 * 2**20,
        resource.RLIMIT_CORE: 0,
    }.items():
        hard_limit = resource.getrlimit(resource_id)[1]
        limit = limit if hard_limit == resource.RLIM_INFINITY else min(limit, hard_limit)
        resource.setrlimit(resource_id, (limit, limit))


def _build_write_rules(scratch: Path) -> Any:
    """Return a Landlock ruleset that allows only `scratch` and the null device."""
    from py_landlock import AccessFs, Landlock

    rules = Landlock(strict=False).allow_read_write(scratch)
    rules.add_path_rule(scratch, access=AccessFs.REFER)
    rules.add_path_rule(os.devnull, access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
    return rules


def _drop_privileges(user_id: int, scratch: Path) -> None:
    os.chown(scratch, user_id, user_id)
    os.setgroups([])
    os.setresgid(user_id, user_id, user_id)
    os.setresuid(user_id, user_id, user_id)
    set_parent_death_signal()  # A change of user id clears it.


def _prepare_procfs_ruleset(allowed_paths: set[Path]) -> Callable[[], None]:
    """Return a function that hides /proc and keeps `allowed_paths`. It runs in every child."""
    import py_landlock as landlock

    # A ruleset denies moving files between directories unless it allows REFER, from ABI 2.
    read_file = landlock.AccessFs.READ_FILE
    handled_access = read_file | landlock.AccessFs.READ_DIR
    if landlock.get_abi_version() > 1:
        handled_access |= landlock.AccessFs.REFER
    attributes = landlock.RulesetAttr(handled_access_fs=handled_access)

    def create_rule(path: Path | str, access: int) -> landlock.PathBeneathAttr:
        # The descriptor stays open, or the kernel may drop the inode and its rule.
        return landlock.PathBeneathAttr(allowed_access=access, parent_fd=os.open(path, os.O_PATH))

    rules = [create_rule(path, handled_access) for path in allowed_paths]
    rules += [create_rule(path, read_file) for path in ("/proc/cpuinfo", "/proc/meminfo")]

    def restrict_procfs() -> None:
        ruleset = landlock.create_ruleset(attributes)
        for rule in (*rules, create_rule("/proc/self/maps", read_file)):
            landlock.add_rule(ruleset, rule)
        landlock.restrict_self(ruleset, None)
        os.close(ruleset)

    return restrict_procfs


def _find_library_paths() -> tuple[set[Path], set[Path]]:
    """Return the paths of Python and its libraries, and those of the course's packages."""
    numpy_parent = Path(str(sys.modules["numpy"].__file__)).parents[1]
    site_directories = set(map(Path, [*site.getsitepackages(), site.getusersitepackages()]))
    library_paths = {
        *site_directories,
        *map(Path, _READABLE_SYSTEM_PATHS.split()),
        *(Path(prefix, "lib") for prefix in (sys.prefix, sys.base_prefix)),
        *Path(os.environ["MPLCONFIGDIR"]).glob("fontlist-*.json"),
        Path(sysconfig.get_path("stdlib")),
        numpy_parent,
    }
    package_parents = {*site_directories, numpy_parent, ROOT_DIRECTORY}
    hidden_paths = {parent / name for parent in package_parents for name in PACKAGE_NAMES}
    return _resolve_existing_paths(library_paths), _resolve_existing_paths(hidden_paths)


def _resolve_existing_paths(paths: set[Path]) -> set[Path]:
    return {path.resolve() for path in paths if os.access(path, os.F_OK)}


def _subtract_paths(path: Path, hidden_paths: set[Path]) -> Iterator[Path]:
    """Yield paths that cover `path` except `hidden_paths`, since Landlock has no deny rules."""
    if not any(hidden_path.is_relative_to(path) for hidden_path in hidden_paths):
        yield path
    elif path not in hidden_paths:
        for entry in path.iterdir():
            if not entry.is_symlink():
                yield from _subtract_paths(entry, hidden_paths)
