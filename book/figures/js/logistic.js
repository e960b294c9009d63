// The figure in which the reader fits a logistic curve to the penguins.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import { DASHED, FOREGROUND, MUTED, PRIMARY, SECONDARY, drawCurve } from "./marks.js";
import { computeSum, formatNumber } from "./model.js";

const [MIN_LENGTH, MAX_LENGTH] = [170, 233];
const LENGTH_GRID = Array.from({ length: 4 * (MAX_LENGTH - MIN_LENGTH) + 1 }, (value, index) => MIN_LENGTH + index / 4);

const computeLogit = ({ boundary, weight }, length) => weight * (length - boundary);
const computeTotal = (groups, key) => computeSum(groups.map((group) => group[key]));

/** Return each of `groups` with its summed loss, which comes from the logit so that it stays finite. */
const evaluateGroups = (groups, model) =>
  groups.map(([length, label, count]) => {
    const logit = computeLogit(model, length);
    const loss = count * Math.log1p(Math.exp(label ? -logit : logit));
    const isCorrect = logit >= 0 === Boolean(label);
    return { length, label, count, loss, isCorrect, color: isCorrect ? MUTED : SECONDARY };
  });

export const defineLogisticCurve = ({ groups, optimum }) => ({
  title: _("The log loss measures confidence too"),
  panels: [
    { shape: "half", alt: _("The probability of Gentoo against flipper length, with the penguins at 0 and 1.") },
    { shape: "half", alt: _("The summed loss of the penguins at each flipper length.") },
  ],
  legend: {
    "dot muted": _("Classified correctly"),
    "dot secondary": _("Misclassified"),
    "line dashed": _("Decision boundary"),
  },
  controls: {
    boundary: { label: _("Boundary (mm)"), initial: 201.5, min: 195, max: 220, step: 0.5 },
    weight: { label: _("Weight (per mm)"), initial: 0.15, min: 0.05, max: 3, step: 0.05 },
  },
  buttons: [{ label: _("Lowest log loss"), to: optimum }],
  notes: {
    misplaced: _("Move the boundary towards the middle of the range where the classes overlap."),
    underconfident: _("The curve is too flat: even clear cases add to the loss."),
    overconfident: _("The curve is too steep: a few confident mistakes make up most of the loss."),
    optimal: _("This is at or near the minimum of the log loss."),
  },
  computeView(state) {
    const results = evaluateGroups(groups, state);
    const [count, loss] = [computeTotal(results, "count"), computeTotal(results, "loss")];
    const accuracy = computeTotal(results.filter(({ isCorrect }) => isCorrect), "count") / count;
    const lossesByLength = Map.groupBy(results, ({ length }) => length).values();
    const maxLoss = Math.max(...lossesByLength.map((group) => computeTotal(group, "loss")));

    const shared = { x: { domain: [MIN_LENGTH, MAX_LENGTH], label: _("Flipper length (mm)") }, color: { type: "identity" } };
    const boundary = Plot.ruleX([state.boundary], { stroke: FOREGROUND, strokeDasharray: DASHED });
    const curve = LENGTH_GRID.map((length) => [length, 1 / (1 + Math.exp(-computeLogit(state, length)))]);
    const probabilityPlot = {
      ...shared,
      y: { domain: [-0.08, 1.08], label: _("Probability of Gentoo") },
      r: { range: [0, 6.5] },
      marks: [
        boundary,
        Plot.dot(results, { x: "length", y: "label", r: "count", fill: "color", fillOpacity: 0.65 }),
        drawCurve(curve, { stroke: PRIMARY }),
      ],
    };
    const bars = { x1: ({ length }) => length - 0.4, x2: ({ length }) => length + 0.4, x: "length", y: "loss", fill: "color" };
    const lossPlot = {
      ...shared,
      y: { domain: [0, Math.max(12, maxLoss)], nice: true, label: _("Summed loss") },
      marks: [boundary, Plot.rectY(results, bars)],
    };

    const isOptimal = loss < 1.05 * computeTotal(evaluateGroups(groups, optimum), "loss");
    const isMisplaced = Math.abs(state.boundary - optimum.boundary) > 1;
    const confidenceNote = state.weight < optimum.weight ? "underconfident" : "overconfident";
    return {
      plots: [probabilityPlot, lossPlot],
      readouts: {
        logLoss: [_("Log loss"), formatNumber(loss / count, 3)],
        accuracy: [_("Accuracy"), `${formatNumber(100 * accuracy, 1)}%`],
      },
      note: isOptimal ? "optimal" : isMisplaced ? "misplaced" : confidenceNote,
    };
  },
});
