// A figure's slider. A touch moves it only once it proves not to be the start of a scroll.

const MIN_DRAG_PIXELS = 6;

/** Return the slider's position for `value`. With `stops`, it is an index into them. */
export const getSliderPosition = ({ stops }, value) => (stops ? stops.findLastIndex((stop) => stop <= value) : value);
export const getSliderValue = ({ stops }, position) => (stops ? stops[Math.round(position)] : position);

export class Slider {
  constructor(input, controller) {
    Object.assign(this, { input, controller, control: controller.figure.controls[input.name] });
    input.oninput = () => this.handleInput();
    input.onpointerdown = ({ pointerType, x, y }) => (this.touch = pointerType === "touch" ? { x, y } : null);
    input.onpointermove = ({ x, y }) => {
      const { touch } = this;
      if (touch && Math.abs(x - touch.x) > Math.max(MIN_DRAG_PIXELS, Math.abs(y - touch.y))) this.acceptTouch();
    };
    input.onpointerup = () => this.acceptTouch(); // A scroll ends with `pointercancel` instead.
    for (const type of ["touchend", "touchcancel"]) input.addEventListener(type, () => setTimeout(() => (this.touch = null)));
  }

  handleInput() {
    if (!this.touch) return this.applyPosition(this.input.valueAsNumber);
    this.touch.position = this.input.valueAsNumber;
    this.updatePosition();
  }

  acceptTouch() {
    const position = this.touch?.position;
    this.touch = null;
    if (position !== undefined) this.applyPosition(position);
  }

  applyPosition(position) {
    this.controller.applyInput({ [this.input.name]: getSliderValue(this.control, position) });
  }

  updatePosition() {
    this.input.value = getSliderPosition(this.control, this.controller.state[this.input.name]);
  }
}
