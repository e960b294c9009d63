"""Time a rebuild after editing one chapter, against a full build: `python -m benchmarks.site`."""

import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.timing import print_header, print_row, run_command, time_call
from book.extensions.pages import PROJECT_ROOT

if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        clone = Path(directory, "project")
        subprocess.run(["git", "clone", "--quiet", PROJECT_ROOT, clone], check=True)
        shutil.copytree(PROJECT_ROOT / "node_modules", clone / "node_modules", symlinks=True)
        build_site = partial(run_command, sys.executable, "-m", "book.tools.build", cwd=clone)
        build_site()  # One-time downloads are not timed.
        shutil.rmtree(clone / "_build")
        full = time_call(build_site)
        chapter = nbformat.read(clone / "book/04_descent.ipynb", 4)
        next(cell for cell in chapter.cells if cell.cell_type == "code").source += "\n# Edited."
        nbformat.write(chapter, clone / "book/04_descent.ipynb")
        rebuild = time_call(build_site)
    print_header("Both languages", "After one edit", "Full build", "Ratio", "Target")
    print_row("`make site`", f"{rebuild:.1f} s", f"{full:.1f} s", f"{rebuild / full:.2f}×", "0.33×")
