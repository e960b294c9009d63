"""Reduce an answer to features that renaming, reformatting and reordering do not change."""

import ast
import io
import re
import sys
import tokenize
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import accumulate
from typing import Literal, NamedTuple

from autograder.copies.answers import Answer
from autograder.parsing.statements import LEARNER_FILENAME

type Kind = Literal["statement", "structure", "signature", "comment", "phrase", "results"]
type Span = tuple[int, int]

PHRASE_WORD_COUNT = 6
_HAN = "\u3400-\u9fff"
_WORD = re.compile(rf"[{_HAN}]|[^\W{_HAN}]+")
# Formulas and code in prose: right derivations converge.
_NOT_PROSE = re.compile(
    r"(`{1,4}).*?\1|(\$\$?).*?\2|\\\[.*?\\\]|\\\(.*?\\\)|\\begin\{.*?\\end\{\w+\*?\}", re.S
)
_BLOCK_FIELDS = ("body", "orelse", "finalbody", "handlers", "cases")
_IGNORED_FIELDS = ("ctx", "kind", "type_comment", "annotation", "returns", "simple")


class Feature(NamedTuple):
    """Something that two answers can share. `key` is its normalized text."""

    kind: Kind
    key: str


type Features = dict[Feature, list[Span]]
"""Where each feature occurs in an answer's text."""


