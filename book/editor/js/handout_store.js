// The opened handouts in localStorage, as `handout.py` returns them. Their answers are records of `store.js`.

import * as store from "./store.js";

const FORMAT_VERSION = 1;
const KEY_PREFIX = "linreg-handout:";

/** Return the id of the record of `block`. No exercise of a chapter has such an id. */
export const getRecordId = (handout, workbook, block) => `${handout.id}/${workbook.name}/${block.key}`;

export const listEditableBlocks = (workbook) => workbook.blocks.filter(({ key }) => key);

function readHandout(key) {
  try {
    const { format, handout } = JSON.parse(localStorage.getItem(key));
    return format === FORMAT_VERSION && handout.workbooks.length > 0 ? [handout] : [];
  } catch {
    return []; // Opening its files again replaces it, and finds the answers.
  }
}

/** Return the stored handouts, the most recently opened first. */
export function listHandouts() {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX));
    return keys.flatMap(readHandout).sort((first, second) => second.openedAt - first.openedAt);
  } catch {
    return []; // Storage is blocked.
  }
}

/** Store `handout`, and return whether localStorage accepted it. */
export function saveHandout(handout) {
  try {
    localStorage.setItem(KEY_PREFIX + handout.id, JSON.stringify({ format: FORMAT_VERSION, handout }));
    return true;
  } catch {
    return false;
  }
}

/** Store the answers that came in the files of `handout`. Return how many there are, and how many differed. */
export function importAnswers(handout) {
  const counts = { answerCount: 0, replacedCount: 0 };
  for (const workbook of handout.workbooks) {
    for (const block of workbook.blocks.filter(({ code }) => code !== undefined)) {
      const id = getRecordId(handout, workbook, block);
      counts.answerCount++;
      if ((store.readRecord(id).code ?? block.code) !== block.code) counts.replacedCount++;
      store.replaceCode(id, block.code);
    }
  }
  return counts;
}

export function removeHandout(handout) {
  localStorage.removeItem(KEY_PREFIX + handout.id);
  for (const workbook of handout.workbooks) {
    for (const block of listEditableBlocks(workbook)) store.removeRecord(getRecordId(handout, workbook, block));
  }
}
