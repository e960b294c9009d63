// Renders a figure's state as SVG and text, in the page and at build time.
// `docs/browser.md` lists the fields of a figure's definition.

import * as Plot from "@observablehq/plot";
import { _ } from "../../extensions/i18n.js";
import * as coverage from "./coverage.js";
import * as descents from "./descents.js";
import * as fits from "./fits.js";
import * as lines from "./lines.js";
import * as logistic from "./logistic.js";
import { BACKGROUND, PRIMARY } from "./marks.js";
import { formatNumber } from "./model.js";
import * as penguins from "./penguins.js";
import { getSliderPosition } from "./slider.js";

const DEFINITIONS = { ...coverage, ...descents, ...fits, ...lines, ...logistic, ...penguins };
const MARGINS = { marginTop: 26, marginRight: 12, marginBottom: 38, marginLeft: 42 };
const MIN_PANEL_HEIGHT = 170;

export const mapValues = (object, transform) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, transform(value, key)]));

/** Each coordinate of a handle is a constant, or the key of the control that the handle moves. */
export const getHandlePosition = ({ x, y }, state) => [state[x] ?? x, state[y] ?? y];

/** Return the definition of the figure `name`, with its defaults, initial state and reset button. */
export function loadFigure(name, data) {
  const pascalCaseName = name.replace(/(?:^|-)(.)/g, (match, letter) => letter.toUpperCase());
  const figure = DEFINITIONS[`define${pascalCaseName}`](data);
  const defaults = { min: 0, step: 1, hasSlider: true, choices: [] };
  const controls = mapValues(figure.controls, (control) => ({
    ...defaults,
    ...control,
    max: control.max ?? control.choices.length - 1,
  }));
  const initialState = mapValues(controls, ({ initial }) => initial);
  const buttons = [...figure.buttons, { label: _("Start again"), from: initialState }];
  return { ...figure, controls, initialState, buttons };
}

/** Return the attributes of the range input for `control`. */
export const describeSlider = (control) => ({
  min: getSliderPosition(control, control.min),
  max: getSliderPosition(control, control.max),
  step: control.step,
  value: getSliderPosition(control, control.initial),
});

function computePanelSize(shape, width, maxHeight) {
  const heights = { wide: Math.max(280, width * 0.52), half: Math.max(220, width * 0.72), strip: 52 };
  return { width, height: Math.round(Math.min(heights[shape], Math.max(MIN_PANEL_HEIGHT, maxHeight))) };
}

function renderPlot({ handles = [], marks, x, y, ...options }, size, state, document) {
  const positions = handles.map((handle) => getHandlePosition(handle, state));
  const handleMarks = [
    Plot.dot(positions, { r: 15, fill: PRIMARY, fillOpacity: 0.2 }),
    Plot.dot(positions, { r: 7.5, fill: PRIMARY, stroke: BACKGROUND, strokeWidth: 2 }),
  ];
  const svg = Plot.plot({
    document, ...size, ...MARGINS, grid: true, className: "figure-plot", ...options,
    x: { ticks: 6, tickSize: 3, labelArrow: false, labelAnchor: "center", labelOffset: 34, ...x },
    y: { ticks: 5, tickSize: 3, labelArrow: false, ...y },
    marks: [marks, handles.length > 0 ? handleMarks : []],
  });
  svg.setAttribute("aria-hidden", "true");
  return { svg, handles };
}

/** Return the plots, readouts, note and control texts of `figure`, given its panels' `widths`. */
export function renderFigure(figure, state, widths, document, maxPanelHeight = Infinity) {
  const sizes = figure.panels.map(({ shape }, index) => computePanelSize(shape, widths[index], maxPanelHeight));
  const view = figure.computeView(state, {
    width: sizes[0].width - MARGINS.marginLeft - MARGINS.marginRight,
    height: sizes[0].height - MARGINS.marginTop - MARGINS.marginBottom,
  });
  const plots = view.plots.map((options, index) => renderPlot(options, sizes[index], state, document));
  const controlTexts = mapValues(figure.controls, ({ choices, step }, key) =>
    choices[state[key]] ?? formatNumber(state[key], Math.ceil(Math.abs(Math.log10(step)))),
  );
  return { ...view, plots, controlTexts };
}
