// The figure that compares pooled, parallel and separate lines. `penguin_data.py` computes every fit.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import { BACKGROUND, DASHED, FOREGROUND, PRIMARY, SECONDARY, TERTIARY, drawCurve, drawPoints } from "./marks.js";
import { formatNumber, predict } from "./model.js";

const DEPTH_DOMAIN = [12.5, 22];
const COLORS = [PRIMARY, SECONDARY, TERTIARY];
const [POOLED, PARALLEL] = [0, 1];

const formatGrams = (kilograms) => formatNumber(1000 * kilograms, 0);
const drawSegment = (theta, ends, style) => drawCurve(ends.map((x) => [x, predict(theta, x)]), style);

/** Draw the line `theta` over the range of `points`, with an outline that separates it from them. */
function drawGroupLine(theta, points, color) {
  const depths = points.map(([depth]) => depth);
  const ends = [Math.min(...depths), Math.max(...depths)];
  return [
    drawSegment(theta, ends, { stroke: BACKGROUND, strokeWidth: 6 }),
    drawSegment(theta, ends, { stroke: color, strokeWidth: 3 }),
  ];
}

function drawSpecies(points, group) {
  const color = COLORS[group];
  if (group === 1) return drawPoints(points, { fill: "none", stroke: color, strokeWidth: 1.1, r: 2.5 });
  if (group === 2) return Plot.dot(points, { symbol: "square", fill: color, fillOpacity: 0.45, r: 2.6 });
  return drawPoints(points, { fill: color, fillOpacity: 0.5, r: 2.5 });
}

function selectNote(model, percent) {
  if (percent === 100) return "centred";
  if (model === POOLED) return percent === 0 ? "pooled" : "moving";
  return model === PARALLEL ? "parallel" : "separate";
}

export const defineGroupLines = ({ species, offsets, percents, fits }) => ({
  title: _("One line, parallel lines or separate lines"),
  panels: [{ shape: "wide", alt: _("Body mass against bill depth for three species of penguin, with fitted lines.") }],
  legend: {
    "dot primary": _("Adélie"),
    "ring secondary": _("Chinstrap"),
    "square tertiary": _("Gentoo"),
    "line dashed": _("Pooled line"),
  },
  controls: {
    model: { label: _("Model"), initial: POOLED, choices: [_("Pooled"), _("Parallel"), _("Separate")] },
    centring: { label: _("Centre each species"), initial: 0, choices: percents.map((percent) => `${percent}%`) },
  },
  buttons: [{ label: _("Play"), from: { centring: 0 }, to: { centring: percents.length - 1 }, seconds: 3 }],
  notes: {
    pooled: _("The pooled line falls, because Gentoo penguins are heavy and have shallow bills."),
    moving: _("Only the species' means move, yet the pooled slope changes."),
    parallel: _("With an intercept for each species, the common slope is positive."),
    separate: _("With an interaction, each species has its own slope. Gentoo's is the steepest."),
    centred: _("The species' means coincide, so the pooled slope equals that of the parallel lines."),
  },
  computeView({ model, centring }) {
    const fraction = percents[centring] / 100;
    const groups = species.map((points, group) =>
      points.map((point) => point.map((value, axis) => value + fraction * offsets[group][axis])),
    );
    const { lines, rmse } = fits[centring][model];
    const [pooledLine] = fits[centring][POOLED].lines;
    return {
      plots: [{
        x: { domain: DEPTH_DOMAIN, label: _("Bill depth (mm)") },
        y: { domain: [2.5, 6.5], label: _("Body mass (kg)") },
        marks: [
          groups.map(drawSpecies),
          model === POOLED ? [] : groups.map((points, group) => drawGroupLine(lines[group], points, COLORS[group])),
          drawSegment(pooledLine, DEPTH_DOMAIN, { stroke: FOREGROUND, strokeWidth: 2, strokeDasharray: DASHED }),
        ],
      }],
      readouts: {
        pooled: [_("Pooled slope"), formatGrams(pooledLine[1])],
        adelie: [_("Adélie slope"), formatGrams(lines[0][1])],
        chinstrap: [_("Chinstrap slope"), formatGrams(lines[1][1])],
        gentoo: [_("Gentoo slope"), formatGrams(lines[2][1])],
        rmse: [_("RMSE (g)"), formatGrams(rmse)],
      },
      note: selectNote(model, percents[centring]),
    };
  },
});
