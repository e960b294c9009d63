"""The options of `pytest --pyargs autograder --submission FILE`.

pytest loads this into every run in the environment, so it imports little.
"""

import pytest

from autograder.execution.host.launcher import SubprocessLauncher

LAUNCHER = pytest.StashKey[SubprocessLauncher]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """Add the options to `parser`, under names that other plugins are unlikely to use."""
    group = parser.getgroup("linreg", "the linear regression course")
    group.addoption("--submission", metavar="FILE", help="the .py or .ipynb file to check")
    group.addoption("--linreg-only", metavar="IDS", help="exercise ids or chapters, such as 3,4")
    group.addoption("--linreg-lang", metavar="CODE", help="the language of the feedback")


def pytest_configure(config: pytest.Config) -> None:
    """If `config` has a submission, start its process now, so that it is ready for the tests."""
    if config.getoption("submission"):
        launcher = config.stash[LAUNCHER] = SubprocessLauncher().__enter__()
        config.add_cleanup(launcher.__exit__)
