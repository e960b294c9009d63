// The focusable element over a drawn handle. It is outside the SVG, so it keeps the focus across renders.

import { getHandlePosition } from "./render.js";

const KEY_STEPS = {
  ArrowUp: ["y", 1], ArrowDown: ["y", -1], ArrowRight: ["x", 1], ArrowLeft: ["x", -1],
  PageUp: ["y", 10], PageDown: ["y", -10], Home: ["y", -Infinity], End: ["y", Infinity],
};

export class DragHandle {
  constructor(panel, binding, controller) {
    Object.assign(this, { panel, binding, controller });
    this.axes = ["x", "y"].filter((axis) => typeof binding[axis] === "string");
    const controls = this.axes.map((axis) => controller.figure.controls[binding[axis]]);
    this.element = Object.assign(document.createElement("div"), {
      className: "figure-handle",
      tabIndex: 0,
      role: "slider",
      ariaLabel: controls.map(({ label }) => label).join(", "),
      ariaOrientation: "vertical",
      ariaValueMin: controls.at(-1).min,
      ariaValueMax: controls.at(-1).max,
      onpointerdown: (event) => this.startDrag(event),
      onpointermove: (event) => this.continueDrag(event),
      onkeydown: (event) => this.handleKey(event),
    });
    panel.append(this.element);
  }

  updatePosition(svg, controlTexts) {
    this.scales = { x: svg.scale("x"), y: svg.scale("y") };
    const [x, y] = getHandlePosition(this.binding, this.controller.state);
    this.element.style.left = `${this.scales.x.apply(x)}px`;
    this.element.style.top = `${this.scales.y.apply(y)}px`;
    this.element.ariaValueNow = y;
    this.element.ariaValueText = this.axes.map((axis) => controlTexts[this.binding[axis]]).join(", ");
  }

  startDrag(event) {
    this.element.setPointerCapture(event.pointerId);
    // The pointer is rarely at the center, and the handle must not jump to it.
    const { x, y, width, height } = this.element.getBoundingClientRect();
    this.pointerOffset = { x: event.x - x - width / 2, y: event.y - y - height / 2 };
  }

  continueDrag(event) {
    if (!this.element.hasPointerCapture(event.pointerId)) return;
    const origin = this.panel.getBoundingClientRect();
    const getValue = (axis) => this.scales[axis].invert(event[axis] - this.pointerOffset[axis] - origin[axis]);
    this.controller.applyInput(Object.fromEntries(this.axes.map((axis) => [this.binding[axis], getValue(axis)])));
  }

  handleKey(event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const [axis, stepCount] = KEY_STEPS[event.key];
    const key = this.binding[this.axes.includes(axis) ? axis : "y"];
    const increment = this.controller.figure.controls[key].step * stepCount * (event.shiftKey ? 10 : 1);
    this.controller.applyInput({ [key]: this.controller.state[key] + increment });
  }
}
