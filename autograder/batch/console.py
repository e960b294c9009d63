"""Progress bars and Ctrl+C during a run."""

import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager


def show_progress[Item](items: Iterable[Item], label: str, total: int) -> Iterable[Item]:
    """Return the `total` `items`, with a progress bar called `label` if there is a terminal."""
    if not sys.stderr.isatty():
        return items
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # No thread may be alive when a worker is forked.
    return tqdm(items, label, total, leave=False, unit="")


@contextmanager
def defer_interrupt() -> Iterator[None]:
    """Deliver a first Ctrl+C after the `with` block, and a second one at once."""
    handler = signal.getsignal(signal.SIGINT)
    if not callable(handler) or threading.current_thread() is not threading.main_thread():
        yield
        return
    signal.signal(signal.SIGINT, lambda *_arguments: signal.signal(signal.SIGINT, handler))
    try:
        yield
    finally:
        is_interrupted = signal.signal(signal.SIGINT, handler) is handler
    if is_interrupted:
        signal.raise_signal(signal.SIGINT)
