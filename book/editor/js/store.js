// The reader's answers in localStorage. Each exercise has its own key, so tabs do not overwrite each other.
//
// Format 1: { format: 1, code?, checked?: { code, status }, replaced: [code, ...] }

import { _ } from "../../extensions/i18n.js";

export const FORMAT_VERSION = 1;
const KEY_PREFIX = "linreg-work:";
const VERDICT_STATUSES = ["passed", "failed", "error", "timeout", "not_attempted"];

/** Records that localStorage rejected, by exercise id. They last until the page is closed. */
const unsavedRecords = new Map();
const listeners = [];

const isString = (value) => typeof value === "string";
export const isValidVerdict = (value) => isString(value?.code) && VERDICT_STATUSES.includes(value.status);
export const isUnsaved = (id) => unsavedRecords.has(id);

function readItem(id) {
  try {
    return localStorage.getItem(KEY_PREFIX + id);
  } catch {
    return null; // Storage is blocked, which the first write reports.
  }
}

function parseRecord(text) {
  try {
    const { format, code, checked, replaced } = JSON.parse(text);
    const isValid = isString(code ?? "") && (!checked || isValidVerdict(checked)) && replaced.every(isString);
    if (format === FORMAT_VERSION && isValid) return { code, checked, replaced };
  } catch {
    // `text` is not JSON, or not a record.
  }
  return { replaced: [text], isDamaged: true };
}

/** Return the record of exercise `id`. The text of an invalid record is kept in `replaced`. */
export function readRecord(id) {
  const text = readItem(id);
  return unsavedRecords.get(id) ?? (text === null ? { replaced: [] } : parseRecord(text));
}

/** Return the code of each exercise in `ids` that the reader has edited, by id. */
export const readAnswers = (ids) =>
  Object.fromEntries(ids.map((id) => [id, readRecord(id).code]).filter(([, code]) => code !== undefined));

/** Return the earlier versions of each exercise in `ids` that has any, by id. The newest is last. */
export const readHistories = (ids) =>
  Object.fromEntries(ids.map((id) => [id, readRecord(id).replaced]).filter(([, versions]) => versions.length > 0));

/** Add `versions` to the history of exercise `id`, as older than those that it has. */
export function addVersions(id, versions) {
  const { code, replaced } = readRecord(id);
  const added = new Set(versions).difference(new Set([code, ...replaced]));
  if (added.size > 0) updateRecord(id, { replaced: [...added, ...replaced] });
}

export function updateRecord(id, changes) {
  const { code, checked, replaced } = { ...readRecord(id), ...changes };
  const record = { format: FORMAT_VERSION, code, checked, replaced };
  try {
    localStorage.setItem(KEY_PREFIX + id, JSON.stringify(record));
    unsavedRecords.delete(id);
  } catch {
    unsavedRecords.set(id, record);
  }
  notifyListeners();
}

export function removeRecord(id) {
  localStorage.removeItem(KEY_PREFIX + id);
  unsavedRecords.delete(id);
}

/** Store `code`, or undefined for the stub, and append the previous code to `replaced`. */
export function replaceCode(id, code, changes = {}) {
  const previous = readRecord(id);
  const versions = new Set([...previous.replaced, previous.code ?? code]);
  versions.delete(code);
  updateRecord(id, { ...changes, code, replaced: [...versions] });
}

/** Return "new", "unchecked", "failed" or "passed". A verdict applies only to the code that was checked. */
export function getStatus({ code, checked }) {
  if (code === undefined) return "new";
  if (checked?.code !== code) return "unchecked";
  return checked.status === "passed" ? "passed" : "failed";
}

/** Return a message if the record of exercise `id` is unsaved or damaged, and otherwise "". */
export function getStorageWarning(id) {
  if (isUnsaved(id)) {
    return _("Your browser's storage is full or blocked, so this work is not saved. " +
      "Download it before you leave the page.");
  }
  if (!readRecord(id).isDamaged) return "";
  return _("The saved work is damaged, or comes from a newer version of this site. " +
    "“Earlier versions”, under the editor, shows it as it was stored.");
}

/** Call `listener` now, and whenever a record may have changed, in this tab or another. */
export function addListener(listener) {
  listeners.push(listener);
  listener();
}

const notifyListeners = () => listeners.forEach((listener) => listener());

for (const type of ["storage", "pageshow", "focus"]) addEventListener(type, notifyListeners);
addEventListener("beforeunload", (event) => {
  if (unsavedRecords.size > 0) event.preventDefault();
});
