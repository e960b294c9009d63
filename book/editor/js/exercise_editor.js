// An exercise's editor, with Run and Check.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createButton, createElement, renderInlineCode, updateBadge } from "./dom.js";
import * as python from "./python.js";
import { sanitizeHtml } from "./sanitizer.js";
import { SavedEditor } from "./saved_editor.js";
import { enqueueSearch, preloadSearchWorker } from "./search.js";
import * as store from "./store.js";

export class ExerciseEditor extends SavedEditor {
  /** The editors in which this exercise's feedback underlines a line. */
  underlinedEditors = [];

  createInput(options) {
    const shortcuts = { "Shift-Enter": () => this.submitCode("run"), "Mod-Enter": () => this.submitCode("check") };
    return super.createInput({ ...options, shortcuts, attributes: { "aria-describedby": `keys-${this.name}` } });
  }

  saveText(text, isOtherVersion) {
    super.saveText(text, isOtherVersion);
    python.preloadWorker().ready.then(({ fatalError }) => fatalError || preloadSearchWorker());
  }

  mountElements() {
    this.badge = createElement("span", "badge");
    this.stopButton = Object.assign(createButton("stop", _("Stop"), python.cancelRequest), { hidden: true });
    this.output = createElement("pre", "editor-output", { role: "log", ariaLabel: _("Printed output") });
    this.result = createElement("div", "editor-result", { role: "status", ariaAtomic: "false" });
    this.announcement = createElement("p", "editor-announcement", { ariaLive: "polite" });
    this.editHint = createElement("div", "editor-edit-hint");
    const buttons = [
      createButton("check", _("Check"), () => this.submitCode("check")),
      createButton("run", _("Run"), () => this.submitCode("run")),
      this.stopButton,
      createButton("reset", _("Reset"), () => this.resetCode()),
    ];
    const keyHelp = _("Ctrl+Enter checks. Shift+Enter runs. Esc, then Tab, leaves the editor.");
    const help = createElement("p", "editor-keys", { id: `keys-${this.name}` }, keyHelp);
    const toolbar = createElement("div", "editor-toolbar", {}, ...buttons, this.badge);
    this.root.append(this.input.element, help, toolbar, this.historyList.element, this.warning, this.output, this.result);
    this.root.append(this.editHint, this.announcement);
  }

  renderRecord(record) {
    super.renderRecord(record);
    updateBadge(this.badge, store.getStatus(record));
    this.result.classList.toggle("stale", this.submittedCode !== this.input.getText());
  }

  resetCode() {
    if (confirm(_("Start this exercise again? Your code is kept under “Earlier versions”."))) this.switchVersion();
  }

  switchVersion(code) {
    super.switchVersion(code);
    this.clearResults();
  }

  clearResults() {
    for (const element of [this.output, this.result, this.editHint, this.announcement]) element.replaceChildren();
    for (const editor of this.underlinedEditors.splice(0)) editor.input.underlineFaults([]);
    this.searchRequest = undefined;
  }

  async submitCode(action) {
    if (this.root.dataset.busy) return;
    this.root.dataset.busy = action;
    const code = (this.submittedCode = this.input.getText());
    this.clearResults();
    this.renderRecord(store.readRecord(this.recordId));
    const cells = this.workbook.collectCells(this.name, code);
    const request = { action, exercise: this.name, cells, language: settings.language, ...this.workbook.requestFields };
    const { status, html = "", error, wrongVerdict } = await python.enqueueRequest(request, this);
    if (status) store.updateRecord(this.recordId, { checked: { code, status } });
    this.stopButton.hidden = true;
    this.result.replaceChildren(sanitizeHtml(html));
    if (error) this.result.append(createElement("p", "editor-error", {}, ...renderInlineCode(error)));
    delete this.root.dataset.busy;
    if (wrongVerdict) this.locateFaults({ ...request, action: "locate", wrongVerdict });
  }

  /** Add the faulty lines to the feedback, unless the code or the feedback changes before they are found. */
  async locateFaults(request) {
    this.searchRequest = request;
    this.root.dataset.searching = "";
    const { html, faults = [], editHint } = await enqueueSearch(request);
    if ([request, undefined].includes(this.searchRequest)) delete this.root.dataset.searching;
    const isEdited = JSON.stringify(request.cells) !== JSON.stringify(this.workbook.collectCells(this.name, this.input.getText()));
    if (this.searchRequest !== request || isEdited || faults.length === 0) return;
    // A screen reader has already read the verdict, so it gets only the new lines.
    this.result.replaceChildren(createElement("div", "", { ariaLive: "off" }, sanitizeHtml(html)));
    this.announcement.append(...renderInlineCode(faults.map(({ text }) => text).join(" ")));
    this.underlinedEditors = faults.flatMap(({ cell }) => this.workbook.editorsByName.get(cell) ?? []);
    for (const { name, input } of this.underlinedEditors) input.underlineFaults(faults.filter(({ cell }) => cell === name));
    if (!editHint) return;
    this.editHint.append(createButton("show-edit", _("Last hint: show the edit"), () => this.showEditHint(editHint)));
  }

  /** Replace the button with `diff`, whose lines start with "-" if removed and "+" if added. */
  showEditHint(diff) {
    const tags = { "-": "del", "+": "ins" };
    const lines = diff.split("\n").map((line) => createElement(tags[line[0]] ?? "span", "", {}, `${line}\n`));
    const caption = createElement("figcaption", "", {}, _("This edit makes your code pass: - is removed, + is added."));
    const figure = createElement("figure", "", { tabIndex: -1 }, caption, createElement("pre", "", {}, ...lines));
    this.editHint.replaceChildren(figure);
    figure.focus();
  }
}
