"""The docutils nodes and the base class that the directives share."""

from docutils import nodes
from docutils.statemachine import StringList
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective
from sphinx.writers.html5 import HTML5Translator


class HtmlElement(nodes.General, nodes.Element):
    """Any HTML element, whose children Sphinx still renders, links and indexes."""


def build_element(selector: str, /, *children: nodes.Node | str, **attributes: str) -> HtmlElement:
    """Return the element that `selector` describes, such as "div.quiz" or "div.quiz#id".

    In the names of `attributes`, an underscore becomes a hyphen.
    """
    tag_and_classes, *ids = selector.split("#", 1)
    tag, *classes = tag_and_classes.split(".")
    content = [nodes.Text(child) if isinstance(child, str) else child for child in children]
    html = {name.replace("_", "-"): value for name, value in attributes.items()}
    return HtmlElement("", *content, tag=tag, html=html, classes=classes, ids=ids)


def build_details(selector: str, summary: str, *children: nodes.Node) -> HtmlElement:
    """Return a collapsed `details` element, which shows only `summary` until it is opened."""
    return build_element(selector, build_element("summary", summary), *children)


def build_code_block(source: str, language: str = "python") -> nodes.literal_block:
    """Return `source`, highlighted as `language`."""
    return nodes.literal_block(source, source, language=language)


class MarkdownDirective(SphinxDirective):
    """A directive that parses Markdown from a source other than its own body."""

    def parse_blocks(self, markdown: str) -> list[nodes.Node]:
        """Return the block-level nodes of `markdown`."""
        parent = nodes.Element()
        self.state.nested_parse(StringList(markdown.splitlines()), self.content_offset, parent)
        return parent.children

    def parse_line(self, markdown: str) -> list[nodes.Node]:
        """Return the inline nodes of `markdown`, without an enclosing paragraph."""
        return self.state.inline_text(markdown, self.lineno)[0]


def _visit_element(writer: HTML5Translator, node: HtmlElement) -> None:
    writer.body.append(writer.starttag(node, node["tag"], "", **node["html"]))


def _depart_element(writer: HTML5Translator, node: HtmlElement) -> None:
    if node["tag"] != "input":
        writer.body.append(f"</{node['tag']}>")


def setup(app: Sphinx) -> None:
    app.add_node(HtmlElement, html=(_visit_element, _depart_element))
