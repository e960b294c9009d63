// The progress page: the status of every exercise and quiz, and the buttons that export and import answers.

import settings from "settings";
import { _ } from "../../extensions/i18n.js";
import { createButton, createElement, hasKernel, renderInlineCode, updateBadge } from "./dom.js";
import { createDownloadButton, importNotebook } from "./notebook.js";
import { getQuizStatus } from "./quiz_store.js";
import * as store from "./store.js";

const root = document.querySelector(".course-progress");
const total = createElement("p", "progress-total");
const quizTotal = createElement("p", "quiz-total");
const report = createElement("p", "progress-report", { role: "status" });
const warning = createElement("p", "editor-warning", { role: "alert" });
const fileInput = createElement("input", "", { type: "file", accept: ".ipynb", hidden: true });
const downloadButton = createDownloadButton();
const loadButton = createButton("load", _("Load my work"), () => fileInput.click());
const toolbar = createElement("p", "editor-toolbar", {}, downloadButton, loadButton, fileInput);
root.prepend(total, quizTotal, toolbar, report, warning);

fileInput.onchange = async () => {
  report.replaceChildren(...renderInlineCode(await importNotebook(fileInput.files[0])));
  fileInput.value = "";
  renderProgress();
};

const describeExercises = (counts) => _("{passed} of {count} solved", counts);
const describeQuizzes = (counts) => _("{passed} of {count} quizzes right", counts);

/** Show in `target` how many of `badges` have passed, in the words of `describe`. */
function renderCount(target, badges, describe) {
  const passed = [...badges].filter(({ dataset }) => dataset.status === "passed").length;
  const progressBar = createElement("progress", "", { value: passed, max: badges.length, ariaHidden: true });
  target.replaceChildren(progressBar, describe({ passed, count: badges.length }));
}

function renderProgress() {
  for (const { dataset } of root.querySelectorAll("[data-kernel-for]")) {
    if (hasKernel || store.readRecord(dataset.kernelFor).code !== undefined) dataset.for = dataset.kernelFor;
  }
  for (const badge of root.querySelectorAll("[data-for]")) {
    updateBadge(badge, store.getStatus(store.readRecord(badge.dataset.for)));
  }
  for (const link of root.querySelectorAll("[data-quiz]")) {
    const number = parseInt(link.textContent);
    updateBadge(link, getQuizStatus(link.dataset.quiz));
    link.ariaLabel = `${number}: ${link.textContent}`;
    link.textContent = number;
  }
  for (const chapter of root.querySelectorAll("section:has([data-for])")) {
    renderCount(chapter.querySelector(".progress-count"), chapter.querySelectorAll("[data-for]"), describeExercises);
  }
  renderCount(total, root.querySelectorAll("[data-for]"), describeExercises);
  renderCount(quizTotal, root.querySelectorAll("[data-quiz]"), describeQuizzes);
  const hasHistory = Object.keys(store.readHistories(settings.exerciseIds)).length > 0;
  downloadButton.disabled = !hasHistory && !root.querySelector("[data-status]:not([data-status=new])");
  const unsavedId = settings.exerciseIds.find(store.isUnsaved);
  const damagedIds = settings.exerciseIds.filter((id) => store.readRecord(id).isDamaged);
  warning.textContent = unsavedId
    ? store.getStorageWarning(unsavedId)
    : damagedIds.map((id) => `${id}: ${store.getStorageWarning(id)}`).join("\n");
}

store.addListener(renderProgress);