def split_words(text: str) -> list[str]:
    """Return the words of `text` in lower case. Each Chinese character is an item."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


def count_words(key: str) -> float:
    """Return the length of the text `key`, in which two Chinese characters make a word."""
    return len(key.split()) - len(re.findall(f"[{_HAN}]", key)) / 2


def extract_prose_features(answer: Answer) -> Features:
    """Return each run of `PHRASE_WORD_COUNT` words in `answer`, outside formulas and code."""
    words = list(_WORD.finditer(_NOT_PROSE.sub(lambda m: " " * len(m[0]), answer.text)))
    offsets = [0, *accumulate(count_words(word[0]) for word in words)]
    features: Features = defaultdict(list)
    end = 0
    for start in range(len(words)):
        while end < len(words) and offsets[end] - offsets[start] < PHRASE_WORD_COUNT:
            end += 1
        if offsets[end] - offsets[start] >= PHRASE_WORD_COUNT:
            key = " ".join(word[0] for word in words[start:end]).casefold()
            features[Feature("phrase", key)].append((words[start].start(), words[end - 1].end()))
    return dict(features)


def extract_code_features(answer: Answer) -> Features:
    """Return the statements, comments, messages and wrong results of `answer`."""
    features: Features = defaultdict(list)
    source = _Source(answer.text)
    for text, span in source.find_comments():
        features[Feature("comment", " ".join(split_words(text)))].append(span)
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        for feature, span in source.find_syntax_features():
            features[feature].append(span)
    if answer.wrong_results:
        # Only numbers and brackets, since the language of the feedback may change between runs.
        numbers = re.findall(r"-?\d[\d.]*(?:e[-+]\d+)?|[\[\]]|nan|inf", answer.wrong_results)
        features[Feature("results", " ".join(numbers))] = []
    return dict(features)


def list_comments(text: str) -> list[str]:
    """Return the comments in the code `text`."""
    return [comment for comment, _span in _Source(text).find_comments()]


class _Source:
    """Code, and the offsets of its lines."""

    def __init__(self, text: str) -> None:
        self._text, self._lines = text, text.split("\n")
        self._offsets = [0, *accumulate(len(line) + 1 for line in self._lines)]

    def find_comments(self) -> Iterator[tuple[str, Span]]:
        """Yield each comment and its span, up to the first error in the code."""
        with suppress(SyntaxError, ValueError, tokenize.TokenError):
            readline = io.StringIO(self._text if "#" in self._text else "").readline
            for token in tokenize.generate_tokens(readline):
                if token.type == tokenize.COMMENT:
                    start = self._offsets[token.start[0] - 1] + token.start[1]
                    yield token.string.lstrip("# "), (start, start + len(token.string))

    def find_syntax_features(self) -> Iterator[tuple[Feature, Span]]:
        """Yield each statement, annotated signature and error message, with its span."""
        tree = ast.parse(self._text, LEARNER_FILENAME)
        helper_names = {n.name for n in tree.body if isinstance(n, ast.FunctionDef)}
        pending: list[tuple[ast.AST, list[str]]] = [(node, []) for node in tree.body]
        while pending:
            node, parameters = pending.pop()
            if isinstance(node, ast.FunctionDef):
                parameters = [argument.arg for argument in node.args.args]
                if node.returns:
                    key = f"{ast.unparse(node.args)} -> {ast.unparse(node.returns)}"
                    yield Feature("signature", key), self._get_header_span(node)
            elif isinstance(node, ast.stmt) and _is_compared(node):
                key = sys.intern(_normalize_statement(node, parameters, helper_names))
                yield Feature("statement", key), self._get_header_span(node)
            if isinstance(node, ast.Raise | ast.Assert):
                for child in ast.walk(node):
                    if isinstance(child, ast.Constant) and isinstance(child.value, str):
                        key = " ".join(split_words(child.value))
                        yield Feature("comment", key), self._get_span(child, child)
            for name in _BLOCK_FIELDS:
                pending += [(child, parameters) for child in getattr(node, name, ())]

    def _get_header_span(self, node: ast.stmt) -> Span:
        """Return the span of `node`, without the body of a compound statement."""
        if not any(hasattr(node, name) for name in _BLOCK_FIELDS):
            return self._get_span(node, node)
        headers = (c for c in ast.iter_child_nodes(node) if isinstance(c, ast.expr | ast.withitem))
        parts = [part for c in headers for part in ast.walk(c) if isinstance(part, ast.expr)]
        return self._get_span(node, max(parts, key=lambda n: (n.end_lineno, n.end_col_offset)))

    def _get_span(self, first: ast.stmt | ast.expr, last: ast.stmt | ast.expr) -> Span:
        return (
            self._get_offset(first.lineno, first.col_offset),
            self._get_offset(last.end_lineno or 0, last.end_col_offset or 0),
        )

    def _get_offset(self, line: int, byte_count: int) -> int:
        return self._offsets[line - 1] + len(self._lines[line - 1].encode()[:byte_count].decode())


def _is_compared(node: ast.stmt) -> bool:
    """Return whether `node` is neither a docstring nor a statement without content of its own."""
    if isinstance(node, ast.Expr | ast.Return):
        return not isinstance(node.value, ast.Constant | ast.Name | None)
    return not isinstance(node, ast.ClassDef) and any(
        isinstance(child, ast.expr | ast.withitem) for child in ast.iter_child_nodes(node)
    )


def _normalize_statement(statement: ast.stmt, parameters: list[str], helpers: set[str]) -> str:
    """Return `statement` without its body, with `parameters` and variables replaced by numbers."""
    variables: dict[str, int] = {}

    def dump_node(node: object) -> str:
        match node:
            case ast.Name(name) | ast.arg(name):
                if name in parameters:
                    return f"p{parameters.index(name)}"
                return f"v{variables.setdefault(name, len(variables))}"
            case ast.Call(ast.Name(name), args, keywords) if name not in {*helpers, *parameters}:
                return f"{name}({dump_node(args)} {dump_keywords(keywords)})"
            case ast.Call(function, args, keywords):
                return f"{dump_node(function)}({dump_node(args)} {dump_keywords(keywords)})"
            case ast.AnnAssign(target, _, ast.expr() as value):
                return dump_node(ast.Assign([target], value))
            case ast.Return(ast.expr() as value):  # The same as `result = value; return result`.
                return dump_node(ast.Assign([ast.Name("<result>")], value))
            case ast.JoinedStr() | ast.Constant(str()):
                return "str"
            case ast.AST():
                skipped = _IGNORED_FIELDS + _BLOCK_FIELDS * (node is statement)
                fields = [value for name, value in ast.iter_fields(node) if name not in skipped]
                return type(node).__name__ + dump_node(fields)
            case list():
                return f"[{' '.join(map(dump_node, node))}]"
        return str(node)

    def dump_keywords(keywords: list[ast.keyword]) -> str:
        return dump_node(sorted(keywords, key=lambda keyword: keyword.arg or ""))

    return dump_node(statement)
