"""The top-level statements that one answer needs: the output of parsing, and the input of a run."""

from typing import NamedTuple


class Statement(NamedTuple):
    """One top-level statement of a submission."""

    source: str
    location: str
    """The label of its cell or file."""
    line: int
    bound_names: frozenset[str]
    only_writes_files: bool = False
    """Whether it can affect the answer only through a file."""
    preserved_name: str = ""
    """The name of the learner's function, which this import from a library must not rebind."""


class Script(NamedTuple):
    """The statements that one answer needs, from the main module and from each helper module."""

    statements: list[Statement]
    helper_modules: dict[str, list[Statement]]
    function_names: frozenset[str] = frozenset()
    """Names that keep their last callable value, despite `cost = cost(X, y, theta)`."""
    needs_own_process: bool = False
    """Whether it changes files or libraries, and so must not follow another script that does."""

    @property
    def all_statements(self) -> list[Statement]:
        """The statements of the main module, then those of each helper module."""
        return [*self.statements, *(s for module in self.helper_modules.values() for s in module)]
