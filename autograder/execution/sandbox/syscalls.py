"""The seccomp filters: an allowlist of the system calls that computation needs.

Not listed, and so denied even to root: sockets, signals, programs, permissions, times, owners,
mounts, namespaces, tracing, System V memory and io_uring.
"""

import ctypes
import errno
import fcntl
import mmap
import os
import termios
from collections.abc import Callable
from typing import Any

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg, SyscallFilter, resolve_syscall, system_arch

_ALLOWED_SYSCALLS = """
    access arch_prctl brk chdir clock_getres clock_gettime clock_nanosleep close close_range dup
    dup2 dup3 epoll_create1 epoll_ctl epoll_pwait epoll_wait eventfd2 exit exit_group faccessat
    faccessat2 fadvise64 fchdir fdatasync fstat fstatfs fsync ftruncate futex get_mempolicy getcpu
    getcwd getdents64 getegid geteuid getgid getitimer getpid getppid getrandom getrlimit getrusage
    gettid gettimeofday getuid lseek lstat madvise mbind membarrier mkdir mkdirat mprotect mremap
    msync munmap nanosleep newfstatat pause pipe pipe2 poll ppoll pread64 pselect6 pwrite64 read
    readlink readlinkat readv rename renameat renameat2 restart_syscall rmdir rseq rt_sigaction
    rt_sigprocmask rt_sigreturn sched_getaffinity sched_getparam sched_getscheduler sched_yield
    select sendfile set_robust_list setitimer sigaltstack stat statfs statx sysinfo time times
    umask uname unlink unlinkat write writev
"""
_WORKER_ONLY_SYSCALLS = """
    landlock_add_rule landlock_create_ruleset landlock_restrict_self prctl recvfrom recvmsg seccomp
    sendto wait4
"""
_CLONE_THREAD = 0x10000
_CLONE_NAMESPACES = 0x7E020000
_MAP_GROWSDOWN = 0x100
_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER = 22, 2


def build_worker_filter() -> Any:
    """Return the filter that a worker loads once, and that its children inherit."""
    rules = SyscallFilter(ERRNO(errno.EPERM))

    def allow_syscall(name: str, *conditions: Any) -> None:
        if resolve_syscall(system_arch(), name) >= 0:
            rules.add_rule(ALLOW, name, *conditions)

    for name in (_ALLOWED_SYSCALLS + _WORKER_ONLY_SYSCALLS).split():
        allow_syscall(name)
    rules.add_rule(ERRNO(errno.ENOSYS), "clone3")  # Its flags cannot be filtered; libc falls back.
    allow_syscall("clone", Arg(0, MASKED_EQ, _CLONE_NAMESPACES, 0))
    allow_syscall("prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    for command in (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow_syscall("ioctl", Arg(1, EQ, command))
    for name in ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL"):
        allow_syscall("fcntl", Arg(1, EQ, getattr(fcntl, f"F_{name}")))
    # Memory that is both shared and anonymous, or that grows as a stack, escapes RLIMIT_DATA.
    for flag in (mmap.MAP_SHARED, mmap.MAP_ANONYMOUS):
        allow_syscall("mmap", Arg(3, MASKED_EQ, flag | _MAP_GROWSDOWN, 0))
    # Before Linux 6.2, Landlock let a file that was opened for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        allow_syscall(name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for mode in (os.O_WRONLY, os.O_RDWR):
            allow_syscall(name, Arg(flags, MASKED_EQ, os.O_ACCMODE, mode))
    return rules


def compile_child_filter() -> Callable[[], None]:
    """Return a function that loads the filter of a child, which allows threads but no fork.

    The filter is compiled here, once, since libseccomp would compile it again at every load.
    """
    rules = SyscallFilter(ALLOW)
    rules.add_rule(ERRNO(errno.EPERM), "clone", Arg(0, MASKED_EQ, _CLONE_THREAD, 0))
    for name in _WORKER_ONLY_SYSCALLS.split():
        rules.add_rule(ERRNO(errno.EPERM), name)
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as bpf_file:
        with os.fdopen(writer, "wb") as pipe:
            rules.export_bpf(pipe)
        code = bpf_file.read()
    program = ctypes.pointer(_BpfProgram(len(code) // 8, code))
    prctl = ctypes.CDLL(None).prctl

    def load_filter() -> None:
        if prctl(_PR_SET_SECCOMP, ctypes.c_ulong(_SECCOMP_MODE_FILTER), program):
            raise OSError("prctl(PR_SET_SECCOMP) rejected the filter")

    return load_filter


class _BpfProgram(ctypes.Structure):
    """The kernel's `sock_fprog`: the count of eight-byte instructions, and their address."""

    _fields_ = (("length", ctypes.c_ushort), ("code", ctypes.c_char_p))
