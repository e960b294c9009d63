"""Prevent orphan processes on Linux, however their parent exits."""

import ctypes
import signal

_PR_SET_PDEATHSIG = 1
_prctl = ctypes.CDLL(None).prctl


def set_parent_death_signal() -> None:
    """Have the kernel send SIGKILL to this process when the thread that forked it exits."""
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
