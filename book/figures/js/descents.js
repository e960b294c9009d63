// Figures of gradient descent on the contours of the cost.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import {
  DASHED, FOREGROUND, SECONDARY, createContourPlot, createThetaReadouts, drawContours, drawCurve,
  drawMarker, drawOptimum, drawPoints,
} from "./marks.js";
import { computeMean, formatNumber, runDescent } from "./model.js";

const BASELINE_STYLE = { stroke: FOREGROUND, strokeWidth: 1.2, strokeDasharray: DASHED };

const createPanels = () => [
  { shape: "half", alt: _("The path of the descent over the contours of the cost.") },
  { shape: "half", alt: _("The cost after each step, on a logarithmic scale.") },
];

const createLegend = () => ({ "line faint": _("Contour"), cross: _("Minimum"), "line secondary": _("Descent") });

/** Drop most late steps, which overlap and are slow to paint. The odd stride preserves a zigzag. */
const downsamplePath = (points) =>
  points.filter((point, step) => step <= 80 || step % 15 === 0 || step === points.length - 1);

/** Draw a path, with a dot for each early step. If `isDense`, only its last steps are bold. */
const drawPath = (points, isDense = false) => [
  drawCurve(downsamplePath(points), { stroke: SECONDARY, strokeWidth: isDense ? 0.4 : 1.5 }),
  drawCurve(points.slice(-3), { stroke: SECONDARY, strokeWidth: 1.5 }),
  drawPoints(points.slice(0, 81), { r: 2, fill: SECONDARY }),
  drawMarker(points.at(-1), SECONDARY),
];

/** Return [step, J − `offset`] along `path`, kept positive for a logarithmic axis. */
const listCosts = (path, offset = 0) => path.map(([, , cost], step) => [step, Math.max(cost - offset, 1e-9)]);

const createRange = (start, stop, step) =>
  Array.from({ length: Math.ceil((stop - start) / step) }, (item, index) => start + index * step);

/** Return at most five evenly spaced powers of ten within [`min`, `max`]. */
function listPowersOfTen([min, max]) {
  const [first, last] = [Math.round(Math.log10(min)), Math.floor(Math.log10(max))];
  const stride = Math.ceil((last - first) / 4);
  return createRange(first, last + 1, stride).map((exponent) => Number(`1e${exponent}`));
}

const formatTick = (value) => (value < 1e5 ? String(value) : value.toExponential().replace("+", ""));

const createCostPlot = (label, stepCount, domain, marks) => ({
  x: { domain: [0, stepCount], label: _("Step") },
  y: { type: "log", domain, label, ticks: listPowersOfTen(domain), tickFormat: formatTick },
  marks,
});

/** Return axes centered on [x, y] with equal scales, so that a circle is drawn as a circle. */
function createEqualAxes([x, y], xSpan, { width, height }, xLabel, yLabel) {
  const ySpan = (xSpan * height) / width;
  return {
    x: { domain: [x - xSpan / 2, x + xSpan / 2], label: xLabel },
    y: { domain: [y - ySpan / 2, y + ySpan / 2], label: yLabel },
    grid: false,
  };
}

const drawExcessContours = (surface, excessCosts) =>
  drawContours(surface, excessCosts.map((excess) => surface.minCost + excess));

const STEP_COUNTS = [[0, 20, 1], [20, 50, 2], [50, 200, 10], [200, 1050, 50]].flatMap((range) => createRange(...range));

export const defineDescentSteps = ({ trips, surface }) => ({
  title: _("Gradient descent, step by step"),
  panels: createPanels(),
  legend: { ...createLegend(), "line dashed": _("Lowest cost") },
  controls: {
    rate: { label: _("Learning rate α"), initial: 0.01, min: 0.001, max: 0.04, step: 0.001 },
    stepCount: { label: _("Steps taken"), initial: 3, max: STEP_COUNTS.at(-1), stops: STEP_COUNTS },
  },
  buttons: [
    { label: _("Step on"), by: { stepCount: 1 } },
    { label: _("Play"), from: { stepCount: 0 }, to: { stepCount: STEP_COUNTS.at(-1) }, seconds: 9 },
  ],
  notes: {
    start: _("The descent starts at θ = (0, 0). Take a step."),
    early: _("Each step follows the negative gradient at the current θ. Take some more."),
    monotonic: _("The cost falls fast across the contours, then slowly along the valley."),
    oscillating: _("Each step overshoots the valley, but by less than the last. J still falls."),
    diverging: _("Each step overshoots by more than the last. The descent diverges."),
    converged: _("The descent has converged: the gradient is almost zero, and so are the steps."),
  },
  computeView({ rate, stepCount }) {
    const path = runDescent(trips, rate, stepCount);
    const cost = path.at(-1)[2];
    // A browser cannot draw a line that extends millions of pixels past the panel.
    const visiblePath = path.filter((row) => row[2] < 1e7);
    const overshoot = rate * surface.curvatures[1];
    const regime = overshoot > 2 ? "diverging" : overshoot > 1 ? "oscillating" : stepCount < 6 ? "early" : "monotonic";
    const costMarks = [Plot.ruleY([surface.minCost], BASELINE_STYLE), drawPath(listCosts(path))];
    return {
      plots: [
        createContourPlot(surface, [-1, 9], drawPath(visiblePath, overshoot > 1.7)),
        createCostPlot(_("Cost J"), Math.max(10, stepCount), [1, Math.max(1e4, cost ** 1.05)], costMarks),
      ],
      readouts: { ...createThetaReadouts(path.at(-1)), cost: [_("Cost J"), formatNumber(cost)] },
      note: stepCount === 0 ? "start" : cost < 1.0005 * surface.minCost ? "converged" : regime,
    };
  },
});

