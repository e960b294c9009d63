// Runs in Node at build time, so that a figure shows in print and without JavaScript.

import { parseHTML } from "linkedom";
import { setTranslations } from "../../extensions/i18n.js";
import { describeSlider, loadFigure, mapValues, renderFigure } from "./render.js";

const PANEL_WIDTHS = { wide: 520, half: 320, strip: 520 };

/** Return the context of `figure.html` for the figure `name` in its initial state. */
export function prerenderFigure(name, data, messages) {
  setTranslations(messages);
  const figure = loadFigure(name, data);
  const widths = figure.panels.map(({ shape }) => PANEL_WIDTHS[shape]);
  const view = renderFigure(figure, figure.initialState, widths, parseHTML("<html></html>").document);
  // Plot numbers its clip paths from 1 in the page too, and ids must not collide.
  const plots = view.plots.map(({ svg }) => svg.outerHTML.replaceAll("plot-clip-", `${name}-clip-`));
  return { ...view, figure, plots, sliders: mapValues(figure.controls, describeSlider) };
}
