// Exports and imports the reader's answers as one notebook, which `linreg check` and `linreg grade` accept.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createButton, createElement } from "./dom.js";
import { importChoices, listValidChoices, readChoices } from "./quiz_store.js";
import * as store from "./store.js";

export const MAX_FILE_MB = 20;
const KERNELSPEC = { name: "python3", display_name: "Python 3", language: "python" };

const createCell = (id, source, linreg) => ({
  id, cell_type: "code", source, metadata: { linreg }, execution_count: null, outputs: [],
});

/** Return the imports for the answers to the exercises `ids`. */
export const buildPreamble = (ids) =>
  [...new Set(ids.flatMap((id) => settings.libraryImports[id] ?? [])), settings.preamble].join("\n");

/** Whether `code` holds nothing but lines of a preamble. */
function isPreamble(code) {
  const lines = buildPreamble(settings.exerciseIds).split("\n");
  return code.trim().split("\n").every((line) => lines.includes(line));
}

export const formatNotebook = (cells, metadata) => JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata, cells }, null, 1);

export function downloadFile(name, text) {
  const blob = new Blob([text], { type: name.endsWith(".py") ? "text/x-python" : "application/x-ipynb+json" });
  createElement("a", "", { href: URL.createObjectURL(blob), download: name }).click();
}

function downloadNotebook() {
  const answerCells = Object.entries(store.readAnswers(settings.exerciseIds)).map(([exercise, code]) =>
    createCell(exercise, code, { exercise, checked: store.readRecord(exercise).checked }),
  );
  const history = store.readHistories(settings.exerciseIds);
  const linreg = { format: store.FORMAT_VERSION, quizzes: readChoices(), history };
  const cells = [createCell("imports", buildPreamble(answerCells.map(({ id }) => id)), {}), ...answerCells];
  downloadFile("linreg-work.ipynb", formatNotebook(cells, { kernelspec: KERNELSPEC, linreg }));
}

export const createDownloadButton = () => createButton("download", _("Download my work"), downloadNotebook);

/** Return the format, quiz answers, histories and non-empty code cells, or null if `bytes` is not a UTF-8 notebook. */
function parseNotebook(bytes) {
  try {
    const { cells, metadata } = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes));
    const codeCells = cells
      .filter(({ cell_type }) => cell_type === "code")
      .map(({ source, metadata }) => ({ ...metadata?.linreg, code: [source].flat().join("").replace(/\r\n?/g, "\n") }))
      .filter(({ code, exercise }) => code.trim() !== "" && (exercise || !isPreamble(code)));
    const { format, quizzes, history } = metadata?.linreg ?? {};
    const histories = Object.entries(history ?? {})
      .filter(([id]) => settings.exerciseIds.includes(id))
      .map(([id, versions]) => [id, versions.map((code) => code.replace(/\r\n?/g, "\n"))]);
    return { cells: codeCells, format: format ?? store.FORMAT_VERSION, choices: listValidChoices(quizzes), histories };
  } catch {
    return null;
  }
}

/** A record holds one verdict, so a stored pass is replaced only by another pass. */
function shouldImportVerdict({ exercise, code, checked }) {
  if (!store.isValidVerdict(checked) || checked.code !== code) return false;
  return checked.status === "passed" || store.readRecord(exercise).checked?.status !== "passed";
}

/** Return a report of `answerCount` loaded answers, of which `replacedCount` differed from the stored ones. */
export function describeImport(answerCount, replacedCount) {
  const loaded = _("Answers loaded: {count}.", { count: answerCount });
  if (replacedCount === 0) return loaded;
  return loaded + " " + _("Answers that differed from those here: {count}. " +
    "The old ones are under “Earlier versions”, at each editor.", { count: replacedCount });
}

/** Store the answers in `file`, and return a message that reports the outcome. */
export async function importNotebook(file) {
  const fields = { file: file.name, size: MAX_FILE_MB };
  if (file.size > MAX_FILE_MB * 2 ** 20) return _("Nothing was loaded: {file} is over {size} MB.", fields);
  const notebook = parseNotebook(await file.arrayBuffer());
  if (!notebook) return _("Nothing was loaded: {file} is damaged or is not a notebook in UTF-8.", fields);
  if (notebook.format !== store.FORMAT_VERSION) {
    return _("Nothing was loaded: {file} comes from a newer version of this site.", fields);
  }
  const answers = notebook.cells.filter(({ exercise }) => settings.exerciseIds.includes(exercise));
  if (answers.length + notebook.choices.length + notebook.histories.length === 0) {
    return _("Nothing was loaded: {file} holds no answers downloaded from this site. " +
      "To check a workbook, use `linreg check`.", fields);
  }

  const previous = store.readAnswers(settings.exerciseIds);
  for (const answer of answers) {
    store.replaceCode(answer.exercise, answer.code, shouldImportVerdict(answer) ? { checked: answer.checked } : {});
  }
  importChoices(notebook.choices);
  for (const [id, versions] of notebook.histories) store.addVersions(id, versions);
  const replacedCount = answers.filter(({ exercise, code }) => (previous[exercise] ?? code) !== code).length;
  const ignoredCount = notebook.cells.length - answers.length;
  const sentences = [
    describeImport(answers.length, replacedCount),
    notebook.choices.length && _("Quiz answers in the file: {count}.", { count: notebook.choices.length }),
    ignoredCount && _("Cells left out because they belong to no exercise: {count}.", { count: ignoredCount }),
  ];
  return sentences.filter(Boolean).join(" ");
}
