"""Check that a translation keeps its formulas, code, links, decimals, directives and answers."""

import re
from collections.abc import Iterator

from markdown_it.token import Token

from book.extensions.prose import MARKDOWN_PARSER, find_directives
from book.extensions.quiz import parse_quiz

IDENTIFIER_DIRECTIVES = {"exercise", "implementation", "quiz", "feedback", "play", "div"}
"""The directives whose argument is an identifier. Any other argument is a title to translate."""


def list_differences(english: str, translated: str) -> list[str]:
    """Return a message for each way in which `translated` differs from `english`."""
    if english == translated and len(re.findall(r" [a-z]+ ", english)) > 3:
        return ["is still in English"]
    try:
        expected, actual = _extract_outline(english), _extract_outline(translated)
    except ValueError as error:
        return [str(error)]
    differences = [] if expected == actual else [f"has the outline {actual}, not {expected}"]
    required, present = set(_find_invariants(english)), set(_find_invariants(translated))
    differences += [f"lacks {invariant}" for invariant in sorted(required - present)]
    return differences + [f"adds {invariant}" for invariant in sorted(present - required)]


def _extract_outline(markdown: str) -> list[str]:
    """Return the heading levels of `markdown`, then its directives and their quiz checkboxes."""
    tokens = MARKDOWN_PARSER.parse(markdown)
    outline = [token.markup for token in tokens if token.type == "heading_open"]
    for name, argument, body, _line_slice in find_directives(markdown):
        outline.append(f"{name} {argument}" if name in IDENTIFIER_DIRECTIVES else name)
        if name == "quiz":
            outline += ["[x]" if option.is_correct else "[ ]" for option in parse_quiz(body)[1]]
        outline += _extract_outline(body)
    return outline


def _find_invariants(markdown: str) -> Iterator[str]:
    """Yield a description of each formula, code block, link and decimal in `markdown`."""
    for token in walk_tokens(markdown):
        if token.type.startswith("math"):
            formula = re.sub(r"\\text\{[^{}]*\}", r"\\text{...}", token.content)
            yield f"the formula ${''.join(formula.split())}$"
        elif token.type == "fence" and not token.info.startswith("{"):
            yield f"the code {token.content!r}"
        elif token.type == "link_open":
            yield f"a link to {token.attrs['href']}"
        elif token.type == "text":
            yield from (f"the number {number}" for number in re.findall(r"\d+\.\d+", token.content))
            if re.search(r"\*\w|\w\*|\*\*", token.content):
                yield "asterisks that make no emphasis: keep punctuation outside them"


def walk_tokens(markdown: str) -> Iterator[Token]:
    """Yield every token of `markdown`, including those inside paragraphs and directives."""
    for token in MARKDOWN_PARSER.parse(markdown):
        yield token
        yield from token.children or []
    for _name, argument, body, _line_slice in find_directives(markdown):
        yield from walk_tokens(f"{argument}\n\n{body}")
