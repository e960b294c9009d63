"""Render a written answer: Markdown, with its formulas as MathML. Its HTML stays text."""

import html
import re
from collections.abc import Callable
from functools import cache
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

type FormulaRenderer = Callable[[str, dict[str, Any]], str]

MAX_FORMULA_CHARACTERS = 3000
_MACRO = re.compile(r"\\(re)?new(command|environment)|\\[egx]?def\b|\\Declare")
_BRACKETED_FORMULA = re.compile(r"\\\(([^\n]{1,1000}?)\\\)|(?<!\\)\\\[(.{1,1000}?)\\\]", re.DOTALL)


def render_written_text(markdown: str, render_formula: FormulaRenderer | None = None) -> str:
    """Return `markdown` as HTML without links or images, so that it requests nothing.

    `render_formula` replaces the conversion of each formula to MathML.
    """
    text = _BRACKETED_FORMULA.sub(lambda m: f"${m[1]}$" if m[1] else f"$${m[2]}$$", markdown)
    return str(_create_parser(render_formula or _render_formula).render(text))


@cache
def _create_parser(render_formula: FormulaRenderer) -> MarkdownIt:
    parser = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=render_formula)
    return parser.use(
        amsmath_plugin, renderer=lambda tex: render_formula(tex, {"display_mode": True})
    )


def _render_formula(tex: str, options: dict[str, Any]) -> str:
    """Return `tex` as MathML, or as its source if it is too long, has macros or is invalid."""
    from latex2mathml.converter import convert_to_element  # Pyodide does not have it.

    source = f"<code>{html.escape(tex)}</code>"
    if len(tex) > MAX_FORMULA_CHARACTERS or _MACRO.search(tex):
        return source
    tex = re.sub(r"\{aligned\}", "{align*}", tex)
    try:
        root = convert_to_element(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # Its exceptions have no common base class.
        return source
    for element in root.iter():  # Its own serializer would let the markup in `\text` through.
        element.text = element.text and html.unescape(element.text)
        for name in ("href", "style", "class"):
            element.attrib.pop(name, None)
    return tostring(root, encoding="unicode", short_empty_elements=False)
