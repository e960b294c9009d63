"""Serve the built site and launch Chromium, for the PDFs, the tests and the benchmark."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

URL_PREFIX = "/some/course/"
_DISABLED_FEATURES = ["background-networking", "component-update", "quic", "gpu"]


class _PrefixedHandler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if self.path.startswith(URL_PREFIX):
            self.path = self.path[len(URL_PREFIX) - 1 :]
            with suppress(ConnectionError):  # The page was closed during the download.
                super().do_GET()
        else:
            self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        """Disable the request log."""


@contextmanager
def serve_directory(directory: Path) -> Iterator[str]:
    """Serve `directory` on the loopback address under `URL_PREFIX`, and yield its URL."""
    handler = partial(_PrefixedHandler, directory=str(directory))
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{URL_PREFIX}"
        finally:
            server.shutdown()


@contextmanager
def launch_chromium() -> Iterator[Browser]:
    """Yield the Chromium or Chrome on PATH, or else the one from `playwright install chromium`."""
    executable = shutil.which("chromium") or shutil.which("google-chrome")
    flags = [f"--disable-{feature}" for feature in _DISABLED_FEATURES]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=flags)
