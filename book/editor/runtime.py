"""Write the page's Python runtime: Pyodide, NumPy, `autograder` and `solutions`."""

import io
import json
import shutil
import subprocess
import sys
import zipfile
import zlib
from collections.abc import Iterator
from importlib.metadata import distribution
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from autograder.execution.host.wasm_runtime import NUMPY_VERSION, PIP_PLATFORM
from book.edition.settings import load_edition
from book.edition.student_package import build_replacement_files, is_package_file
from book.extensions.javascript import NODE_MODULES, run_esbuild
from book.extensions.pages import PROJECT_ROOT

EDITOR_DIRECTORY = Path(__file__).parent
PYODIDE_DIRECTORY = NODE_MODULES / "pyodide"
CACHE_DIRECTORY = NODE_MODULES / ".cache" / "linreg"
LIBRARIES = ("asttokens", "lazy_loader", "markdown-it-py", "mdit-py-plugins", "mdurl", "parso")
SESSION_MODULES = (
    "cell_session.py",
    "examples.py",
    "handout.py",
    "handout_directory.py",
    "kernel_session.py",
    "session.py",
    "watchdog.py",
    "workbook.py",
    "workbook_cells.py",
)
PYODIDE_SCRIPTS = ("pyodide.mjs", "pyodide.asm.mjs")
PYODIDE_DATA = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")


def fetch_numpy_wheel() -> Path:
    """Return NumPy's wheel for Pyodide, which pip downloads on the first call."""
    pattern = f"numpy-{NUMPY_VERSION}-*.whl"
    if not any(CACHE_DIRECTORY.glob(pattern)):
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
        arguments = [*PIP_PLATFORM, f"--dest={CACHE_DIRECTORY}", f"numpy=={NUMPY_VERSION}"]
        subprocess.run([*pip, *arguments], check=True)
    return next(CACHE_DIRECTORY.glob(pattern))


def _read_library_files() -> Iterator[tuple[str, bytes]]:
    """Yield the files that NumPy and `LIBRARIES` need at run time, and their licenses."""
    with zipfile.ZipFile(fetch_numpy_wheel()) as wheel:
        for name in wheel.namelist():
            path = PurePosixPath(name)
            is_needed = path.suffix in (".py", ".so") or "licenses" in path.parts
            if is_needed and "tests" not in path.parts:
                yield name, wheel.read(name)
    for library in LIBRARIES:
        for file in distribution(library).files or []:
            if file.suffix in (".py", ".txt") or file.name.startswith("LICENSE"):
                yield file.as_posix(), file.read_binary()


def _read_course_files() -> Iterator[tuple[str, bytes]]:
    for name in SESSION_MODULES:  # Without `__init__.py`, which imports Sphinx.
        yield f"book/editor/{name}", (EDITOR_DIRECTORY / name).read_bytes()
    files = {
        path: path.read_bytes()
        for package in ("autograder", "solutions")
        for path in sorted((PROJECT_ROOT / package).rglob("*.*"))
        if is_package_file(path)
    }
    for path, content in (files | build_replacement_files(load_edition().withheld_ids)).items():
        yield path.relative_to(PROJECT_ROOT).as_posix(), content


def _build_zip(files: Iterator[tuple[str, bytes]]) -> bytes:
    """Return a reproducible zip of `files`, given as names and contents."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files:
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def compute_cache_key() -> int:
    """Return a checksum of every input of `_build_interpreter`."""
    scripts = [EDITOR_DIRECTORY / "precompile.py", EDITOR_DIRECTORY / "js/precompile.js"]
    paths = [Path(__file__), PYODIDE_DIRECTORY / "package.json", *scripts]
    versions = " ".join(distribution(library).version for library in LIBRARIES).encode()
    return zlib.crc32(versions + b"".join(path.read_bytes() for path in paths))


def _build_interpreter() -> Path:
    """Return a cached directory of Pyodide and the precompiled libraries."""
    directory = CACHE_DIRECTORY / f"pyodide-{compute_cache_key():08x}"
    if not directory.exists():
        CACHE_DIRECTORY.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=CACHE_DIRECTORY) as parent:
            staging = Path(parent, directory.name)
            staging.mkdir()
            for name in (*PYODIDE_SCRIPTS, *PYODIDE_DATA):
                shutil.copy(PYODIDE_DIRECTORY / name, staging)
            (staging / "libraries.zip").write_bytes(_build_zip(_read_library_files()))
            subprocess.run(["node", EDITOR_DIRECTORY / "js/precompile.js", staging], check=True)
            if not directory.exists():  # A concurrent build may have created it.
                staging.rename(directory)
    return directory


def write_runtime(directory: Path) -> None:
    """Write the runtime into `directory`, with a `manifest.json` of what `worker.js` fetches.

    The URL of each large file changes with its content, so a browser may cache it indefinitely.
    """
    interpreter, course_zip = _build_interpreter(), _build_zip(_read_course_files())
    pyodide = f"{interpreter.name}/"
    archives = [f"{pyodide}libraries.zip", f"course-{zlib.crc32(course_zip):08x}.zip"]
    shutil.rmtree(directory, ignore_errors=True)
    shutil.copytree(interpreter, directory / pyodide)
    (directory / archives[1]).write_bytes(course_zip)
    downloads = [*(pyodide + name for name in PYODIDE_DATA), *archives]
    sizes = {name: (directory / name).stat().st_size for name in downloads}
    manifest = {"pyodide": pyodide, "archives": archives, "sizes": sizes}
    (directory / "manifest.json").write_text(json.dumps(manifest), "utf-8")
    scripts = [EDITOR_DIRECTORY / "js" / name for name in ("worker.js", "kernel.js")]
    run_esbuild(*scripts, "--format=esm", f"--outdir={directory}")