export const defineScalingValley = ({ runs }) => ({
  title: _("Feature scaling makes the contours round"),
  panels: createPanels(),
  legend: createLegend(),
  controls: {
    runIndex: {
      label: _("Divide the weight by"),
      initial: 2,
      choices: runs.map(({ divisor }) => `${formatNumber(divisor, 0)} g`),
    },
  },
  buttons: [{ label: _("Standardise"), to: { runIndex: runs.length - 1 }, seconds: 2 }],
  notes: {
    illConditioned: _("High curvature in one direction forces a small learning rate, so the other is slow."),
    intermediate: _("As the standard deviations get closer, a larger learning rate is safe."),
    wellConditioned: _("With equal standard deviations the contours are nearly round, and a few steps suffice."),
  },
  computeView({ runIndex }, plotArea) {
    const { surface, stdRatio, rate, path } = runs[runIndex];
    const axes = createEqualAxes([9.5, 1.5], 23, plotArea, _("θ for distance"), _("θ for weight"));
    const marks = [drawExcessContours(surface, [2, 8, 18, 32, 50, 72]), drawPath(path), drawOptimum(surface)];
    const costMarks = drawPath(listCosts(path, surface.minCost));
    return {
      plots: [{ ...axes, marks }, createCostPlot(_("J minus its minimum"), runs[0].path.length, [1e-3, 100], costMarks)],
      readouts: {
        stdRatio: [_("Ratio of standard deviations"), formatNumber(stdRatio, 1)],
        conditionNumber: [_("Condition number"), formatNumber(surface.curvatures[1] / surface.curvatures[0], 1)],
        rate: [_("Best learning rate"), formatNumber(rate)],
        stepCount: [_("Steps to get 99.9% down"), formatNumber(path.length - 1, 0)],
      },
      note: stdRatio > 3 ? "illConditioned" : stdRatio > 1.1 ? "intermediate" : "wellConditioned",
    };
  },
});

export const defineBatchNoise = ({ surface, sizes, paths, maxSteps }) => ({
  title: _("Small batches take cheap, noisy steps"),
  panels: createPanels(),
  legend: { ...createLegend(), "line dashed": _("With all 80 examples") },
  controls: {
    sizeIndex: { label: _("Batch size"), initial: 1, choices: sizes.map(String) },
    stepCount: { label: _("Steps taken"), initial: maxSteps, max: maxSteps },
  },
  buttons: [{ label: _("Play"), from: { stepCount: 0 }, to: { stepCount: maxSteps }, seconds: 5 }],
  notes: {
    smallBatch: _("So few examples give a noisy gradient. The path nears the minimum, but does not converge."),
    largeBatch: _("More examples average out more of the noise, and each step takes more work."),
    fullBatch: _("With every example in the batch there is no noise: this is batch gradient descent."),
  },
  computeView({ sizeIndex, stepCount }, plotArea) {
    const [path, fullBatchPath] = [paths[sizeIndex].slice(0, stepCount + 1), paths.at(-1)];
    const lateExcessCosts = listCosts(paths[sizeIndex], surface.minCost).slice(41).map(([, excess]) => excess);
    const axes = createEqualAxes([25.5, 8.3], 14, plotArea, _("Intercept θ₀"), _("Slope θ₁"));
    const contours = drawExcessContours(surface, [0.5, 2, 4.5, 8, 18, 32, 50]);
    const marks = [contours, drawCurve(fullBatchPath, BASELINE_STYLE), drawPath(path), drawOptimum(surface)];
    const costMarks = [
      drawCurve(listCosts(fullBatchPath, surface.minCost), BASELINE_STYLE),
      drawPath(listCosts(path, surface.minCost)),
    ];
    return {
      plots: [{ ...axes, marks }, createCostPlot(_("J minus its minimum"), maxSteps, [1e-4, 100], costMarks)],
      readouts: {
        rowCount: [_("Examples read"), formatNumber(stepCount * sizes[sizeIndex], 0)],
        cost: [_("Cost J"), formatNumber(path.at(-1)[2])],
        meanExcessCost: [_("Mean excess J after step 40"), formatNumber(computeMean(lateExcessCosts), 3)],
      },
      note: sizeIndex === sizes.length - 1 ? "fullBatch" : sizes[sizeIndex] < 8 ? "smallBatch" : "largeBatch",
    };
  },
});
