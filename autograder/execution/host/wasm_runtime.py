"""Download Pyodide and NumPy's wheel once, verify them, and build the runtime from them."""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.core.errors import InputError
from autograder.core.i18n import _
from autograder.core.paths import ROOT_DIRECTORY

PYODIDE_VERSION = "314.0.8"
NUMPY_VERSION = "2.6.0"
PIP_PLATFORM = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]
_WHEEL_NAME = f"numpy-{NUMPY_VERSION}-cp314-cp314-pyemscripten_2026_0_wasm32.whl"
_SHA256_BY_NAME = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
    _WHEEL_NAME: "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
}
_SCRIPTS = sorted(Path(__file__).parent.glob("wasm_*.mjs"))
# All that the sandbox holds of this package: no exercise and no answer.
_PACKAGE_PATTERNS = ("__init__.py*", "core/*.py", "execution/*.py", "execution/sandbox/*.py")
# Lets `replayLinking` choose the address of a dynamic library.
_ALLOCATOR = b"var getMemory=size=>{"
_ALLOCATOR_PATCH = b"if(globalThis.recordedMemoryBase)return globalThis.recordedMemoryBase;"
# NumPy's default integer is as wide as a pointer, so `np.array([50000]) ** 2` would overflow. At
# these offsets in the pinned module, an `i32.const` selects it: for the value of a Python `int`
# (twice), for a weakly typed one, and for `dtype=int`.
_NUMPY_CORE = "numpy/_core/_multiarray_umath."
_DEFAULT_INTEGER_OFFSETS = (703607, 703643, 703675, 858719)
_INT32_TYPE_NUMBER, _INT64_TYPE_NUMBER = 7, 9
_MAX_UNUSED_SECONDS = 7 * 24 * 3600
_DENO_OPTIONS = (
    "--quiet --no-prompt --no-config --no-lock --no-remote --no-npm --no-code-cache --deny-import "
    "--v8-flags=--stack-size=3500"  # In kB. Deno's main thread has 4 MB on Windows.
)


def find_deno() -> str:
    """Return the path of Deno, or raise `InputError`."""
    try:
        from deno import find_deno_bin

        return str(find_deno_bin())
    except ImportError, FileNotFoundError:
        message = _(
            "`--sandbox wasm` needs Deno. Run `pip install deno pip`. Or pass `--unconfined` to "
            "let students' code run with all your rights."
        )
        raise InputError(message) from None


def build_deno_command(*options: str) -> list[str]:
    """Return the command to run in the runtime's directory, with Deno's additional `options`."""
    permission = "--allow-read=."  # Deno would split an absolute path at a comma.
    return [find_deno(), "run", *_DENO_OPTIONS.split(), permission, *options, "wasm_main.mjs"]


def build_deno_environment(directory: Path) -> dict[str, str]:
    """Return an environment in which Deno keeps its caches and storage in `directory`."""
    names = ["DENO_DIR", "HOME", "TEMP", "TMP", "TMPDIR", "USERPROFILE"]
    inherited = {name: os.environ[name] for name in ["SYSTEMROOT"] if name in os.environ}
    flags = {"DENO_NO_UPDATE_CHECK": "1", "DENO_NO_PACKAGE_JSON": "1", "NO_COLOR": "1"}
    return dict.fromkeys(names, str(directory)) | inherited | flags


def prepare_runtime() -> Path:
    """Return the cached directory of the runtime. The first call downloads and builds it."""
    find_deno()
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve() / "linreg"
    downloads = cache / f"pyodide-{PYODIDE_VERSION}-numpy-{NUMPY_VERSION}"
    sources = [path.read_bytes() for path in (Path(__file__), *_SCRIPTS, *_list_package_files())]
    digest = hashlib.sha256(b"".join([*sources, version("lazy_loader").encode()])).hexdigest()
    runtime = cache / f"wasm-{digest[:16]}"
    try:
        if not runtime.exists():
            _create_directory(downloads, _download_files)
            _create_directory(runtime, lambda staging: _build_runtime(downloads, staging))
            _delete_unused_runtimes(cache)
        with suppress(OSError):  # The cache may be read-only.
            os.utime(runtime)
    except (OSError, subprocess.CalledProcessError) as error:
        lines = str(getattr(error, "stderr", None) or error).strip().splitlines()
        message = _(
            "The WebAssembly sandbox could not be set up. Its first use downloads Pyodide from npm "
            "and NumPy from PyPI. Connect to the internet, or copy {path} from a machine that has "
            "it. Error: {detail}"
        )
        raise InputError(message.format(path=downloads, detail=" ".join(lines)[-400:])) from None
    return runtime


