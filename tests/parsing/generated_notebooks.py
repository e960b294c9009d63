"""Generate notebooks in which `cost` depends on state that other cells change.

A notebook combines kinds of state, ways to reach that state, ways to execute a change and ways to
read the result, so most combinations appear in no hand-written test.
"""

import itertools
import random
import textwrap
from typing import NamedTuple


class State(NamedTuple):
    """In each template, `$` is a unique prefix, `@@` the object and `VALUE` a number."""

    setup: str
    read: str
    writes: list[str]
    handle: str = "$s"


STATES = [
    State(
        "$s = {'h': 1}", "$s['h']", ["@@['h'] = VALUE", "@@.update(h=VALUE)", "@@['h'] *= VALUE"]
    ),
    State("$s = [1]", "$s[-1]", ["@@.append(VALUE)", "@@[-1] *= VALUE", "list.append(@@, VALUE)"]),
    State("$s = (0, [1])", "$s[1][0]", ["@@[1][0] = VALUE", "@@[1].insert(0, VALUE)"]),
    State(
        "$s = np.ones(2)",
        "$s[0]",
        ["@@.fill(VALUE)", "np.multiply(@@, VALUE, out=@@)", "np.copyto(@@[:1], VALUE)"],
    ),
    State(
        "class $K:\n    h = 1\n    def fit(self, h):\n        self.h = h\n        return self\n"
        "$s = $K()",
        "$s.h",
        ["@@.fit(VALUE)", "$r = @@.fit(VALUE)", "@@.h *= VALUE", "type(@@).h = VALUE"],
    ),
    State("class $s:\n    h = 1", "$s().h", ["@@.h = VALUE", "setattr(@@, 'h', VALUE)"]),
    State(
        "class $K:\n    h = 1\n    def set(self, h):\n        self.__class__.h = h\n$s = $K()",
        "$K.h",
        ["@@.set(VALUE)"],
    ),
    State(
        "class $s:\n    h = [1]\n    def __init__(self, h):\n        self.h.append(h)",
        "$s.h[-1]",
        ["@@(VALUE)"],
    ),
    State(
        "class $s:\n    def get(self):\n        return 1",
        "$s().get()",
        ["@@.get = lambda self: VALUE"],
    ),
    State("def $s():\n    return getattr($s, 'h', 1)", "$s()", ["@@.h = VALUE"]),
    State("def $s(h=1):\n    return h", "$s()", ["@@.__defaults__ = (VALUE,)"]),
    State(
        "def $s(h=None, seen=[1]):\n    seen += [h] * bool(h)\n    return seen[-1]",
        "$s()",
        ["@@(VALUE)"],
    ),
    State(
        "def $make():\n    h = 1\n    def put(new):\n        nonlocal h\n        h = new\n"
        "    return put, lambda: h\n$s, $get = $make()",
        "$get()",
        ["@@(VALUE)"],
    ),
    State(
        "$h = 1\ndef $s(new):\n    global $h\n    $h *= new",
        "$h",
        ["@@(VALUE)", "globals()['$h'] = VALUE"],
    ),
    State(
        "def $get():\n    return 1\ndef $s(new):\n    global $get\n    $get = lambda: new",
        "$get()",
        ["@@(VALUE)"],
    ),
    State("import math as $s", "getattr($s, '$h', 1)", ["@@.$h = VALUE"]),
    State("import numpy", "getattr(np.linalg, '$h', 1)", ["@@.$h = VALUE"], "numpy.linalg"),
    State("import builtins\nbuiltins.$h = 1", "$h", ["@@.$h *= VALUE"], "builtins"),
    State("import os", "float(os.getenv('$h', 1))", ["@@.environ['$h'] = 'VALUE'"], "os"),
    State(
        "from pathlib import Path\n$s = Path('$h.txt')\n$s.write_text('1 1')",
        "np.loadtxt('$h.txt')[-1]",
        [
            "@@.write_text('1 VALUE')",
            "np.savetxt('$h.txt', [1, VALUE])",
            "with @@.open('a') as $f: $f.write(' VALUE' if ' ' in @@.read_text() else '\\n1')",
        ],
    ),
    State(
        "%%writefile $m.py\nh = 1\ndef put(v):\n    global h\n    h = v\n---\nimport $m as $s",
        "$s.h",
        ["@@.put(VALUE)", "@@.h = VALUE"],
    ),
    State(
        "%%writefile $m.py\nd = {'h': 1}\ndef get():\n    return d['h']\n---\n"
        "from $m import d as $s, get as $get",
        "$get()",
        ["@@['h'] *= VALUE"],
    ),
    State("$s = iter([1, 0.5, 2] * 30)\n$h = [1]", "$h[0]", ["next(@@)", "$h[0] = next(@@)"]),
]

