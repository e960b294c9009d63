"""A workbook's first code cell, which provides `check` and the data wherever they are missing."""

import json
from collections.abc import Sequence

from autograder.core.exercise import Exercise
from autograder.core.i18n import _, get_language
from autograder.parsing.cells import SETUP_FUNCTION

# The project is not on PyPI, so it is never installed by name. This must parse on Python 3.10.
_TEMPLATE = """\
# {comment}
def {function}():
    import importlib.util, pathlib, shutil, urllib.request, zipfile

    if not importlib.util.find_spec("autograder"):
        url, installer = {url}, {{}}
        wheels = sorted(pathlib.Path().glob("linreg_course*.whl"), key=lambda p: p.stat().st_mtime)
        try:
            wheel = wheels[-1] if wheels or not url else urllib.request.urlretrieve(url)[0]
            exec(zipfile.Path(wheel, "autograder/handouts/standalone.py").read_bytes(), installer)
        except (LookupError, OSError, zipfile.BadZipFile) as error:
            cause = f"\\n{{wheels[-1] if wheels else url}}: {{error}}" if wheels or url else ""
            raise RuntimeError({message} + cause) from None
        installer["install_package"](wheel, {extras}, {language})
    root = pathlib.Path(importlib.util.find_spec("autograder").origin).parents[1]
    pathlib.Path("data").mkdir(exist_ok=True)
    for path in root.glob("solutions/data/*.csv"):
        if not pathlib.Path("data", path.name).exists():
            shutil.copy(path, "data")


{function}()"""


def build_setup_cell(exercises: Sequence[Exercise], package_url: str = "") -> str:
    """Return the cell for `exercises`. It downloads `package_url` if no wheel is beside it."""
    packages = {name.partition(".")[0] for exercise in exercises for name in exercise.needs}
    values = {
        "url": package_url,
        "extras": ",".join(sorted({"sklearn", "tables"} | (packages & {"torch"}))),
        "language": get_language(),
        "message": _(
            "The course's package is missing. Download it from the website's page on setting up, "
            "put it beside this notebook (in Colab, upload it under Files), and run this cell "
            "again. If you have installed it, start Jupyter from that environment."
        ),
    }
    return _TEMPLATE.format(
        comment=_("Run this cell first. It sets up `check` and the data, and is not graded."),
        function=SETUP_FUNCTION,
        **{name: json.dumps(value, ensure_ascii=False) for name, value in values.items()},
    )
