// Shows one workbook of a handout, and writes it again with the student's answers.

import katex from "katex";
import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createButton, createElement, hasKernel, renderInlineCode } from "./dom.js";
import { ExerciseEditor } from "./exercise_editor.js";
import { getRecordId, listEditableBlocks } from "./handout_store.js";
import { downloadFile, formatNotebook } from "./notebook.js";
import * as python from "./python.js";
import { sanitizeHtml } from "./sanitizer.js";
import { SavedEditor } from "./saved_editor.js";
import * as store from "./store.js";

/** Return the nodes of `html`, with its formulas typeset. KaTeX by default refuses links and HTML commands. */
function renderText(html) {
  const container = createElement("div", "", {}, sanitizeHtml(html));
  for (const element of container.querySelectorAll(".math")) {
    const displayMode = element.localName === "div";
    katex.render(element.textContent, element, { displayMode, strict: false, throwOnError: false, errorColor: "var(--warning)" });
  }
  for (const element of container.querySelectorAll("pre, div.math, table")) element.tabIndex = 0; // It may scroll.
  return [...container.childNodes];
}

class WrittenAnswerEditor extends SavedEditor {
  createInput({ text, onEdit }) {
    const ariaLabel = _("Your answer to `{id}`", { id: this.name }).replaceAll("`", "");
    const element = createElement("textarea", "", { value: text, rows: 6, ariaLabel, oninput: () => onEdit(element.value) });
    const setText = (value) => element.value === value || element.setRangeText(value, 0, element.value.length);
    return { element, getText: () => element.value, setText, focus: () => element.focus() };
  }

  mountElements() {
    super.mountElements();
    this.stopButton = {}; // A preview runs none of the student's code.
    this.result = createElement("div", "editor-result", { role: "status" });
    const button = createButton("preview", _("Preview"), () => this.showPreview());
    this.input.element.after(createElement("div", "editor-toolbar", {}, button));
    this.root.append(this.result);
  }

  saveText(text) {
    super.saveText(text);
    this.result.replaceChildren();
  }

  async showPreview() {
    const request = { action: "preview", text: this.input.getText(), language: settings.language };
    const { html, error } = await python.enqueueRequest(request, this);
    this.result.replaceChildren(...(error ? [createElement("p", "editor-error", {}, ...renderInlineCode(error))] : renderText(html)));
  }
}

export class WorkbookView {
  editorsByName = new Map();

  constructor(handout, workbook) {
    Object.assign(this, { handout, workbook, requestFields: { files: handout.files, checksName: workbook.checksName } });
    const title = createElement("h2", "", {}, workbook.title);
    const toolbar = createElement("p", "editor-toolbar", {}, this.createDownloadButton());
    const blocks = workbook.blocks.flatMap((block) => this.renderBlock(block));
    this.element = createElement("section", "handout-workbook", {}, title, ...blocks, toolbar);
  }

  readCode(block) {
    return store.readRecord(getRecordId(this.handout, this.workbook, block)).code;
  }

  /** Return the workbook's code by cell label, with `code` as the exercise `name`, and without unedited stubs. */
  collectCells(name, code) {
    const cells = listEditableBlocks(this.workbook).filter(({ kind }) => kind !== "question").map((block) => {
      const initialCode = block.kind === "code" ? block.stub : undefined;
      return [block.name, block.name === name ? code : (this.readCode(block) ?? initialCode)];
    });
    return Object.fromEntries(cells.filter(([, source]) => source !== undefined));
  }

  createDownloadButton() {
    return createButton("download", _("Download {file}", { file: this.workbook.name }), () => this.downloadWorkbook());
  }

  downloadWorkbook() {
    const { name, metadata } = this.workbook;
    const cells = structuredClone(this.workbook.cells);
    for (const block of listEditableBlocks(this.workbook)) {
      const [prefix, suffix] = block.delimiters ?? ["", ""];
      const text = this.readCode(block) ?? block.stub;
      // In a script, a written answer is a raw string, which cannot contain its own delimiter.
      cells[block.index].source = prefix + (suffix ? text.replaceAll('"""', "'''") : text) + suffix;
    }
    downloadFile(name, metadata ? formatNotebook(cells, metadata) : cells.map(({ source }) => `${source}\n`).join("\n\n"));
  }

  renderBlock(block) {
    if (block.kind === "text") return renderText(block.html);
    const root = createElement("div", "exercise-editor", {}, createElement("pre", "", {}, block.stub));
    const isRunnable = block.kind === "exercise" && (hasKernel || !block.needs);
    const Editor = block.kind === "question" ? WrittenAnswerEditor : isRunnable ? ExerciseEditor : SavedEditor;
    new Editor(root, this, block.name, getRecordId(this.handout, this.workbook, block));
    if (block.kind === "code") return root;
    const header = createElement("header", "", {}, createElement("p", "label", {}, block.label), ...renderText(block.titleHtml));
    const hints = block.hints.map(([label, html]) =>
      createElement("details", "hint", {}, createElement("summary", "", {}, label), ...renderText(html)));
    const parts = [header, ...renderText(block.html), root];
    if (block.needs && !hasKernel) parts.push(this.createLibraryNotice(block));
    parts.push(createElement("div", "exercise-help", {}, ...hints));
    return createElement("section", "exercise", { id: `${block.kind}-${block.name}` }, ...parts);
  }

  createLibraryNotice({ needs }) {
    const message = _("This one needs {libraries}, so this page saves your code but cannot run it. On a computer with the " +
      "course installed, run `linreg serve` and open the handout there, or download the workbook and run " +
      "`linreg check {file}`.", { libraries: needs, file: this.workbook.name });
    return createElement("div", "exercise-local", {}, createElement("p", "", {}, ...renderInlineCode(message)));
  }
}
