"""The container for work that needs a library which Pyodide lacks."""

import re
import tomllib

from packaging.requirements import Requirement

from autograder.batch.container import CONTAINER_FILE
from autograder.core.paths import ROOT_DIRECTORY


def test_the_container_installs_every_library_that_grading_needs():
    project = tomllib.loads((ROOT_DIRECTORY / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [project["optional-dependencies"][name] for name in ("sklearn", "tables", "torch")]
    requirements = map(Requirement, sum(extras, project["dependencies"]))
    expected = {
        requirement.name
        for requirement in requirements
        if not requirement.marker or requirement.marker.evaluate({"sys_platform": "linux"})
    }
    assert expected <= set(re.findall(r"[\w-]+", CONTAINER_FILE.read_text("utf-8")))