def _delete_unused_runtimes(cache: Path) -> None:
    """Delete from `cache` the runtimes of other versions, unless they were used recently."""
    for runtime in cache.glob("wasm-*"):
        with suppress(OSError):
            if time.time() - runtime.stat().st_mtime > _MAX_UNUSED_SECONDS:
                shutil.rmtree(runtime.rename(runtime.with_suffix(".unused")))


def _create_directory(directory: Path, fill: Callable[[Path], None]) -> None:
    """Create `directory` atomically with `fill`, unless it exists."""
    if not directory.exists():
        directory.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=directory.parent) as parent:
            (staging := Path(parent, directory.name)).mkdir()
            fill(staging)
            if not directory.exists():  # A concurrent run may have created it.
                staging.rename(directory)


def _run_command(command: list[str], directory: Path, environment: dict[str, str]) -> None:
    subprocess.run(
        command, cwd=directory, env=environment, check=True, capture_output=True, errors="replace"
    )


def _download_files(directory: Path) -> None:
    """Download into `directory` with Deno and pip, which follow the user's registry settings."""
    print(_("Downloading Pyodide and NumPy for the sandbox. This happens once."), file=sys.stderr)
    parent = directory.parent
    environment = os.environ | {"DENO_DIR": str(parent / "deno"), "NO_COLOR": "1"}
    deno = [find_deno(), "cache", "--no-config", "--no-lock", f"npm:pyodide@{PYODIDE_VERSION}"]
    _run_command(deno, parent, environment)
    for path in parent.glob(f"deno/npm/**/pyodide/{PYODIDE_VERSION}/*"):
        if path.name in _SHA256_BY_NAME:
            shutil.copy(path, directory)
    pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--only-binary=:all:"]
    _run_command([*pip, *PIP_PLATFORM, f"numpy=={NUMPY_VERSION}"], directory, environment)
    message = _("{name}, as downloaded, has the wrong checksum. Check your npm and pip registries.")
    _verify_files(directory, message)


def _verify_files(directory: Path, message: str) -> None:
    """Raise `InputError` with `message` unless each file in `directory` has its pinned checksum."""
    for name, expected in _SHA256_BY_NAME.items():
        if hashlib.sha256((directory / name).read_bytes()).hexdigest() != expected:
            raise InputError(message.format(name=name, path=directory))


def _list_package_files() -> list[Path]:
    package = ROOT_DIRECTORY / "autograder"
    return sorted(path for pattern in _PACKAGE_PATTERNS for path in package.glob(pattern))


def _widen_default_integer(module: bytes) -> bytes:
    """Return NumPy's core `module` with int64 as its default integer, as on the host."""
    patched = bytearray(module)
    for offset in _DEFAULT_INTEGER_OFFSETS:
        assert patched[offset] == _INT32_TYPE_NUMBER, f"offset {offset} is for another wheel"
        patched[offset] = _INT64_TYPE_NUMBER
    return bytes(patched)


def _read_site_packages(wheel_path: Path) -> Iterator[tuple[str, bytes]]:
    with zipfile.ZipFile(wheel_path) as wheel:
        for name in wheel.namelist():
            if name.endswith((".py", ".so")) and "/tests/" not in name:
                data = wheel.read(name)
                yield name, _widen_default_integer(data) if name.startswith(_NUMPY_CORE) else data
    for file in distribution("lazy_loader").files or []:
        if file.suffix == ".py":
            yield file.as_posix(), file.read_binary()
    for path in _list_package_files():
        yield path.relative_to(ROOT_DIRECTORY).as_posix(), path.read_bytes()


def _build_runtime(downloads: Path, directory: Path) -> None:
    _verify_files(downloads, _("{name} has the wrong checksum. Delete {path}, and try again."))
    for name in _SHA256_BY_NAME.keys() - {_WHEEL_NAME}:
        shutil.copy(downloads / name, directory)
    for script in _SCRIPTS:
        shutil.copy(script, directory)
    glue = directory / "pyodide.asm.mjs"
    glue.write_bytes(glue.read_bytes().replace(_ALLOCATOR, _ALLOCATOR + _ALLOCATOR_PATCH))
    files = dict(_read_site_packages(downloads / _WHEEL_NAME))
    (directory / "files.bin").write_bytes(b"".join(files.values()))
    (directory / "files.json").write_text(json.dumps([(n, len(d)) for n, d in files.items()]))
    command = [*build_deno_command("--allow-write=."), "build"]
    _run_command(command, directory, build_deno_environment(directory.parent))