# Each is a statement to run first, and an expression for the object. `#` is another unique prefix.
ACCESS_PATHS = [
    ("", "@@"),
    ("", "@@"),
    ("#a = @@", "#a"),
    ("#a = [@@]", "#a[0]"),
    ("#a = {}\n---\n#a['k'] = @@", "#a['k']"),
    ("#a = []\n---\n#a.append(@@)", "#a[0]"),
    ("def #a():\n    return @@", "#a()"),
    ("def #a(x=@@):\n    return x", "#a()"),
    ("for #a in [@@]:\n    pass", "#a"),
    ("class #a:\n    x = [@@]", "#a.x[0]"),
    ("#a = lambda: @@", "#a()"),
    ("print(#a := @@)", "#a"),
]
# `BODY` is indented to where it stands. `LINE` is the same statement, inside a line.
TRIGGERS = [
    "BODY",
    "BODY",
    "def #f():\n    BODY\n---\n#f()",
    "def #f():\n    BODY\n---\nprint(#f())",
    "def #f():\n    BODY\ndef #g():\n    return #f()\n---\n#r = [#g() for _ in range(2)]",
    "def #f():\n    BODY\n#t = {'k': #f}\n---\n#t['k']()",
    "def #f(_):\n    BODY\n---\nlist(map(#f, [0]))",
    "def #f():\n    BODY",
    "def #f():\n    BODY\n    yield\n#g = #f()\n---\nnext(#g)",
    "class #C:\n    def __init__(self):\n        BODY\n---\n#C()",
    "class #C:\n    @property\n    def p(self):\n        BODY\n#o = #C()\n---\n#o.p",
    "class #C:\n    def __init_subclass__(cls):\n        BODY\n---\nclass #D(#C):\n    pass",
    "class #C:\n    BODY",
    "def #d(f):\n    BODY\n    return f\n---\n@#d\ndef #f():\n    pass",
    "def #f():\n    BODY\n---\ndef #g(x=#f()):\n    pass",
    "if __name__ == '__main__':\n    BODY",
    "for #i in range(2):\n    BODY",
    "try:\n    1 / 0\nexcept ZeroDivisionError:\n    BODY",
    "if False:\n    BODY",
    'exec("LINE")',
    "%time LINE",
    "%%time\nBODY",
    "%%capture\n%%time\nBODY",
    "def #f():\n    BODY\n---\n#r = %time #f()",
    "def #f():\n    BODY\n---\n%timeit -n 1 -r 1 #f()",
]
# Each is a statement to run first, and an expression for the number.
READERS = [
    ("", "READ"),
    ("", "READ"),
    ("#v = READ", "#v"),
    ("def #v():\n    return READ", "#v()"),
    ("def #v(x=READ):\n    return x", "#v()"),
    ("#v = lambda: READ", "#v()"),
    ("def #v():\n    return READ\n---\n#v = #v()", "#v"),
    ("def #v():\n    return 7\n---\n#t = [lambda: READ]\n---\n#v = #t[0]", "#v()"),
    ("class #V:\n    def get(self):\n        return READ", "#V().get()"),
    ("class #V:\n    h = [READ]", "#V().h[0]"),
    ("#v = 1\n---\n#v *= READ", "#v"),
]
ANSWERS = [
    "def cost(X, y, theta):\n    return FACTOR * np.mean((X @ theta - y) ** 2)",
    "cost = lambda X, y, theta: FACTOR * np.mean((X @ theta - y) ** 2)",
    "def J(X, y, theta):\n    return FACTOR * np.mean((X @ theta - y) ** 2)\n---\ncost = J",
    "def make():\n    return lambda X, y, theta: FACTOR * np.mean((X @ theta - y) ** 2), 0\n"
    "---\ncost, unused = make()",
    "def cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)\n---\n"
    "def scale(f):\n    return lambda *args: FACTOR * f(*args)\n---\ncost = scale(cost)",
]
UNRELATED_CELLS = [
    "X = np.ones((3, 2))\ny = np.arange(3.0)",
    "total = 0\nfor i in range(3):\n    total += i",
    "np.random.seed(1)\nnoise = np.random.rand(3)",
    "%precision 3",
    "display(np.pi)",
    "def unused_helper(x):\n    return x",
]


def generate_notebook(seed):
    """Return the source of each cell."""
    rng = random.Random(seed)
    prefixes = (f"n{number}_" for number in itertools.count())
    chains, factors = [], []
    for state in rng.sample(STATES, rng.randint(1, 2)):
        prefix = next(prefixes)
        steps = [_generate_change(state, rng, next(prefixes)) for _ in range(rng.randint(1, 3))]
        reader_prefix = next(prefixes)
        setup, factor = (
            part.replace("#", reader_prefix).replace("READ", state.read)
            for part in rng.choice(READERS)
        )
        chain = [state.setup, *_interleave([*steps, setup.split("\n---\n")], rng)]
        chains.append("\n---\n".join(chain).replace("$", prefix).split("\n---\n"))
        factors.append(factor.replace("$", prefix))
    answer = rng.choice(ANSWERS).replace("FACTOR", " * ".join(factors)).split("\n---\n")
    cells = _interleave([*chains, answer, rng.sample(UNRELATED_CELLS, 2)], rng)
    return ["import numpy as np", *filter(None, cells)]


def _generate_change(state, rng, prefix):
    access_setup, handle = (part.replace("@@", state.handle) for part in rng.choice(ACCESS_PATHS))
    statement = rng.choice(state.writes).replace("@@", handle)
    statement = statement.replace("VALUE", rng.choice(["0.5", "0.5", "2", "0.25"]))
    trigger = rng.choice(TRIGGERS)
    # `%timeit` undoes assignments to globals, and the grader does not.
    if ("\\" in statement and "LINE" in trigger) or (
        "timeit" in trigger and "global" in state.setup
    ):
        trigger = "BODY"
    lines = (
        textwrap.indent(statement, line.removesuffix("BODY")) if line.endswith("BODY") else line
        for line in trigger.replace("LINE", statement).split("\n")
    )
    return "\n---\n".join([access_setup, "\n".join(lines)]).replace("#", prefix).split("\n---\n")


def _interleave(sequences, rng):
    """Merge `sequences` at random, and keep the order within each."""
    order = [iterator for sequence in sequences for iterator in [iter(sequence)] * len(sequence)]
    rng.shuffle(order)
    return [next(iterator) for iterator in order]
