// Figures in which the reader moves a regression line over the deliveries.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import {
  BACKGROUND, DASHED, FOREGROUND, MAX_KM, MAX_MINUTES, MUTED, PRIMARY, SECONDARY, createBarPlot,
  createContourPlot, createThetaReadouts, createTripAxes, drawPoints, drawRegressionLine,
} from "./marks.js";
import {
  computeCost, computeErrors, computeMean, computeSquaredErrors, computeSum, formatNumber, predict,
} from "./model.js";

const HANDLE_KM = 10;
const HANDLES = [{ x: 0, y: "left" }, { x: HANDLE_KM, y: "right" }];

const computeTheta = ({ left, right }) => [left, (right - left) / HANDLE_KM];

const createHandleControls = (left, right) => ({
  left: { label: _("Minutes at 0 km"), initial: left, max: MAX_MINUTES, step: 0.2, hasSlider: false },
  right: { label: _("Minutes at 10 km"), initial: right, max: MAX_MINUTES, step: 0.2, hasSlider: false },
});

const createBestLineButton = ({ optimum }) => ({
  label: _("Best line"),
  to: { left: optimum[0], right: predict(optimum, HANDLE_KM) },
});

const drawResiduals = (trips, theta) =>
  Plot.ruleX(trips, {
    x: "0", y1: "1", y2: ([x]) => predict(theta, x), stroke: SECONDARY, strokeOpacity: 0.7, clip: true,
  });

/** Draw each error as a square in pixels, on the side where the line does not cross it. */
function drawSquaredErrors(trips, theta, { width, height }) {
  const kmPerMinute = (MAX_KM / width) * (height / MAX_MINUTES) * (theta[1] < 0 ? -1 : 1);
  return Plot.rect(trips, {
    x1: "0",
    x2: ([x, y]) => x + (predict(theta, x) - y) * kmPerMinute,
    y1: "1",
    y2: ([x]) => predict(theta, x),
    fill: SECONDARY, fillOpacity: 0.1, stroke: SECONDARY, strokeOpacity: 0.55, strokeWidth: 0.8, clip: true,
  });
}

/** Draw the line through the handles, with its intercept, run and rise labelled. */
function drawAnnotatedLine({ left, right }) {
  const style = { fill: PRIMARY, fontSize: 13, fontWeight: 600, stroke: BACKGROUND, strokeWidth: 4 };
  const sign = right >= left ? 1 : -1;
  const corners = [[0, left], [HANDLE_KM, left], [HANDLE_KM, right]];
  return [
    Plot.line(corners, { stroke: PRIMARY, strokeWidth: 1, strokeDasharray: "3 3" }),
    drawRegressionLine(computeTheta({ left, right })),
    Plot.text([[0, left]], { text: ["θ₀"], dx: 18, dy: -16 * sign, ...style }),
    Plot.text([[HANDLE_KM * 0.7, left]], { text: [`${HANDLE_KM} km`], dy: 11 * sign, ...style }),
    Plot.text([[HANDLE_KM, (left + right) / 2]], { text: [`${HANDLE_KM} θ₁`], textAnchor: "start", dx: 12, ...style }),
  ];
}

function classifyFit(meanError, slopeError) {
  if (Math.abs(meanError) > Math.max(1.5, 3.3 * Math.abs(slopeError))) return meanError < 0 ? "low" : "high";
  if (Math.abs(slopeError) > 0.4) return slopeError < 0 ? "flat" : "steep";
  return "good";
}

export const defineFitByEye = ({ trips, surface }) => ({
  title: _("A line is two numbers"),
  panels: [{ shape: "wide", alt: _("Time against distance for 80 trips, and a line with two handles.") }],
  legend: { "dot muted": _("A trip"), "line primary": _("Your line") },
  controls: createHandleControls(20, 30),
  buttons: [],
  notes: {
    low: _("Most trips lie above your line, so its predictions are too low. Raise it."),
    high: _("Most trips lie below your line, so its predictions are too high. Lower it."),
    flat: _("Short trips lie below your line and long ones above it. Make it steeper."),
    steep: _("Short trips lie above your line and long ones below it. Make it flatter."),
    good: _("A good fit. Several lines look as good as this one: which is the best?"),
  },
  computeView(state) {
    const theta = computeTheta(state);
    const errors = computeErrors(trips, theta);
    const lateCount = errors.filter((error) => error < 0).length;
    return {
      plots: [{ ...createTripAxes(), marks: [drawPoints(trips), drawAnnotatedLine(state)], handles: HANDLES }],
      readouts: {
        ...createThetaReadouts(theta),
        prediction: [_("Minutes predicted for 5 km"), formatNumber(predict(theta, 5), 1)],
        lateCount: [_("Trips slower than predicted"), `${lateCount} / ${trips.length}`],
      },
      note: classifyFit(computeMean(errors), theta[1] - surface.optimum[1]),
    };
  },
});

