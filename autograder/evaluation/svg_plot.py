"""Plot the actual and the expected curve as a small SVG, since the page has no matplotlib."""

import html

import numpy as np
from numpy.typing import ArrayLike

from autograder.core.exercise import Picture
from autograder.core.i18n import _

_WIDTH, _HEIGHT = 420, 260
_LEFT, _RIGHT, _TOP, _BOTTOM = 64, 404, 30, 216
_ACTUAL_STYLE = 'stroke="#c2410c" stroke-width="2.5"'
_EXPECTED_STYLE = 'stroke="#1d4ed8" stroke-width="2" stroke-dasharray="6 4"'


def _stack_finite_points(x: ArrayLike, y: ArrayLike) -> np.ndarray:
    points = np.column_stack([np.ravel(x), np.ravel(y)]).astype(float)[:500]
    return points.compress(np.isfinite(points).all(axis=1), axis=0)


def render_comparison(actual: Picture, expected: Picture) -> str:
    """Return `actual` and `expected` on one pair of axes. Far outliers of `actual` are clipped."""
    actual_points = _stack_finite_points(actual.x, actual.y)
    expected_points = _stack_finite_points(expected.x, expected.y)
    data_points = _stack_finite_points(*expected.points) if expected.points else expected_points[:0]
    trusted_points = np.vstack([expected_points, data_points])
    margin = 4 * np.ptp(trusted_points, axis=0) + 1e-9
    bounds = trusted_points.min(axis=0) - margin, trusted_points.max(axis=0) + margin
    visible_points = np.vstack([trusted_points, actual_points.clip(*bounds)])
    low, high = visible_points.min(axis=0), visible_points.max(axis=0)
    scale = np.array([_RIGHT - _LEFT, _TOP - _BOTTOM]) / np.maximum(high - low, 1e-9)

    def to_pixels(points: np.ndarray) -> np.ndarray:
        return np.asarray(((points - low) * scale + [_LEFT, _BOTTOM]).clip(-1e5, 1e5).round(1))

    def render_curve(points: np.ndarray, style: str) -> str:
        path = " ".join(f"{x},{y}" for x, y in to_pixels(points))
        return f'<polyline points="{path}" fill="none" clip-path="url(#frame)" {style}/>'

    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{_HEIGHT}" '
            f'viewBox="0 0 {_WIDTH} {_HEIGHT}" font-family="sans-serif" font-size="12">',
            f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="6" fill="#fff"/>',
            f'<clipPath id="frame"><rect y="{_TOP - 3}" width="{_WIDTH}" '
            f'height="{_BOTTOM - _TOP + 6}"/></clipPath>',
            f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#888"/>',
            *(
                f'<circle cx="{x}" cy="{y}" r="3.5" fill="#555"/>'
                for x, y in to_pixels(data_points)
            ),
            render_curve(actual_points, _ACTUAL_STYLE),
            render_curve(expected_points, _EXPECTED_STYLE),
            *_render_labels(expected, low, high),
            "</svg>",
        ]
    )


def _render_labels(picture: Picture, low: np.ndarray, high: np.ndarray) -> list[str]:
    def render_text(
        x: float, y: float, text: str, anchor: str = "middle", attributes: str = ""
    ) -> str:
        return (
            f'<text x="{x}" y="{y}" text-anchor="{anchor}" {attributes}>{html.escape(text)}</text>'
        )

    middle = (_TOP + _BOTTOM) / 2
    return [
        render_text(_LEFT, _BOTTOM + 16, f"{low[0]:.3g}"),
        render_text(_RIGHT, _BOTTOM + 16, f"{high[0]:.3g}"),
        render_text(_LEFT - 6, _BOTTOM + 4, f"{low[1]:.3g}", "end"),
        render_text(_LEFT - 6, _TOP + 4, f"{high[1]:.3g}", "end"),
        render_text((_LEFT + _RIGHT) / 2, _HEIGHT - 12, picture.xlabel),
        render_text(-middle, 20, picture.ylabel, attributes='transform="rotate(-90)"')
        if len(picture.ylabel) > 1  # A lone letter is hard to read on its side.
        else render_text(_LEFT - 16, middle, picture.ylabel),
        f'<path d="M120 14h28" {_ACTUAL_STYLE}/><path d="M240 14h28" {_EXPECTED_STYLE}/>',
        render_text(154, 18, _("yours"), "start"),
        render_text(274, 18, _("expected"), "start"),
    ]
