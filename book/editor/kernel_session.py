"""`session.py` in a kernel of `linreg serve`. `js/kernel.js` calls this module."""

import json
import sys
from typing import Any

from IPython.display import display

from book.editor.session import handle_request

_MESSAGE_TYPE = "application/vnd.linreg+json"


def send_message(message: dict[str, Any]) -> None:
    """Send `message` to the page, after the text that has been printed."""
    display({_MESSAGE_TYPE: message}, raw=True)


def respond(request_json: str) -> None:
    """Send the output and the plots of the request in `request_json`, and then its response."""
    response_json = handle_request(request_json, sys.stdout.write)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        for figure in map(pyplot.figure, pyplot.get_fignums()):
            if figure.axes:
                display(figure)
        pyplot.close("all")
    send_message(json.loads(response_json))
