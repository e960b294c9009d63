"""Add feedback to a gradebook's comment cell, and keep what a person wrote there."""

import html
import re
import zlib

_OWN_BLOCK = re.compile(
    r'<div title="linreg (?P<checksum>[0-9a-f]{8})">(?P<body>.*?)</div>', re.DOTALL
)


def format_html(text: str) -> str:
    """Return the plain `text` as HTML."""
    return "<br>".join(html.escape(line, quote=False) for line in text.splitlines())


def _compute_checksum(body: str) -> str:
    return f"{zlib.crc32(body.encode('utf-8', 'replace')):08x}"


def merge_comment(existing_html: str, feedback: str) -> str:
    """Return `existing_html`, then the text `feedback` in place of any earlier, unedited one."""
    kept = _OWN_BLOCK.sub(
        lambda match: "" if match["checksum"] == _compute_checksum(match["body"]) else match[0],
        existing_html,
    ).strip()
    if kept and not kept.startswith("<"):  # A leading sign would be escaped as a formula.
        kept = f"<div>{kept}</div>"
    body = format_html(feedback)
    return f'{kept}<div title="linreg {_compute_checksum(body)}">{body}</div>'