export const defineDragLine = ({ trips, surface }) => ({
  title: _("The cost is an area"),
  panels: [
    { shape: "wide", alt: _("A line through 80 trips, with each error drawn as a square.") },
    { shape: "strip", alt: _("Bars for the cost of your line and the lowest possible cost.") },
  ],
  legend: { "dot muted": _("A trip"), "line primary": _("Your line"), "square secondary": _("Its squared error") },
  controls: createHandleControls(14, 33),
  buttons: [createBestLineButton(surface)],
  notes: {
    far: _("J is half the area of the average square. Shrink the big squares first."),
    near: _("Close. Now every move shrinks some squares and grows others."),
    optimal: _("This is the minimum, or very near it. It is above zero: no line passes through every point."),
  },
  computeView(state, plotArea) {
    const theta = computeTheta(state);
    const [cost, minCost] = [computeCost(trips, theta), surface.minCost];
    const squares = computeSquaredErrors(trips, theta).sort((a, b) => b - a);
    const worstPercent = (100 * computeSum(squares.slice(0, 8))) / computeSum(squares);
    const marks = [drawSquaredErrors(trips, theta, plotArea), drawPoints(trips), drawRegressionLine(theta)];
    const bars = [
      { label: _("Your line"), value: cost, text: `J = ${formatNumber(cost)}`, color: SECONDARY },
      { label: _("Best line"), value: minCost, text: `J = ${formatNumber(minCost)}`, color: MUTED },
    ];
    return {
      plots: [{ ...createTripAxes(), marks, handles: HANDLES }, createBarPlot(bars, 30)],
      readouts: {
        ...createThetaReadouts(theta),
        cost: [_("Cost J"), formatNumber(cost)],
        worstPercent: [_("Share of J from the 8 worst trips"), `${formatNumber(worstPercent, 0)}%`],
      },
      note: cost < 1.01 * minCost ? "optimal" : cost < 1.5 * minCost ? "near" : "far",
    };
  },
});

export const defineCostContours = ({ trips, surface }) => ({
  title: _("Every point of the contour plot is a line"),
  panels: [
    { shape: "half", alt: _("Contours of the cost over intercept and slope, with one point.") },
    { shape: "half", alt: _("The line of that point over the trips, with its errors.") },
  ],
  legend: {
    "line faint": _("Contour"),
    cross: _("Minimum"),
    "line primary": _("Your line"),
    "line secondary": _("Its error on a trip"),
  },
  controls: {
    intercept: { label: _("Intercept θ₀"), initial: 0, min: -10, max: 25, step: 0.1 },
    slope: { label: _("Slope θ₁"), initial: 2, min: -1, max: 7, step: 0.02 },
  },
  buttons: [{ label: _("Best line"), to: { intercept: surface.optimum[0], slope: surface.optimum[1] } }],
  notes: {
    biased: _("Across the valley, the whole line rises or falls, and the cost grows fast."),
    tilted: _("Along the valley's floor, the line pivots about the middle of the trips."),
    optimal: _("At the minimum, a move in any direction raises the cost."),
  },
  computeView({ intercept, slope }) {
    const theta = [intercept, slope];
    const [cost, minCost] = [computeCost(trips, theta), surface.minCost];
    const isBiased = computeMean(computeErrors(trips, theta)) ** 2 > cost - minCost;
    return {
      plots: [
        { ...createContourPlot(surface, [-10, 25]), handles: [{ x: "intercept", y: "slope" }] },
        { ...createTripAxes(), marks: [drawResiduals(trips, theta), drawPoints(trips), drawRegressionLine(theta)] },
      ],
      readouts: { cost: [_("Cost J"), formatNumber(cost)], minCost: [_("Lowest cost"), formatNumber(minCost)] },
      note: cost < 1.01 * minCost ? "optimal" : isBiased ? "biased" : "tilted",
    };
  },
});

export const defineRSquared = ({ trips, surface, meanMinutes }) => ({
  title: _("R² compares a line with the mean"),
  panels: [
    { shape: "wide", alt: _("A line through 80 trips, and the flat line at their mean time.") },
    { shape: "strip", alt: _("Bars for the squared residuals of your line and of the mean.") },
  ],
  legend: {
    "dot muted": _("A trip"),
    "line primary": _("Your line"),
    "line dashed": _("The mean"),
    "line secondary": _("Residual"),
  },
  controls: createHandleControls(20, 32),
  buttons: [
    { label: _("Match the mean"), to: { left: meanMinutes, right: meanMinutes } },
    createBestLineButton(surface),
  ],
  notes: {
    positive: _("Your line beats the mean. R² is the fraction of the mean's squared residuals that it removes."),
    zero: _("Your line does about as well as the mean, so R² is about 0."),
    negative: _("Your line does worse than the mean, so R² is negative. It has no lower bound."),
  },
  computeView(state) {
    const theta = computeTheta(state);
    const residualSquares = computeSum(computeSquaredErrors(trips, theta));
    const totalSquares = computeSum(computeSquaredErrors(trips, [meanMinutes, 0]));
    const r2 = 1 - residualSquares / totalSquares;
    const meanStyle = { stroke: FOREGROUND, strokeWidth: 1.5, strokeDasharray: DASHED };
    const meanLine = drawRegressionLine([meanMinutes, 0], meanStyle);
    const marks = [drawResiduals(trips, theta), meanLine, drawPoints(trips), drawRegressionLine(theta)];
    const bars = [
      { label: _("Your line"), value: residualSquares, text: `R² = ${formatNumber(r2)}`, color: SECONDARY },
      { label: _("The mean"), value: totalSquares, text: "R² = 0", color: MUTED },
    ];
    return {
      plots: [{ ...createTripAxes(), marks, handles: HANDLES }, createBarPlot(bars, 2 * totalSquares)],
      readouts: {
        residualSquares: [_("Your squared residuals"), formatNumber(residualSquares, 0)],
        totalSquares: [_("The mean's squared residuals"), formatNumber(totalSquares, 0)],
        r2: [_("R² = 1 − their ratio"), formatNumber(r2)],
      },
      note: Math.abs(r2) < 0.02 ? "zero" : r2 > 0 ? "positive" : "negative",
    };
  },
});
