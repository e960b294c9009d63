// Figures that compare fits. `data.py` computes every fit.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import {
  BACKGROUND, DASHED, FOREGROUND, MUTED, PRIMARY, SECONDARY, TERTIARY, createTripAxes, drawCurve,
  drawMarker, drawPoints, drawRegressionLine,
} from "./marks.js";
import { formatNumber, predict } from "./model.js";

const SOLID_STYLE = { stroke: PRIMARY };
const DASHED_STYLE = { stroke: SECONDARY, strokeDasharray: DASHED };
const DOTTED_STYLE = { stroke: TERTIARY, strokeDasharray: "0.5 5", strokeWidth: 3.2 };
const RING_STYLE = { fill: BACKGROUND, stroke: SECONDARY, strokeWidth: 1.4 };

const zipPoints = (xs, ys) => xs.map((x, index) => [x, ys[index]]);
const drawCursor = (x) => Plot.ruleX([x], { stroke: MUTED });
const drawMarkedCurve = (points, index, style) => [drawCurve(points, style), drawMarker(points[index], style.stroke)];

export const defineOutlier = ({ trips, outlierKm, fits }) => ({
  title: _("One outlier, three fits"),
  panels: [
    { shape: "half", alt: _("Three fitted lines through 14 trips, one of which can be moved.") },
    { shape: "half", alt: _("The slope of each line against the time of the moved trip.") },
  ],
  legend: {
    "line primary": _("Least squares"),
    "line secondary dashed": _("Ridge, λ = 10"),
    "line tertiary dotted": _("Huber"),
  },
  controls: { minutes: { label: _("Time of the moved trip"), initial: 85, max: 100 } },
  buttons: [{ label: _("No puncture"), to: { minutes: Math.round(8 + 3 * outlierKm) }, seconds: 1 }],
  notes: {
    inlier: _("With no outlier, Huber agrees with least squares. Ridge is a little flatter."),
    outlier: _("Least squares and ridge follow the outlier without limit. The Huber fit no longer moves."),
  },
  computeView({ minutes }) {
    const styles = [SOLID_STYLE, DASHED_STYLE, DOTTED_STYLE];
    const [leastSquares, ridge, huber] = fits[minutes];
    const lines = styles.map((style, method) => drawRegressionLine(fits[minutes][method], style));
    const slopeCurves = styles.map((style, method) =>
      drawMarkedCurve(fits.map((thetas, time) => [time, thetas[method][1]]), minutes, style),
    );
    return {
      plots: [
        { ...createTripAxes(100), marks: [lines, drawPoints(trips)], handles: [{ x: outlierKm, y: "minutes" }] },
        {
          x: { domain: [0, 100], label: _("Time of the moved trip") },
          y: { domain: [0, 6], label: _("Slope θ₁") },
          marks: [drawCursor(minutes), slopeCurves],
        },
      ],
      readouts: {
        leastSquares: [_("Slope, least squares"), formatNumber(leastSquares[1])],
        ridge: [_("Slope, ridge"), formatNumber(ridge[1])],
        huber: [_("Slope, Huber"), formatNumber(huber[1])],
      },
      note: Math.abs(predict(huber, outlierKm) - minutes) < 6 ? "inlier" : "outlier",
    };
  },
});

