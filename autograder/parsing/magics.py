"""Translate IPython's magics and shell escapes to Python, with line numbers preserved."""

import ast
import re
import textwrap

# Code without a match is not worth the slow import of IPython.
_IPYTHON_SYNTAX = re.compile(r"^[ \t]*([%!?]|>>>|In \[)|=[ \t]*[%!]|\?[ \t]*$", re.MULTILINE)
# Often the only magic in a notebook. Removing it first saves the import of IPython.
_MATPLOTLIB_MAGIC = re.compile(r"^%matplotlib\b.*", re.MULTILINE)
# Alone in a cell, a magic needs no percent sign. IPython's transformer does not handle that.
_AUTOMAGIC = re.compile(r"\A((?:cd|env|run|time|timeit) +[^\s=].*\n*)\Z")
_STRING = r"""(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
_MAGIC_CALL = re.compile(
    rf"(?m)get_ipython\(\)\.run_(?:line|cell)_magic(\({_STRING}(?:, {_STRING}){{1,2}}\))$"
)
_OPTIONS = re.compile(r"\A(?:\s*(?:-[nrplsTD]\s*[\w.]+|-[cqot]|--[\w-]+)(?=\s|\Z))*\s*")
_WRITEFILE = re.compile(r"\s*%%(?:writefile|file)[ \t]+(-a[ \t]+)?(?:\./)?(\w+)\.py[ \t]*\n")
_MAX_DEPTH = 10

# These run their code once, in the notebook's namespace.
_WRAPPER_MAGICS = frozenset(["capture", "debug", "prun", "time"])
# These cannot change the result of an answer.
_IGNORED_MAGICS = frozenset(
    """autoreload autosave conda config history html javascript js latex load_ext ls
    lsmagic magic markdown matplotlib pdb pinfo pinfo2 pip precision psearch pwd reload_ext reset
    svg tensorboard who who_ls whos xmode""".split()  # noqa: SIM905
)
_PYLAB_CODE = "import numpy, numpy as np, matplotlib, matplotlib.pyplot as plt; from pylab import *"


def find_written_module(source: str) -> tuple[str, bool, str] | None:
    """For a `%%writefile` cell `source`, return the module name, the append flag and the code."""
    match = _WRITEFILE.match(source)
    return (match[2], bool(match[1]), source[match.end() - 1 :]) if match else None


def transform_syntax(source: str, depth: int = 0) -> str:
    """Return `source`, nested in `depth` magics, as Python. Unknown magics call `get_ipython()`."""
    source = _AUTOMAGIC.sub(r"%\1", _MATPLOTLIB_MAGIC.sub("", source))
    if depth > _MAX_DEPTH or not _IPYTHON_SYNTAX.search(source):
        return source
    blank_line_count = source[: len(source) - len(source.lstrip())].count("\n")
    try:
        from IPython.core.inputtransformer2 import TransformerManager

        transformed = str(TransformerManager().transform_cell(source))
    except ImportError, SyntaxError, ValueError, RuntimeError:  # Pyodide has no IPython.
        return source
    return "\n" * blank_line_count + expand_magic_calls(transformed, depth)


def expand_magic_calls(source: str, depth: int = 0) -> str:
    """Replace each `get_ipython().run_line_magic('time', 'f()')` in `source` by its code."""

    def expand_call(match: re.Match[str]) -> str:
        try:
            name, argument, *body = ast.literal_eval(match[1])
        except SyntaxError, ValueError:
            return match[0]
        return _translate_magic(name, argument, "".join(body), depth + 1) or match[0]

    return _MAGIC_CALL.sub(expand_call, source) if "get_ipython" in source else source


def _translate_magic(name: str, argument: str, body: str, depth: int) -> str | None:
    if name in _IGNORED_MAGICS:
        return "None"
    if name in _WRAPPER_MAGICS and body:
        return "\n" + transform_syntax(textwrap.dedent(body), depth)
    if name in _WRAPPER_MAGICS:
        return transform_syntax(_OPTIONS.sub("", argument), depth).strip() or "None"
    if name == "timeit":  # Like timeit's own function, a class body keeps its bindings local.
        code = "\n" + textwrap.indent(body, "    ") if body else _OPTIONS.sub("", argument)
        return None if "-o" in argument.split() else f"class _timeit: {code}"
    if name == "run" and (script := re.fullmatch(r"(?:\./)?(\w+)(?:\.py)?\s*", argument)):
        return f"from {script[1]} import *"
    if name == "aimport":
        return f"import {argument}" if re.fullmatch(r"[\w.]+", argument) else "None"
    return _PYLAB_CODE if name == "pylab" else None
