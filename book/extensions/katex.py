"""Render formulas with KaTeX at build time. An invalid formula is a Sphinx warning."""

from functools import cache

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from book.extensions.javascript import call_node


@cache
def render_formula(formula: str, is_block: bool) -> str:
    """Return the HTML of `formula`, or raise RuntimeError with KaTeX's message."""
    options = {"displayMode": is_block, "strict": False}
    return str(call_node("katex", "renderToString", formula, options))


def _visit_math(writer: HTML5Translator, node: nodes.math | nodes.math_block) -> None:
    is_block = isinstance(node, nodes.math_block)
    try:
        html = render_formula(node.astext(), is_block)
    except RuntimeError as error:
        logging.getLogger(__name__).warning(str(error), location=node)
        html = '<span class="katex-error">?</span>'
    tag = "div" if is_block else "span"
    writer.body.append(f"{writer.starttag(node, tag, '', CLASS='math')}{html}</{tag}>")
    raise nodes.SkipNode


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("katex", (_visit_math, None), (_visit_math, None))
