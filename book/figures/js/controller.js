// Holds the state of each figure in the page, and renders the figure when a control changes it.

import settings from "settings";
import { setTranslations } from "../../extensions/i18n.js";
import { DragHandle } from "./handle.js";
import { computeSum } from "./model.js";
import { loadFigure, mapValues, renderFigure } from "./render.js";
import { Slider, getSliderPosition, getSliderValue } from "./slider.js";

const PANEL_GAP = 8;

class FigureController {
  constructor(root) {
    this.root = root;
    this.figure = loadFigure(root.dataset.figure, JSON.parse(root.querySelector("script").textContent));
    this.state = { ...this.figure.initialState };
    this.panels = this.queryAll(".figure-panel").map((element) => ({ element, handles: [] }));
    this.sliders = this.queryAll("input").map((input) => new Slider(input, this));
    this.queryAll(".figure-buttons button").forEach((button, index) => {
      button.onclick = () => this.runButtonAction(this.figure.buttons[index]);
    });
    for (const control of this.queryAll(":disabled")) control.disabled = false;
    this.renderState();
    new ResizeObserver(() => requestAnimationFrame(() => this.renderState())).observe(root);
  }

  queryAll(selector) {
    return [...this.root.querySelectorAll(selector)];
  }

  /** Apply the reader's `changes`, which cancel any animation. */
  applyInput(changes) {
    cancelAnimationFrame(this.animationFrame);
    this.updateState(changes);
  }

  updateState(changes, { snapToStep = true } = {}) {
    for (const [key, value] of Object.entries(changes)) {
      const { min, max, step } = this.figure.controls[key];
      this.state[key] = Math.min(max, Math.max(min, snapToStep ? Math.round(value / step) * step : value));
    }
    this.renderState();
    this.scheduleAnnouncement();
  }

  /** Jump to the values in `from`, add those in `by`, then animate to those in `to`. */
  runButtonAction({ from, by = {}, to, seconds = 0.6 }) {
    this.applyInput({ ...from, ...mapValues(by, (increment, key) => this.state[key] + increment) });
    const [startState, startTime] = [{ ...this.state }, performance.now()];
    const prefersReducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const interpolate = (key, progress) => {
      const control = this.figure.controls[key];
      const [start, end] = [startState[key], to[key]].map((value) => getSliderPosition(control, value));
      return getSliderValue(control, start + progress * (end - start));
    };
    const advanceAnimation = () => {
      const progress = (performance.now() - startTime) / (1000 * seconds);
      if (prefersReducedMotion || progress >= 1) return this.updateState(to, { snapToStep: false });
      this.updateState(mapValues(to, (end, key) => interpolate(key, progress)));
      this.animationFrame = requestAnimationFrame(advanceAnimation);
    };
    if (to) advanceAnimation();
  }

  /** Return the greatest height of a panel that leaves every plot and slider in view. */
  computeMaxPanelHeight() {
    const sumHeights = (elements) => computeSum(elements.map((element) => element.offsetHeight));
    const viewport = document.documentElement;
    const navbarHeight = parseFloat(getComputedStyle(viewport).scrollPaddingTop);
    const fixedHeight = navbarHeight + sumHeights(this.queryAll(".figure-slider, .figure-panel.strip"));
    const rowCount = new Set(this.queryAll(".figure-panel:not(.strip)").map((panel) => panel.offsetTop)).size;
    return (viewport.clientHeight - fixedHeight) / rowCount - PANEL_GAP;
  }

  renderState() {
    const widths = this.panels.map(({ element }) => element.clientWidth);
    if (widths.includes(0)) return;
    const { plots, controlTexts, readouts, note } =
      renderFigure(this.figure, this.state, widths, document, this.computeMaxPanelHeight());
    plots.forEach(({ svg, handles }, panelIndex) => {
      const panel = this.panels[panelIndex];
      panel.element.firstElementChild.replaceChildren(svg);
      handles.forEach((binding, index) => {
        panel.handles[index] ??= new DragHandle(panel.element, binding, this);
        panel.handles[index].updatePosition(svg, controlTexts);
      });
    });
    for (const slider of this.sliders) {
      const { input } = slider;
      slider.updatePosition();
      input.ariaValueText = input.nextElementSibling.textContent = controlTexts[input.name];
    }
    for (const cell of this.queryAll("[data-readout]")) cell.textContent = readouts[cell.dataset.readout][1];
    for (const line of this.queryAll("[data-note]")) line.classList.toggle("current", line.dataset.note === note);
  }

  /** Copy the readouts and the note to the live region, debounced so that a screen reader speaks once. */
  scheduleAnnouncement() {
    clearTimeout(this.announcementTimer);
    this.announcementTimer = setTimeout(() => {
      const texts = this.queryAll("dt, [data-readout], .current").map((element) => element.textContent);
      this.root.querySelector("[role=status]").textContent = texts.join(" ");
    }, 500);
  }
}

setTranslations(settings.messages);
for (const root of document.querySelectorAll("figure.interactive")) new FigureController(root);
