// The handout page: opens the files that a student picks or drops, and lists the handouts opened before.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createButton, createElement, renderInlineCode } from "./dom.js";
import { importAnswers, listHandouts, removeHandout, saveHandout } from "./handout_store.js";
import { WorkbookView } from "./handout_workbook.js";
import { MAX_FILE_MB, describeImport } from "./notebook.js";
import { RequestView } from "./output.js";
import * as python from "./python.js";

const MAX_FILE_COUNT = 1000;
const QUERY_PARAMETER = "handout";

/** Yield the path and `File` of each file under the dropped `entry`, except hidden ones. */
async function* walkEntry(entry) {
  if (entry.name.startsWith(".")) return;
  if (entry.isFile) return yield [entry.fullPath.slice(1), await new Promise(entry.file.bind(entry))];
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise(reader.readEntries.bind(reader))).length > 0; ) {
    for (const child of batch) yield* walkEntry(child);
  }
}

/** Yield the path and `File` of each file in `items`, each a `File` or a dropped directory. */
async function* walkItems(items) {
  for (const item of items) yield* item.isDirectory ? walkEntry(item) : [[item.name, item]];
}

const encodeFile = (file) =>
  new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onerror: () => reject(reader.error) });
    reader.onload = () => resolve(reader.result.split(";base64,")[1] ?? "");
    reader.readAsDataURL(file);
  });

/** Return the `files` of `items` in Base64 by path, or an `error`. */
async function readItems(items) {
  const files = new Map();
  let byteCount = 0;
  try {
    for await (const [path, file] of walkItems(items)) {
      if ((byteCount += file.size) > MAX_FILE_MB * 2 ** 20 || files.size === MAX_FILE_COUNT) {
        return { error: _("A handout may have up to {size} MB and {count} files.", { size: MAX_FILE_MB, count: MAX_FILE_COUNT }) };
      }
      files.set(path, await encodeFile(file));
    }
  } catch ({ message }) {
    return { error: _("It cannot be read: {error}", { error: message }) };
  }
  return { files: Object.fromEntries(files) };
}

class HandoutPage extends RequestView {
  constructor(root) {
    super();
    this.root = root;
    const fileInput = createElement("input", "", { type: "file", multiple: true, hidden: true });
    fileInput.onchange = () => {
      this.openItems([...fileInput.files]);
      fileInput.value = "";
    };
    const openButton = createButton("open", _("Choose files"), () => (python.preloadWorker(), fileInput.click()));
    this.stopButton = Object.assign(createButton("stop", _("Stop"), python.cancelRequest), { hidden: true });
    const instruction = createElement("span", "", {}, _("or drop the zip, the folder or its files on this page"));
    const dropZone = createElement("p", "handout-drop editor-toolbar", {}, openButton, this.stopButton, instruction, fileInput);
    this.result = createElement("div", "handout-report editor-result", { role: "status" });
    this.list = createElement("ul", "handout-list", { ariaLabel: _("Handouts in this browser") });
    this.content = createElement("div", "handout-content");
    root.append(dropZone, this.result, this.list, this.content);
    // The capture phase comes before CodeMirror, which would insert a dropped file as text.
    for (const type of ["dragover", "drop"]) addEventListener(type, (event) => this.handleDrag(event), true);
    const [handouts, id] = [listHandouts(), new URLSearchParams(location.search).get(QUERY_PARAMETER)];
    this.showHandout(handouts.find((handout) => handout.id === id) ?? handouts[0]);
  }

  onOutput() {} // A checks file may print as it loads.

  handleDrag(event) {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    if (event.type !== "drop") return;
    const items = [...event.dataTransfer.items].filter(({ kind }) => kind === "file");
    this.openItems(items.map((item) => (item.webkitGetAsEntry()?.isDirectory ? item.webkitGetAsEntry() : item.getAsFile())));
  }

  async openItems(items) {
    if (items.length === 0 || this.root.dataset.opening) return;
    this.root.dataset.opening = "true";
    this.result.scrollIntoView({ block: "nearest" });
    const { files, error: readError } = await readItems(items);
    const { handout, error = readError } = files ? await python.enqueueRequest({ action: "open", files, language: settings.language }, this) : {};
    this.stopButton.hidden = true;
    this.result.replaceChildren();
    if (handout) this.storeHandout({ ...handout, openedAt: Date.now() });
    else this.addMessage("editor-error", _("Nothing was opened. {cause}", { cause: error }));
    delete this.root.dataset.opening;
  }

  storeHandout(handout) {
    const { answerCount, replacedCount } = importAnswers(handout);
    this.addMessage("", _("Opened {files}.", { files: handout.workbooks.map(({ name }) => name).join(", ") }));
    if (answerCount > 0) this.addMessage("", describeImport(answerCount, replacedCount));
    if (handout.omittedPaths.length > 0) {
      this.addMessage("", _("Left out, being neither a workbook nor a small data file: {files}.", { files: handout.omittedPaths.join(", ") }));
    }
    if (!saveHandout(handout)) {
      this.addMessage("editor-error", _("Your browser's storage is full or blocked, so this handout is not saved. " +
        "Download your workbooks before you leave the page."));
    }
    this.showHandout(handout);
  }

  addMessage(className, message) {
    this.result.append(createElement("p", className, {}, ...renderInlineCode(message)));
  }

  /** Show `handout`, if any, and put its id in the address for a reload and for the other language. */
  showHandout(handout) {
    const url = new URL(location);
    if (handout) url.searchParams.set(QUERY_PARAMETER, handout.id);
    else url.searchParams.delete(QUERY_PARAMETER);
    history.replaceState(null, "", url);
    this.list.replaceChildren(...listHandouts().map((other) => this.createListItem(other, other.id === handout?.id)));
    this.content.replaceChildren();
    if (!handout) return;
    const views = handout.workbooks.map((workbook) => new WorkbookView(handout, workbook));
    const reminder = createElement("span", "", {}, views.length > 1 ? _("When you finish, hand in all of these:") : _("When you finish, hand in this file:"));
    const toolbar = createElement("p", "handout-downloads editor-toolbar", {}, reminder, ...views.map((view) => view.createDownloadButton()));
    this.content.append(toolbar, ...views.map(({ element }) => element));
  }

  createListItem(handout, isCurrent) {
    const link = createElement("a", "", { href: `?${QUERY_PARAMETER}=${encodeURIComponent(handout.id)}`, ariaCurrent: String(isCurrent) }, handout.title);
    const date = new Date(handout.openedAt).toLocaleString(settings.language, { dateStyle: "medium", timeStyle: "short" });
    const button = createButton("remove", _("Remove"), () => {
      if (!confirm(_("Remove “{title}” and your answers to it from this browser? This cannot be undone.", handout))) return;
      removeHandout(handout);
      location.reload();
    });
    return createElement("li", "", {}, link, createElement("span", "badge", {}, date), button);
  }
}

new HandoutPage(document.querySelector(".course-handout"));
