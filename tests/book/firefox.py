"""Drive the Firefox on PATH over WebDriver BiDi. Playwright needs a patched build of its own."""

import json
import re
import shutil
import subprocess
from contextlib import closing, contextmanager
from itertools import count

from websocket import create_connection

EXECUTABLE = shutil.which("firefox-esr") or shutil.which("firefox")
BACKSPACE, ENTER, CONTROL = "\ue003", "\ue006", "\ue009"
_TIMEOUT_SECONDS = 180  # Enough to start Python on a busy machine.
# Automation mode turns off most background requests, and these the rest.
_PREFERENCES = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "ui.prefersReducedMotion": 1,
}
_POLL_SCRIPT = """(async () => {{
    while (!({condition})) await new Promise((resolve) => setTimeout(resolve, 50));
}})()"""


class FirefoxTab:
    """The first tab of the session on `connection`. `errors` are its uncaught exceptions."""

    def __init__(self, connection):
        self._connection, self._ids, self.errors = connection, count(), []
        self._send_command("session.new", capabilities={})
        self._send_command("session.subscribe", events=["log.entryAdded"])
        self._context = self._send_command("browsingContext.getTree")["contexts"][0]["context"]

    def _send_command(self, method, **parameters):
        request = {"id": next(self._ids), "method": method, "params": parameters}
        self._connection.send(json.dumps(request))
        while (message := json.loads(self._connection.recv()))["type"] == "event":
            if message["params"]["type"] == "javascript" and message["params"]["level"] == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def open_page(self, url, width):
        """Load `url` in a viewport that is `width` pixels wide."""
        viewport = {"width": width, "height": 900}
        self._send_command("browsingContext.setViewport", context=self._context, viewport=viewport)
        self._send_command(
            "browsingContext.navigate", context=self._context, url=url, wait="complete"
        )

    def _evaluate_remote(self, expression):
        target = {"context": self._context}
        reply = self._send_command(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert reply["type"] == "success", reply["exceptionDetails"]["text"]
        return reply["result"]

    def evaluate_script(self, expression):
        """Return the primitive value of the JavaScript `expression`."""
        return self._evaluate_remote(expression).get("value")

    def wait_until(self, condition):
        """Poll the JavaScript `condition` until it is true."""
        self._evaluate_remote(_POLL_SCRIPT.format(condition=condition))

    def scroll_to_element(self, selector):
        """Wait for `selector`, scroll to it, and return the JavaScript that finds it."""
        element = f"document.querySelector({json.dumps(selector)})"
        self.wait_until(element)
        self.evaluate_script(f"{element}.scrollIntoView({{block: 'center', behavior: 'instant'}})")
        return element

    def click_element(self, selector):
        """Click the centre of `selector` with the mouse."""
        element = self._evaluate_remote(self.scroll_to_element(selector))
        origin = {"type": "element", "element": {"sharedId": element["sharedId"]}}
        clicks = [{"type": name, "button": 0} for name in ("pointerDown", "pointerUp")]
        move = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._perform_actions("pointer", [move, *clicks])

    def press_keys(self, *chords):
        """Press each of `chords`, a string of keys that are held down together."""
        actions = [
            {"type": name, "value": key}
            for chord in chords
            for name, keys in (("keyDown", chord), ("keyUp", chord[::-1]))
            for key in keys
        ]
        self._perform_actions("key", actions)

    def _perform_actions(self, device, actions):
        source = {"type": device, "id": device, "actions": actions}
        self._send_command("input.performActions", context=self._context, actions=[source])


@contextmanager
def launch_firefox(profile_directory):
    """Yield a `FirefoxTab` of a headless Firefox with the new profile `profile_directory`."""
    lines = (f'user_pref("{key}", {json.dumps(value)});\n' for key, value in _PREFERENCES.items())
    (profile_directory / "user.js").write_text("".join(lines))
    options = ["--headless", "--no-remote", "--remote-debugging-port", "0"]
    command = [EXECUTABLE, *options, "--profile", profile_directory]
    with (
        (profile_directory / "log.txt").open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=subprocess.PIPE, text=True) as process,
    ):
        try:
            matches = (re.search(r"BiDi listening on (ws://\S+)", line) for line in process.stderr)
            url = f"{next(filter(None, matches))[1]}/session"
            with closing(create_connection(url, _TIMEOUT_SECONDS, suppress_origin=True)) as socket:
                yield FirefoxTab(socket)
        finally:
            process.terminate()