export const defineRidgePath = ({ penalties, coefficients, errors }) => ({
  title: _("The ridge path"),
  panels: [
    { shape: "half", alt: _("The four coefficients against the regularisation strength, on a logarithmic scale.") },
    { shape: "half", alt: _("The training error against the regularisation strength.") },
  ],
  legend: {
    "line primary": _("Distance"),
    "line tertiary dotted": _("Weight"),
    line: _("Floors"),
    "line secondary dashed": _("Traffic lights"),
  },
  controls: {
    penaltyIndex: { label: _("Regularisation strength λ"), initial: 16, choices: penalties.map((value) => value.toLocaleString("en")) },
  },
  buttons: [{ label: _("Play"), from: { penaltyIndex: 0 }, to: { penaltyIndex: penalties.length - 1 }, seconds: 6 }],
  notes: {
    weak: _("A small λ changes little: this is nearly ordinary least squares."),
    moderate: _("Distance and lights are collinear, so ridge brings their coefficients closer."),
    strong: _("Now every coefficient shrinks towards zero, and the model underfits."),
  },
  computeView({ penaltyIndex }) {
    const styles = [SOLID_STYLE, DOTTED_STYLE, { stroke: FOREGROUND, strokeWidth: 1.5 }, DASHED_STYLE];
    const penalty = penalties[penaltyIndex];
    const drawSeries = (values, style) => drawMarkedCurve(zipPoints(penalties, values), penaltyIndex, style);
    const createPlot = (label, marks) => ({
      x: { type: "log", label: _("Regularisation strength λ"), ticks: [0.01, 1, 100, 10000], tickFormat: ",~g" },
      y: { zero: true, nice: true, label },
      marks: [drawCursor(penalty), marks],
    });
    const [distance, weight, floors, lights] = coefficients.map((values) => formatNumber(values[penaltyIndex]));
    return {
      plots: [
        createPlot(_("Coefficient (standardised)"), coefficients.map((values, j) => drawSeries(values, styles[j]))),
        createPlot(_("Training RMSE"), drawSeries(errors, { stroke: MUTED })),
      ],
      readouts: {
        distance: [_("Distance"), distance],
        weight: [_("Weight"), weight],
        floors: [_("Floors"), floors],
        lights: [_("Traffic lights"), lights],
        trainingError: [_("Training RMSE"), formatNumber(errors[penaltyIndex])],
      },
      note: penalty < 0.5 ? "weak" : penalty < 40 ? "moderate" : "strong",
    };
  },
});

export const defineDegree = ({ trainingSet, validationSet, grid, fits, bestDegree }) => ({
  title: _("Underfitting and overfitting"),
  panels: [
    { shape: "half", alt: _("A polynomial fitted to 20 days of battery range, and 20 more days for validation.") },
    { shape: "half", alt: _("Training and validation error against the degree.") },
  ],
  legend: { "dot primary": _("Training set"), "ring secondary": _("Validation set") },
  controls: { degree: { label: _("Degree"), initial: 1, min: 1, max: fits.length } },
  buttons: [{ label: _("Lowest validation error"), to: { degree: bestDegree } }],
  notes: {
    underfit: _("Underfitting: the curve cannot follow the data. A higher degree helps."),
    good: _("The curve follows the shape and ignores most of the noise."),
    overfit: _("Overfitting: the curve fits the noise of the training set, and validation error rises."),
  },
  computeView({ degree }) {
    const { predictions, trainingError, validationError } = fits[degree - 1];
    const trainingErrors = fits.map((fit, index) => [index + 1, fit.trainingError]);
    const validationErrors = fits.map((fit, index) => [index + 1, fit.validationError]);
    const isGood = validationError < 1.25 * fits[bestDegree - 1].validationError;
    const fitPlot = {
      x: { domain: [grid[0], grid.at(-1)], label: _("Temperature (°C)") },
      y: { domain: [15, 85], label: _("Range (km)") },
      marks: [
        drawCurve(zipPoints(grid, predictions), { stroke: FOREGROUND, strokeWidth: 2 }),
        drawPoints(validationSet, RING_STYLE),
        drawPoints(trainingSet, { fill: PRIMARY, r: 3.5 }),
      ],
    };
    const errorPlot = {
      x: { domain: [0.5, fits.length + 0.5], label: _("Degree") },
      y: {
        type: "log",
        domain: [1.5, 1.2 * Math.max(...fits.map((fit) => fit.validationError))],
        ticks: [2, 5, 10, 20],
        tickFormat: "d",
        label: _("RMSE (km), log scale"),
      },
      marks: [
        drawCursor(degree),
        drawPoints(trainingErrors, { fill: PRIMARY }),
        drawMarkedCurve(trainingErrors, degree - 1, { stroke: PRIMARY, strokeWidth: 1.5 }),
        drawMarkedCurve(validationErrors, degree - 1, { stroke: SECONDARY, strokeWidth: 1.5 }),
        drawPoints(validationErrors, RING_STYLE),
      ],
    };
    return {
      plots: [fitPlot, errorPlot],
      readouts: {
        trainingError: [_("Training RMSE"), formatNumber(trainingError)],
        validationError: [_("Validation RMSE"), formatNumber(validationError)],
      },
      note: isGood ? "good" : degree < bestDegree ? "underfit" : "overfit",
    };
  },
});
