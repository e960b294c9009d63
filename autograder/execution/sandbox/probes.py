"""What `Exercise.observe` may use. `drawing` converts an answer's figures to plain data."""

from collections import OrderedDict
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import numpy as np

# A probe imports `replay`, and a confined process cannot read its file.
from autograder.execution.sandbox import replay  # noqa: F401
from autograder.execution.sandbox.runtime_patches import ignore_call, patch_attributes
from autograder.execution.sandbox.singular_matrices import (
    reject_singular_inversions as reject_singular_inversions,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def drawing(answer: Callable[..., Any], *args: Any) -> list[dict[str, Any]]:
    """Call `answer(*args)` and describe each set of axes that it drew on.

    Each description has `points` (k, 2), from scatter plots and markers; `lines`, a list of
    (k, 2) arrays; `bars` (k, 3) as left, width and height; `contours`, a list of
    `{"level", "points"}`; `xlabel`, `ylabel`, `xscale`, `yscale` and `legend`.
    """
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf
    from matplotlib.figure import Figure

    figures: list[Any] = []
    # Clearing axes replaces their patch, so what was shown or saved before that is kept.
    descriptions: dict[object, dict[str, Any]] = {}
    shown_count, original_savefig = 0, Figure.savefig
    create_manager: Callable[..., Any] = plt.new_figure_manager

    def record_figure(*args: Any, **kwargs: Any) -> Any:
        """Keep each new figure: a `show` or `close` that was imported by name may close it."""
        manager = create_manager(*args, **kwargs)
        figures.append(manager.canvas.figure)
        return manager

    def describe_figures(*selected: Figure) -> None:
        for axes in (axes for figure in selected for axes in figure.axes):
            if axes.has_data() and axes.get_label() != "<colorbar>":
                descriptions[axes.patch] = _describe_axes(axes)

    def show_figure(*args: Any, **kwargs: Any) -> None:
        nonlocal shown_count
        describe_figures(*figures[shown_count:])
        shown_count = len(figures)
        plt.figure()  # As in a notebook.

    def save_figure(figure: Figure, *args: Any, **kwargs: Any) -> None:
        describe_figures(figure)
        with suppress(FileNotFoundError, PermissionError):  # A directory of the learner's machine.
            original_savefig(figure, *args, **kwargs)

    with patch_attributes(
        (plt, "new_figure_manager", record_figure),
        (plt, "close", ignore_call),
        (plt, "show", show_figure),
        (Figure, "savefig", save_figure),
        (Gcf, "figs", OrderedDict()),  # Hides the open figures, even from `plt.figure(1)`.
    ):
        try:
            result = answer(*args)
        finally:
            Gcf.destroy_all()
    for item in result if isinstance(result, tuple) else [result]:
        if (figure := getattr(item, "figure", None)) is not None and figure not in figures:
            figures.append(figure)
    describe_figures(*figures)
    return list(descriptions.values())


def _describe_axes(axes: Axes) -> dict[str, Any]:
    from matplotlib.collections import LineCollection, PathCollection
    from matplotlib.contour import ContourSet
    from matplotlib.lines import AxLine
    from matplotlib.patches import Rectangle

    points: list[Any] = [np.empty((0, 2))]
    lines: list[Any] = []
    contours: list[dict[str, Any]] = []
    for line in axes.lines:
        # axhline and axline span the axes, and hold their endpoints in the axes' own coordinates.
        xy = np.asarray(line.get_xydata(), dtype=float)
        if line.get_transform() != axes.transData:
            axes.autoscale_view()
            xy = axes.transData.inverted().transform(line.get_transform().transform(xy))
        if isinstance(line, AxLine) and xy[0, 0] != xy[1, 0]:  # It is infinite.
            x_limits, coefficients = axes.get_xlim(), np.polyfit(xy[:, 0], xy[:, 1], 1)
            xy = np.column_stack([x_limits, np.polyval(coefficients, x_limits)])
        if line.get_marker() not in ("None", "none", "", " ", None):
            points.append(xy)
        if line.get_linestyle() != "None" and line.get_linewidth() > 0:
            lines.append(xy)
    for collection in axes.collections:
        if isinstance(collection, ContourSet):
            for level, path in zip(collection.levels, collection.get_paths(), strict=False):
                contours.append({"level": level, "points": path.vertices})
        elif isinstance(collection, PathCollection):
            points.append(np.asarray(collection.get_offsets(), dtype=float))
        elif isinstance(collection, LineCollection):
            lines.extend(collection.get_segments())
    bars = [
        (bar.get_x(), bar.get_width(), bar.get_height())
        for bar in axes.patches
        if isinstance(bar, Rectangle)
    ]
    legend = axes.get_legend() or next(iter(axes.figure.legends), None)
    return {
        "points": np.vstack(points),
        "lines": lines,
        "bars": np.reshape(bars, (-1, 3)),
        "contours": contours,
        "xlabel": axes.get_xlabel() or axes.figure.get_supxlabel(),
        "ylabel": axes.get_ylabel() or axes.figure.get_supylabel(),
        "xscale": axes.get_xscale(),
        "yscale": axes.get_yscale(),
        "legend": [text.get_text() for text in legend.get_texts()] if legend else [],
    }
