// The figure of repeated samples and their confidence intervals. `coverage_data.py` fits each sample.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import {
  DASHED, FOREGROUND, MUTED, PRIMARY, SECONDARY, createTripAxes, drawPoints, drawRegressionLine,
} from "./marks.js";
import { computeMean, formatNumber, predict } from "./model.js";

const TRUE_STYLE = { stroke: FOREGROUND, strokeWidth: 1.5, strokeDasharray: DASHED };

const getColor = ({ covers }) => (covers ? PRIMARY : SECONDARY);

function computeIntervals(fits, quantile, trueSlope) {
  return fits.map(([, slope, standardError], index) => {
    const [low, high] = [slope - quantile * standardError, slope + quantile * standardError];
    return { number: index + 1, slope, low, high, covers: low <= trueSlope && trueSlope <= high };
  });
}

/** Draw each interval. One that excludes the true slope also has a dot, so color is not the only cue. */
function drawIntervals(intervals) {
  const ends = { x: "number", y1: "low", y2: "high", strokeWidth: 1.5, clip: true };
  const { true: covering = [], false: excluding = [] } = Object.groupBy(intervals, ({ covers }) => covers);
  return [
    Plot.ruleX(covering, { ...ends, stroke: PRIMARY, strokeOpacity: 0.6 }),
    Plot.ruleX(excluding, { ...ends, stroke: SECONDARY }),
    drawPoints(excluding.map(({ number, slope }) => [number, slope]), { r: 2.2, fill: SECONDARY }),
  ];
}

export const defineIntervalCoverage = ({ trueTheta, percents, noise, designs }) => ({
  title: _("Each sample gives another interval"),
  panels: [
    { shape: "half", alt: _("The latest sample of trips, its fitted line and the true line.") },
    { shape: "half", alt: _("The confidence interval for the slope from each sample, and the true slope.") },
  ],
  legend: {
    "line dashed": _("True model"),
    "line primary": _("Interval contains the true slope"),
    "line secondary": _("Interval excludes it"),
  },
  controls: {
    sampleCount: { label: _("Samples drawn"), initial: 29, min: 1, max: noise.length },
    sizeIndex: { label: _("Trips per sample"), initial: 0, choices: designs.map(({ km }) => `${km.length}`) },
    levelIndex: { label: _("Confidence level"), initial: 2, choices: percents.map((percent) => `${percent}%`) },
  },
  buttons: [{ label: _("Draw 100 samples"), from: { sampleCount: 1 }, to: { sampleCount: noise.length }, seconds: 6 }],
  notes: {
    covers: _("The latest interval contains the true slope."),
    excludes: _("The latest interval excludes the true slope. Nothing in its sample reveals that."),
  },
  computeView({ sampleCount, sizeIndex, levelIndex }) {
    const { km, fits, quantiles } = designs[sizeIndex];
    const intervals = computeIntervals(fits.slice(0, sampleCount), quantiles[levelIndex], trueTheta[1]);
    const latest = intervals.at(-1);
    const trips = km.map((x, index) => [x, predict(trueTheta, x) + noise[sampleCount - 1][index]]);
    const samplePlot = {
      ...createTripAxes(),
      marks: [
        drawPoints(trips),
        drawRegressionLine(fits[sampleCount - 1], { stroke: getColor(latest) }),
        drawRegressionLine(trueTheta, TRUE_STYLE),
      ],
    };
    const intervalPlot = {
      x: { domain: [0, noise.length + 1], label: _("Sample number") },
      y: { domain: [1, 5], label: _("Slope θ₁") },
      marks: [
        Plot.ruleX([latest.number], { stroke: MUTED, strokeWidth: 7, strokeOpacity: 0.2 }),
        drawIntervals(intervals),
        Plot.ruleY([trueTheta[1]], TRUE_STYLE),
      ],
    };
    return {
      plots: [samplePlot, intervalPlot],
      readouts: {
        coveringCount: [_("Contain the true slope"), `${intervals.filter(({ covers }) => covers).length} / ${sampleCount}`],
        meanWidth: [_("Mean width"), formatNumber(computeMean(intervals.map(({ low, high }) => high - low)))],
        slope: [_("Latest slope"), formatNumber(latest.slope)],
      },
      note: latest.covers ? "covers" : "excludes",
    };
  },
});
