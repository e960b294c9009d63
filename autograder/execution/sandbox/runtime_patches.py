"""Replace `print`, `input`, `time.sleep`, `plt.show` and process pools while a submission runs."""

import builtins
import io
import sys
import threading
import time
import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from random import seed as _seed_python_generator
from typing import Any

import numpy as np

type Patch = tuple[Any, str, Any]
unpatched_sleep = time.sleep  # `disable_interaction` replaces `time.sleep`.


@contextmanager
def patch_attributes(*patches: Patch) -> Iterator[None]:
    """Apply `patches`, each (owner, attribute name, value), within the block."""
    originals = [(owner, name, getattr(owner, name)) for owner, name, _value in patches]
    for patch in patches:
        setattr(*patch)
    try:
        yield
    finally:
        for original in originals:
            setattr(*original)


def ignore_call(*args: Any, **kwargs: Any) -> None:
    """Accept any `args` and `kwargs`, and do nothing."""


class _NullBuffer(io.RawIOBase):
    name = "<null>"

    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def _reject_input(prompt: object = "") -> str:
    raise EOFError("input() has nobody to answer it while your code is checked")


@contextmanager
def suppress_warnings_and_figures(*patches: Patch) -> Iterator[None]:
    """Hide warnings and figures, close the figures that the block opens, and apply `patches`."""
    if plt := sys.modules.get("matplotlib.pyplot"):
        patches += (plt, "show", ignore_call), (plt, "pause", ignore_call)
        existing_figures = set(plt.get_fignums())
    with (
        warnings.catch_warnings(action="ignore"),
        np.errstate(all="ignore"),
        patch_attributes(*patches),
    ):
        try:
            yield
        finally:
            if plt:
                for figure_number in set(plt.get_fignums()) - existing_figures:
                    plt.close(figure_number)


def disable_interaction() -> AbstractContextManager[None]:
    """Hide warnings, figures and output, skip `sleep` and `breakpoint`, and reject `input`."""
    return suppress_warnings_and_figures(
        (sys, "stdout", io.TextIOWrapper(_NullBuffer(), "utf-8", "replace")),
        (sys, "stderr", io.TextIOWrapper(_NullBuffer(), "utf-8", "replace")),
        (time, "sleep", ignore_call),
        (sys, "breakpointhook", ignore_call),
        (builtins, "input", _reject_input),
    )


def disable_debugger() -> None:
    """Make `set_trace()` return at once, in pdb and in the debuggers built on it."""
    import bdb

    bdb.Bdb.set_trace = ignore_call  # type: ignore[method-assign]


def replace_process_pools() -> None:
    """Make the standard library's process pools use threads, since a submission cannot fork."""
    import multiprocessing.pool
    from concurrent import futures

    def create_pool(context: Any, processes: int | None = None, *args: Any, **kwargs: Any) -> Any:
        return multiprocessing.pool.ThreadPool(min(processes or 2, 4), *args[:2], **kwargs)

    context_class: Any = multiprocessing.context.BaseContext
    context_class.Pool = create_pool
    context_class.Lock = lambda context: threading.Lock()  # The original needs /dev/shm.
    vars(multiprocessing)["Pool"] = multiprocessing.get_context().Pool
    vars(futures)["ProcessPoolExecutor"] = futures.ThreadPoolExecutor


def disable_loader_workers() -> None:
    """Fix `num_workers` at 0 in torch's `DataLoader`, if it is imported."""
    if torch_data := sys.modules.get("torch.utils.data"):
        torch_data.DataLoader.num_workers = property(lambda loader: 0, ignore_call)


def seed_random_generators() -> None:
    """Seed the global generator of Python, and those of NumPy and torch if they are imported."""
    # Not `random.seed` or `np.random.seed`: a learner may have assigned a number to those names.
    _seed_python_generator(0)
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.mtrand.seed(0)
    if torch := sys.modules.get("torch"):
        torch.default_generator.manual_seed(0)
