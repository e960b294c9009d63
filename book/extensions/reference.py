"""The `{solutions-reference}` directive: the public API of `solutions`, read without importing."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from docutils import nodes
from sphinx.application import Sphinx

import solutions
from autograder.core.exercise import translate_block
from autograder.core.i18n import _
from autograder.exercises.catalogue import load_course
from autograder.parsing.stub_source import format_parameters
from autograder.reference import SOLUTIONS_DIRECTORY
from book.extensions import pages
from book.extensions.exercise import get_withheld_notice
from book.extensions.markup import MarkdownDirective, build_code_block, build_details, build_element


class Definition(NamedTuple):
    """A public function or class."""

    name: str
    signature: str
    docstring: str
    source: str


def read_public_api() -> Iterator[tuple[str, str, list[Definition]]]:
    """Yield the name, docstring and public definitions of each module or package that has any.

    Those with exercises come first, in course order.
    """
    paths = [exercise.answer_file for exercise in load_course()]
    for path in dict.fromkeys(paths + sorted(SOLUTIONS_DIRECTORY.glob("[a-z]*"))):
        files = [path] if path.suffix == ".py" else sorted(path.glob("*.py"))
        sources = {file.name: file.read_text("utf-8") for file in files}
        if definitions := [d for source in sources.values() for d in _find_definitions(source)]:
            module = ast.parse(sources.get("__init__.py") or sources.get(path.name, ""))
            yield path.stem, ast.get_docstring(module) or "", definitions


def _find_definitions(source: str) -> Iterator[Definition]:
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in dir(solutions):
            if isinstance(node, ast.ClassDef):
                signature = f"class {node.name}"
            else:
                signature = f"{node.name}({format_parameters(node)})"
            segment = ast.get_source_segment(source, node) or ""
            yield Definition(node.name, signature, ast.get_docstring(node) or "", segment)


class ReferenceDirective(MarkdownDirective):
    """A section for each module, with an entry for each public function and class."""

    def run(self) -> list[nodes.Node]:
        for path in [SOLUTIONS_DIRECTORY / "__init__.pyi", *SOLUTIONS_DIRECTORY.rglob("*.py")]:
            self.env.note_dependency(str(path))
        sections: list[nodes.Node] = []
        omitted_ids = {e.id for e in load_course()} - {e.id for e in pages.list_edition_exercises()}
        for name, docstring, all_definitions in read_public_api():
            if not (definitions := [d for d in all_definitions if d.name not in omitted_ids]):
                continue
            title = nodes.title(text=f"solutions.{name}")
            description = self.parse_blocks(translate_block(docstring))
            entries = map(self._build_entry, definitions)
            sections.append(nodes.section("", title, *description, *entries, ids=[name]))
        return sections

    def _build_entry(self, definition: Definition) -> nodes.Node:
        entry = build_element(
            f"div.entry#solutions.{definition.name}",
            build_element("h3", build_element("code", definition.signature)),
            *self.parse_blocks(translate_block(definition.docstring)),
        )
        if exercise := next((e for e in load_course() if e.id == definition.name), None):
            text = _("Write it yourself in chapter {number}").format(number=exercise.chapter)
            url = pages.get_exercise_url(exercise)
            entry += build_element("p", build_element("a", text, href=url))
        if notice := get_withheld_notice(definition.name):
            entry += build_element("p.withheld", *self.parse_line(notice))
        else:
            entry += build_details("details", _("Source"), build_code_block(definition.source))
        return entry


def setup(app: Sphinx) -> None:
    app.add_directive("solutions-reference", ReferenceDirective)
