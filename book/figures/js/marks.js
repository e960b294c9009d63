// Colors, axes and Plot marks that several figures share. `figures.css` defines the colors.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import { computeContour, formatNumber, predict } from "./model.js";

export const [PRIMARY, SECONDARY, TERTIARY, MUTED, FOREGROUND, BACKGROUND] = [
  "primary", "secondary", "tertiary", "muted", "foreground", "background",
].map((name) => `var(--figure-${name})`);
export const DASHED = "7 5";
export const MAX_KM = 12.5;
export const MAX_MINUTES = 55;

export const createTripAxes = (maxMinutes = MAX_MINUTES) => ({
  x: { domain: [0, MAX_KM], label: _("Distance (km)") },
  y: { domain: [0, maxMinutes], label: _("Time (minutes)") },
});

export const createThetaReadouts = ([intercept, slope]) => ({
  intercept: [_("Intercept θ₀"), formatNumber(intercept)],
  slope: [_("Slope θ₁"), formatNumber(slope)],
});

export const drawPoints = (points, options) => Plot.dot(points, { r: 2.8, fill: MUTED, clip: true, ...options });

export const drawMarker = (point, fill) => drawPoints([point], { r: 5, fill, stroke: BACKGROUND });

export const drawCurve = (points, options) =>
  Plot.line(points, { stroke: PRIMARY, strokeWidth: 2.5, clip: true, ...options });

export const drawRegressionLine = (theta, options) =>
  drawCurve([0, MAX_KM].map((x) => [x, predict(theta, x)]), options);

/** Draw a translucent contour at each of `levels`, so that the shade deepens towards the minimum. */
export function drawContours(surface, levels) {
  const style = { fill: PRIMARY, fillOpacity: 0.055, strokeOpacity: 0.45, strokeWidth: 1 };
  return levels.map((level) => drawCurve(computeContour(surface, level), style));
}

export const drawOptimum = (surface) =>
  Plot.dot([surface.optimum], { symbol: "times", r: 5, stroke: FOREGROUND, strokeWidth: 2 });

/** Return Plot options for labelled contours of `surface` over intercept and slope, under `marks`. */
export function createContourPlot(surface, interceptDomain, marks) {
  const levels = [5, 10, 30, 100, 300, 1000];
  const [intercept, slope] = surface.optimum;
  const [[a, b], [c, d]] = surface.axes;
  const unitHeight = Math.abs(a * d - b * c) / Math.hypot(a, b); // From the optimum up to J = minCost + 1.
  const labels = Plot.text(levels.slice(2, -1), {
    x: intercept,
    y: (level) => slope + unitHeight * Math.sqrt(level - surface.minCost),
    text: (level) => `J = ${level}`,
    fontSize: 11, fill: FOREGROUND, dy: -6,
  });
  return {
    x: { domain: interceptDomain, label: _("Intercept θ₀") },
    y: { domain: [-1, 7], label: _("Slope θ₁") },
    grid: false,
    marks: [drawContours(surface, levels), labels, marks, drawOptimum(surface)],
  };
}

/** Return Plot options for a bar for each `{ label, value, text, color }`, clipped at `maxValue`. */
export function createBarPlot(bars, maxValue) {
  const position = { y: "label", x: ({ value }) => Math.min(value, maxValue) };
  const hasTextInside = ({ value }) => value > 0.75 * maxValue;
  const text = ({ value, text }) => (value > maxValue ? `${text} →` : text);
  return {
    x: { domain: [0, maxValue], axis: null },
    y: { domain: bars.map(({ label }) => label), label: null, tickSize: 0, padding: 0.2 },
    color: { type: "identity" },
    grid: false,
    marginLeft: 70, marginTop: 0, marginBottom: 0,
    marks: [
      Plot.barX(bars, { y: "label", x: maxValue, fill: MUTED, fillOpacity: 0.12, rx: 3 }),
      Plot.barX(bars, { ...position, fill: "color", rx: 3 }),
      Plot.text(bars.filter((bar) => !hasTextInside(bar)), { ...position, text, textAnchor: "start", dx: 6 }),
      Plot.text(bars.filter(hasTextInside), { ...position, text, textAnchor: "end", dx: -6, fill: BACKGROUND }),
    ],
  };
}
