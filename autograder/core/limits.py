"""The resource limits of one submission. Each exercise sets its own timeout."""

from typing import NamedTuple


class Limits(NamedTuple):
    """The limits of a submission's process. The field names are keys of an assignment file."""

    memory_mb: int = 1024
    """In addition to the memory of the preloaded libraries."""
    threads: int = 64
    file_mb: int = 64
    """For each file, and for the scratch directory as a whole."""
