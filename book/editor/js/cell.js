// Makes a chapter's cells editable. They have their own interpreter, so they cannot affect a check.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createCodeInput } from "./codemirror.js";
import { createButton, createElement, hasKernel, renderInlineCode } from "./dom.js";
import { RequestView } from "./output.js";
import * as python from "./python.js";
import { readAnswers } from "./store.js";

class CellEditor extends RequestView {
  constructor(root, index) {
    super();
    Object.assign(this, { root, index, runner: root.parentElement });
    this.label = _("Cell {number}", { number: index + 1 });
    this.original = root.closest(".cell_input").querySelector("pre").textContent.trimEnd();
    const mountIfOpen = () => this.runner.open && !this.input && this.mountElements();
    this.runner.addEventListener("toggle", mountIfOpen);
    mountIfOpen();
  }

  mountElements() {
    const runCell = () => this.runCell();
    this.input = createCodeInput({
      text: this.original,
      attributes: { "aria-label": this.label, "aria-describedby": `cell-keys-${this.index}` },
      shortcuts: { "Shift-Enter": runCell, "Mod-Enter": runCell },
      onEdit: () => this.output.classList.add("stale"),
    });
    this.stopButton = Object.assign(createButton("stop", _("Stop"), python.cancelRequest), { hidden: true });
    this.output = createElement("pre", "editor-output", { role: "log", ariaLabel: _("Printed output") });
    this.result = createElement("div", "editor-result", { role: "status" });
    const keyHelp = _("Shift+Enter runs. Esc, then Tab, leaves the editor.");
    const help = createElement("p", "editor-keys", { id: `cell-keys-${this.index}` }, keyHelp);
    const buttons = [createButton("run", _("Run"), runCell), this.stopButton, createButton("reset", _("Reset"), () => this.resetCode())];
    const notice = createElement("span", "badge", {}, _("Not saved"));
    this.root.append(this.input.element, help, createElement("div", "editor-toolbar", {}, ...buttons, notice), this.output, this.result);
    this.root.classList.add("mounted");
    if (this.runner.contains(document.activeElement)) python.preloadWorker(); // Printing also opens it.
  }

  resetCode() {
    this.input.setText(this.original, true);
    this.clearResults();
    delete this.root.dataset.hasRun;
    this.input.focus();
  }

  clearResults() {
    for (const element of [this.output, this.result]) element.replaceChildren();
    this.output.classList.remove("stale");
  }

  /** Return the code that the page shows, without what this interpreter cannot run. */
  getSource() {
    const { numpySource } = this.root.dataset;
    if (numpySource && !hasKernel) return JSON.parse(numpySource);
    return this.runner.open && this.input ? this.input.getText() : this.original;
  }

  async runCell() {
    if (this.root.dataset.busy) return;
    Object.assign(this.root.dataset, { busy: "cell", hasRun: "" });
    this.clearResults();
    const cells = editors.slice(0, this.index + 1).map((editor) => [editor.label, editor.getSource()]);
    // The reader's answers replace the withheld solutions, which the first cell imports.
    if (this.index > 0) cells.splice(1, 0, ...Object.entries(readAnswers(this.root.dataset.withheld?.split(" ") ?? [])));
    const { error } = await python.enqueueRequest({ action: "cell", cells, language: settings.language }, this);
    this.stopButton.hidden = true;
    this.result.replaceChildren();
    if (error) this.result.append(createElement("p", "editor-error", {}, ...renderInlineCode(error)));
    else if (!this.output.hasChildNodes()) this.result.append(createElement("p", "editor-pending", {}, _("It ran, with no output.")));
    delete this.root.dataset.busy;
  }
}

const editors = [...document.querySelectorAll(".cell-editor")].map((root, index) => new CellEditor(root, index));
