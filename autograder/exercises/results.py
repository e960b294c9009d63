"""Normalize the results that several exercises measure."""

import numpy as np


def elide_extra_results(actual: object, n: int) -> object:
    """Replace the one or two values that follow a theta of `n` entries in `actual` by "..."."""
    match actual:
        case [np.ndarray() as theta, *extras] if theta.size == n and len(extras) in (1, 2):
            return [theta, "..."]
    return actual
