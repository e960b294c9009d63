// Stores the option chosen in each quiz of the page, and restores it.

import { _ } from "../../extensions/i18n.js";
import { createElement } from "./dom.js";
import { readChoice, writeChoice } from "./quiz_store.js";

for (const quiz of document.querySelectorAll(".quiz")) {
  const name = quiz.dataset.quiz;
  const warning = createElement("p", "editor-warning", { role: "alert" });
  const storeChoice = () => {
    if (writeChoice(name, quiz.querySelector(":checked").value)) return warning.remove();
    warning.textContent = _("Your browser's storage is full or blocked, so this answer is not saved.");
    quiz.append(warning);
  };
  const restoreChoice = () => {
    const input = quiz.querySelector(`input[value=${readChoice(name)}]`);
    if (input) input.checked = true;
  };
  quiz.addEventListener("change", storeChoice);
  for (const type of ["storage", "pageshow"]) addEventListener(type, restoreChoice);
  if (quiz.querySelector(":checked")) storeChoice(); // The reader answered before this script loaded.
  else restoreChoice();
}
