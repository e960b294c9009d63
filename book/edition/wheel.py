"""Build the wheel that the site offers."""

import re
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.wheel import WheelBuilder

from book.edition.student_package import build_replacement_files, is_package_file
from book.extensions.pages import PROJECT_ROOT

_METADATA_FILES = ("LICENSE", "README.md", "hatch_build.py", "pyproject.toml")


def list_wheel_sources() -> list[Path]:
    """Return the project's files that the wheel holds."""
    return [Path(file.path) for file in WheelBuilder(str(PROJECT_ROOT)).recurse_included_files()]


def build_wheel(directory: Path, withheld_ids: frozenset[str]) -> Path:
    """Write to `directory` the course's wheel without the answers to `withheld_ids`."""
    if not withheld_ids:
        return _run_builder(PROJECT_ROOT, directory)
    paths = list(filter(is_package_file, list_wheel_sources()))
    paths += (PROJECT_ROOT / name for name in _METADATA_FILES)
    files = {path: path.read_bytes() for path in paths} | build_replacement_files(withheld_ids)
    # pip skips a wheel whose version is installed, so each set of ids has a local version.
    suffix = b"+edition.%08x" % zlib.crc32(" ".join(sorted(withheld_ids)).encode())
    pyproject = PROJECT_ROOT / "pyproject.toml"
    files[pyproject] = re.sub(rb'(?m)^version = "[^"+]+', rb"\g<0>" + suffix, files[pyproject])
    with TemporaryDirectory() as staging:
        for path, content in files.items():
            target = Path(staging, path.relative_to(PROJECT_ROOT))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(content)
        return _run_builder(Path(staging), directory)


def _run_builder(project_root: Path, directory: Path) -> Path:
    builder = WheelBuilder(str(project_root))
    (wheel_path,) = builder.build(directory=str(directory), versions=["standard"])
    return Path(wheel_path)
