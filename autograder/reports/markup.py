"""Convert feedback to HTML, with a learner's text escaped."""

import base64
import html
import re


def render_inline_code(text: str) -> str:
    """Escape `text`, and turn what is in backticks into `code` elements."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", html.escape(text))


def build_svg_data_url(svg: str) -> str:
    """Return `svg` as the `src` of an `img`, in which it can run no script."""
    return "data:image/svg+xml;base64," + base64.b64encode(svg.encode()).decode()
