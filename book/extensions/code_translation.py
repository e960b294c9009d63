"""Translate the comments and string literals in Python source, and nothing else of it."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Callable, Iterator
from itertools import accumulate

from autograder.core.exercise import Exercise, translate_block
from autograder.core.i18n import _
from autograder.parsing.solution_source import get_solution_source

_QUOTED = re.compile(r"""(?s)(\w*)("{3}|'{3}|"|')(.*)\2""")


def find_texts(source: str) -> Iterator[tuple[slice, bool]]:
    """Yield the slice of each text in `source`, and whether it is a comment.

    A text is what follows `#`, or what lies between a literal's quotes, f-string fields included.
    """
    line_offsets = [0, *accumulate(map(len, io.StringIO(source)))]
    literal_starts: list[int] = []
    for token in tokenize.generate_tokens(io.StringIO(source).readline):
        if not token.string.strip():
            continue
        start, end = (line_offsets[row - 1] + column for row, column in (token.start, token.end))
        if token.type == tokenize.COMMENT:
            yield slice(end - len(token.string.lstrip("# ")), end), True
        if token.type in (tokenize.STRING, tokenize.FSTRING_START):
            literal_starts.append(start)
        if token.type in (tokenize.STRING, tokenize.FSTRING_END):
            match = _QUOTED.fullmatch(source, literal_starts.pop(), end)
            if match and not literal_starts:
                yield slice(*match.span(3)), False


def list_comments(source: str) -> list[str]:
    """Return the text of each comment in `source`."""
    return [source[span] for span, is_comment in find_texts(source) if is_comment]


def replace_texts(source: str, translate: Callable[[str, bool], str]) -> str:
    """Return `source` with each text replaced by `translate(text, is_comment)`."""
    for span, is_comment in reversed(list(find_texts(source))):
        source = source[: span.start] + translate(source[span], is_comment) + source[span.stop :]
    return source


def translate_solution(exercise: Exercise) -> str:
    """Return the reference of `exercise`, with docstrings and comments in the current language."""
    source = get_solution_source(exercise)
    docstring_indents = {
        ast.get_docstring(node, clean=False): " " * node.body[0].col_offset
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }

    def translate(text: str, is_comment: bool) -> str:
        if is_comment:
            return _(text)
        if (indent := docstring_indents.get(text)) is None:
            return text
        docstring = textwrap.indent(translate_block(text), indent).lstrip()
        return f"{docstring}\n{indent}" if "\n" in docstring else docstring

    return replace_texts(source, translate)
