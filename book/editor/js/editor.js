// Turns each exercise's stub in a chapter into an editor with Run and Check.

import settings from "settings";
import { hasKernel } from "./dom.js";
import { ExerciseEditor } from "./exercise_editor.js";
import { buildPreamble, createDownloadButton } from "./notebook.js";
import { readAnswers } from "./store.js";

/** Return the imports, the reader's answers before exercise `id`, and its `code`, by cell label. */
function collectCells(id, code) {
  const earlierIds = settings.exerciseIds.slice(0, settings.exerciseIds.indexOf(id));
  // An exercise that needs only NumPy gets the same cells with and without a kernel.
  const isUsable = (earlierId) => id in settings.libraryImports || !(earlierId in settings.libraryImports);
  const answers = { ...readAnswers(earlierIds.filter(isUsable)), [id]: code };
  return { imports: buildPreamble(Object.keys(answers)), ...answers };
}

const workbook = { collectCells, createDownloadButton, editorsByName: new Map() };
for (const root of document.querySelectorAll(hasKernel ? ".exercise-editor" : ".exercise-editor:not(.needs-kernel)")) {
  const name = root.closest("[data-exercise]").dataset.exercise;
  new ExerciseEditor(root, workbook, name, name);
}
