"""A verdict in a notebook or in the page."""

import html
import re
import sys

from autograder.core.i18n import _
from autograder.core.verdict import Verdict
from autograder.reports.markup import build_svg_data_url, render_inline_code
from autograder.reports.terminal import escape_control_characters, format_faults, format_verdict

_STATUS_COLORS = {"passed": "#2e8b57", "not_attempted": "#888"}


class DisplayedVerdict(Verdict):
    """A verdict that has been displayed, so the end of the cell does not show it again."""

    def _ipython_display_(self) -> None:
        pass


class VerdictDisplay:
    """Shows `verdict` as HTML in a notebook, above the temporary `status`, or else prints it."""

    def __init__(self, verdict: Verdict, status: str = "") -> None:
        self._verdict, self._handle = verdict, None
        ipython = sys.modules.get("IPython")
        if ipython and hasattr(ipython.get_ipython(), "kernel"):
            bundle = _build_mime_bundle(verdict, status)
            self._handle = ipython.display.display(bundle, raw=True, display_id=True)
        else:
            print(escape_control_characters(format_verdict(verdict)), flush=True)

    def show_faults(self, located: Verdict, footer: str) -> None:
        """Update the display to `located`, the verdict after the search, followed by `footer`."""
        if self._handle:
            self._handle.update(_build_mime_bundle(located, footer), raw=True)
        elif text := f"{format_faults(self._verdict, located)}\n{footer}".strip():
            print(escape_control_characters(text))


def _build_mime_bundle(verdict: Verdict, footer: str) -> dict[str, str]:
    return {
        "text/plain": _format_text(verdict, footer),
        "text/html": render_verdict_html(verdict, footer),
    }


def _format_text(verdict: Verdict, footer: str) -> str:
    return escape_control_characters(f"{format_verdict(verdict)}\n{footer}".rstrip())


def render_verdict_html(verdict: Verdict, footer: str = "") -> str:
    """Return `verdict` and `footer` as an HTML fragment, with the learner's text escaped."""
    text = render_inline_code(_format_text(verdict, footer))
    text = re.sub(r"\A(\w+[:：][^.。\n]*[.。])", r"<strong>\1</strong>", text)
    picture = ""
    if verdict.picture:
        alt = html.escape(_("Your curve beside the expected one"))
        picture = (
            f'<img alt="{alt}" style="display:block;max-width:100%;margin-top:.5em" '
            f'src="{build_svg_data_url(verdict.picture)}">'
        )
    color = _STATUS_COLORS.get(verdict.status, "#d2691e")
    return (
        f'<div class="verdict verdict-{verdict.status} tex2jax_ignore mathjax_ignore" '
        f'style="border-left:4px solid {color};padding:.4em .8em;white-space:pre-wrap;'
        f'overflow-wrap:anywhere">{text}{picture}</div>'
    )
