"""The `{play} NAME` directive: an interactive figure. See `docs/browser.md`."""

from pathlib import Path

import jinja2
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from book.extensions.javascript import call_node, register_bundle, translate_script_messages
from book.extensions.markup import build_element
from book.figures.data import FIGURES

FIGURES_DIRECTORY = Path(__file__).parent


def _prerender_figure(name: str) -> str:
    """Return the HTML of the figure `name` in its initial state, drawn by the page's own code."""
    data, messages = FIGURES[name](), translate_script_messages(FIGURES_DIRECTORY)
    module = (FIGURES_DIRECTORY / "js" / "prerender.js").as_uri()
    context = call_node(module, "prerenderFigure", name, data, messages)
    source = (FIGURES_DIRECTORY / "figure.html").read_text("utf-8")
    template = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    return template.render(context, data=data)


class FigureDirective(SphinxDirective):
    """The figure that the argument names, with the body as its caption."""

    required_arguments = 1
    has_content = True

    def run(self) -> list[nodes.Node]:
        name = self.arguments[0]
        if name not in FIGURES:
            raise self.error(f"There is no figure {name!r}. Choose from: {', '.join(FIGURES)}.")
        for path in [*FIGURES_DIRECTORY.glob("*.*"), *FIGURES_DIRECTORY.glob("js/*")]:
            self.env.note_dependency(str(path))
        html = nodes.raw("", _prerender_figure(name), format="html")
        caption = build_element("figcaption", *self.parse_content_to_nodes())
        return [build_element(f"figure.interactive#play-{name}", html, caption, data_figure=name)]


def setup(app: Sphinx) -> None:
    app.add_directive("play", FigureDirective)
    register_bundle(app, FIGURES_DIRECTORY, {"interactive": "controller.js"})
