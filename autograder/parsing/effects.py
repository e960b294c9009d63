"""Find the state outside a learner's variables that a statement may read or change.

Each such resource has a name: one of the constants below, or that of a top-level package.
"""

import re
import sys
from collections.abc import Iterable
from typing import NamedTuple

from autograder.parsing.references import Reference, References

FILES, RANDOM, INTERPRETER, IMPORT_PATH = "<files>", "<random>", "<interpreter>", "<import path>"

# A call into one of these changes no state, unless its name matches a pattern below. Any use of
# another package may change that package, and may read and write files.
STATELESS_PACKAGES = frozenset(
    """IPython __future__ abc autograder cmath collections contextlib copy csv dataclasses datetime
    enum fractions functools io itertools joblib json math matplotlib mpl_toolkits numbers numpy
    operator pandas pickle pprint pylab random re scipy seaborn sklearn solutions statistics
    statsmodels string sys textwrap time timeit torch tqdm typing warnings""".split()  # noqa: SIM905
)
_SETTER = re.compile(r"set(?!diff|xor|_num_|_default_device)\w*|register\w*")
# Their settings affect only appearance, and may select a backend that the grader lacks.
_PLOTTING_PACKAGES = ("matplotlib", "pylab", "seaborn")
_FILE_ACCESS = r"open\w*|memmap|FileIO|[A-Z]\w*(File|Store)"
_FILE_READER = re.compile(
    rf"{_FILE_ACCESS}|load(txt|mat|_files|_npz)?|(im|mm)?read|read_\w+|genfromtxt|from_?(file|regex)"
)
_FILE_WRITER = re.compile(
    rf"{_FILE_ACCESS}|(im)?save(fig|mat|txt|z\w*|_npz)?|dump|mmwrite|write_\w+|\w+Writer|tofile"
    r"|to_(csv|excel|feather|hdf|html|json|latex|parquet|pickle|sql|string|xml)"
)
_OS_PATH_FUNCTION = re.compile(r"abspath|basename|dirname|expanduser|getcwd|join|realpath|sep")
_RANDOM_CALL = re.compile(r"rand\w*|(manual_)?seed")

# These reach a variable or a function's code without naming it.
_REFLECTIVE_NAMES = {"__builtins__", "__import__", "eval", "exec", "globals", "locals", "vars"}
_REFLECTIVE_PACKAGES = frozenset(
    ["__main__", "builtins", "ctypes", "gc", "importlib", "inspect", "mock", "runpy", "unittest"]
)
_REFLECTIVE_ATTRIBUTES = frozenset(
    """__closure__ __code__ __defaults__ __globals__ __kwdefaults__ __subclasses__ _getframe
    f_globals run_cell user_ns""".split()  # noqa: SIM905
)
REFLECTION_IDENTIFIERS = _REFLECTIVE_NAMES.union(
    _REFLECTIVE_PACKAGES, _REFLECTIVE_ATTRIBUTES, ["get_ipython", "modules", "query"]
)
"""A reflective program contains at least one of these."""


class Effects(NamedTuple):
    """The resources of one statement, the bodies of its functions included."""

    read_resources: set[str]
    written_resources: set[str]
    is_idempotent: bool
    """False if a second execution in one process may have another result."""
    is_reflective: bool


def find_effects(
    source: str, references: References, library_uses: Iterable[Reference], may_escape: bool
) -> Effects:
    """Return the effects of the statement with `source` and `references`.

    `library_uses` are its uses of imported names, fully qualified. If `may_escape`, a library
    object that is passed as a value may have an attribute set elsewhere.
    """
    root_names = {use.path[0] for use in references.uses}
    names = references.attributes | (root_names & {"get_ipython", "open"})
    # Both `patches` and `settings` are writes, but repeating a setting changes nothing.
    reads, patches, settings = set[str](), set[str](), set[str]()
    is_reflective = bool(root_names & _REFLECTIVE_NAMES or names & _REFLECTIVE_ATTRIBUTES)
    for path, role in library_uses:
        package, *attributes = path
        names.update(attributes)
        resource = INTERPRETER if package == "sys" else package
        reads.add(resource)
        if package in _REFLECTIVE_PACKAGES or path[:2] == ("sys", "modules"):
            is_reflective = True
        elif package == "sys" and attributes[:1] in (["path"], ["meta_path"]):
            settings.add(IMPORT_PATH)
        elif package == "os" and any(map(_OS_PATH_FUNCTION.fullmatch, attributes)):
            pass
        elif package not in STATELESS_PACKAGES:
            reads.add(FILES)
            patches |= {package, FILES}
        elif role == "store" or (role == "value" and (may_escape or not attributes)):
            patches.add(resource)
        elif package not in _PLOTTING_PACKAGES and any(map(_SETTER.fullmatch, attributes)):
            settings.add(resource)
        if "default_rng" not in attributes and any(map(_RANDOM_CALL.fullmatch, path)):
            reads.add(RANDOM)
            settings.add(RANDOM)
    if any(map(_FILE_READER.fullmatch, names)):
        reads.add(FILES)
    if any(map(_FILE_WRITER.fullmatch, names)):
        patches.add(FILES)
    if "get_ipython" in names:  # A shell command, or a magic that has no translation.
        patches |= {FILES, "os"} if "env'" in source else {FILES}
        is_reflective |= "push" in names or "_magic('run'" in source
    if {path[0] for _, path in references.imports} - STATELESS_PACKAGES - sys.stdlib_module_names:
        reads.add(IMPORT_PATH)
    # In `table.query("x > @limit")`, pandas reads the caller's variable.
    is_reflective |= bool(names & {"eval", "query"}) and bool(re.search(r"['\"].*@\w", source))
    return Effects(reads, patches | settings, not (patches or is_reflective), is_reflective)
