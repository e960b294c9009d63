"""Runs in Pyodide at build time, from `js/precompile.js`: bytecode depends on the interpreter.

Compiling takes half of the start-up time. Bytecode is larger than source, so only the modules
that a check imports are compiled.
"""

import importlib
import py_compile
import sys
import zipfile
from pathlib import Path

LIBRARY_IMPORTS = ("asttokens", "numpy.random", "parso")
STDLIB_IMPORTS = ("difflib", "fractions", "gettext", "html", "json", "signal", "struct", "symtable")


def precompile_archive(source_path: str, target_path: str, import_root: str) -> None:
    """Copy a zip that is imported from `import_root`, with bytecode for each imported module."""
    for name in LIBRARY_IMPORTS + STDLIB_IMPORTS:
        importlib.import_module(name)
    imported_paths = {getattr(module, "__file__", None) for module in list(sys.modules.values())}
    with zipfile.ZipFile(source_path) as source, zipfile.ZipFile(target_path, "w") as target:
        for name in source.namelist():
            data = source.read(name)
            if name.endswith(".py") and f"{import_root}/{name}" in imported_paths:
                name, data = f"{name}c", _compile_source(data, f"{import_root}/{name}")
            target.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)


def _compile_source(source: bytes, path: str) -> bytes:
    """Return the `.pyc` of `source`, without a timestamp, so that the build is reproducible."""
    Path("module.py").write_bytes(source)
    mode = py_compile.PycInvalidationMode.UNCHECKED_HASH
    py_compile.compile("module.py", "module.pyc", path, doraise=True, invalidation_mode=mode)
    return Path("module.pyc").read_bytes()
