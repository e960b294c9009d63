// An input whose text is in `store.js`, with its earlier versions and any storage warning.

import { _ } from "../../extensions/i18n.js";
import { createCodeInput } from "./codemirror.js";
import { createElement } from "./dom.js";
import { createHistoryList } from "./history.js";
import { RequestView } from "./output.js";
import * as store from "./store.js";

export class SavedEditor extends RequestView {
  /**
   * Edit the cell `name` of `workbook`, whose record is `recordId`. The `pre` in `root` holds its initial text.
   * `workbook` has `collectCells`, `createDownloadButton`, `editorsByName` and optional `requestFields`.
   */
  constructor(root, workbook, name, recordId) {
    super();
    Object.assign(this, { root, workbook, name, recordId, printView: root.querySelector("pre") });
    this.stub = this.printView.textContent;
    this.input = this.createInput({
      text: store.readRecord(recordId).code ?? this.stub,
      onEdit: (text, isOtherVersion) => this.saveText(text, isOtherVersion),
    });
    this.historyList = createHistoryList((code) => this.switchVersion(code));
    this.warningText = createElement("span", "");
    this.warning = createElement("p", "editor-warning", { role: "alert" }, this.warningText, workbook.createDownloadButton());
    this.mountElements();
    root.classList.add("mounted");
    store.addListener(() => this.renderRecord(store.readRecord(recordId)));
  }

  createInput(options) {
    this.workbook.editorsByName.set(this.name, this);
    const attributes = { "aria-label": _("Your code for {name}", { name: this.name }), ...options.attributes };
    return createCodeInput({ shortcuts: {}, ...options, attributes });
  }

  mountElements() {
    this.root.append(this.input.element, this.historyList.element, this.warning);
  }

  saveText(text, isOtherVersion) {
    const code = text === this.stub ? undefined : text;
    if (isOtherVersion) store.replaceCode(this.recordId, code);
    else store.updateRecord(this.recordId, { code });
  }

  renderRecord(record) {
    const isNewVersion = [this.stub, ...record.replaced].includes(this.input.getText());
    this.input.setText((this.printView.textContent = record.code ?? this.stub), isNewVersion);
    this.historyList.showVersions(record.replaced);
    const warning = store.getStorageWarning(this.recordId);
    if (this.warningText.textContent !== warning) this.warningText.textContent = warning;
    this.warning.hidden = !warning;
  }

  /** Show `code`, or else the stub. The editor takes the focus, so that Ctrl+Z reaches it. */
  switchVersion(code) {
    store.replaceCode(this.recordId, code);
    this.input.focus();
  }
}
