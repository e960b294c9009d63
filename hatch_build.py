"""Compile the gettext catalogues. Hatch runs this for a wheel, and `make` for a clone."""

from pathlib import Path
from typing import Any

import polib
from hatchling.builders.hooks.plugin.interface import BuildHookInterface

LOCALE_DIRECTORY = Path(__file__).parent / "autograder" / "locale"


def compile_catalogues() -> None:
    """Merge the `.po` files of each language into its `LC_MESSAGES/linreg.mo`."""
    for directory in {path.parent for path in LOCALE_DIRECTORY.glob("*/*.po")}:
        merged = polib.POFile()
        merged.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
        for path in sorted(directory.glob("*.po")):
            merged.extend(polib.pofile(path))
        (directory / "LC_MESSAGES").mkdir(exist_ok=True)
        merged.save_as_mofile(str(directory / "LC_MESSAGES" / "linreg.mo"))


class CatalogueHook(BuildHookInterface[Any]):
    """Compiles the catalogues before a build."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        compile_catalogues()


if __name__ == "__main__":
    compile_catalogues()
