"""The location of the course's own packages."""

from pathlib import Path

ROOT_DIRECTORY = Path(__file__).parents[2]
"""The directory that holds both packages: the repository, or `site-packages`."""
PACKAGE_NAMES = ("autograder", "solutions")
PACKAGE_DIRECTORIES = tuple(ROOT_DIRECTORY / name for name in PACKAGE_NAMES)


def list_package_files() -> list[Path]:
    """Return every file of the `autograder` and `solutions` packages."""
    paths = (path for directory in PACKAGE_DIRECTORIES for path in directory.rglob("*.*"))
    return sorted(path for path in paths if "__pycache__" not in path.parts and path.is_file())
