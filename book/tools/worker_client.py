"""Send requests to the built site's worker from Playwright, for the tests and the benchmark."""

from typing import Any

from playwright.sync_api import Page

from book.editor import RUNTIME_URL, build_settings

_START_WORKER = """url => new Promise(resolve => {
    window.worker = new Worker(url, {type: "module"});
    worker.onmessage = ({data}) => "progress" in data || resolve(data.fatalError);
})"""
_SEND_REQUEST = """request => new Promise(resolve => {
    const startTime = performance.now();
    let output = "";
    worker.onmessage = ({data}) => "output" in data
        ? output += data.output
        : resolve({...data, output, milliseconds: performance.now() - startTime});
    worker.postMessage(request);
})"""


class WorkerClient:
    """The page's Pyodide worker, without an editor."""

    def __init__(self, page: Page, site_url: str) -> None:
        self._page, self._preamble = page, build_settings()["preamble"]
        page.goto(f"{site_url}progress.html")
        if error := page.evaluate(_START_WORKER, f"{RUNTIME_URL}worker.js"):
            raise RuntimeError(error)

    def send_request(self, action: str, exercise_id: str, code: str, **earlier_answers: str) -> Any:
        """Return the response to `action`, "run" or "check", with `output` and `milliseconds`."""
        cells = {"imports": self._preamble, **earlier_answers, exercise_id: code}
        request = {"action": action, "exercise": exercise_id, "cells": cells, "language": "en"}
        return self._page.evaluate(_SEND_REQUEST, request)
