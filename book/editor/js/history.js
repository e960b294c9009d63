// The earlier versions of an exercise's code, newest first.

import { _ } from "../../extensions/i18n.js";
import { createButton, createElement } from "./dom.js";

/** Return the list's `element`, and `showVersions`. `onRestore` receives the code that the reader picks. */
export function createHistoryList(onRestore) {
  const [summary, list] = [createElement("summary", ""), createElement("ol", "")];
  const element = createElement("details", "editor-history", {}, summary, list);
  let shownKey;

  function createItem(code) {
    const button = createButton("restore", _("Restore this version"), () => {
      element.open = false;
      onRestore(code);
    });
    return createElement("li", "", {}, createElement("pre", "", {}, code), button);
  }

  /** Show `versions`, of which the last is the newest. */
  function showVersions(versions) {
    const key = JSON.stringify(versions);
    if (key === shownKey) return; // Rebuilding the list would take the focus from its buttons.
    shownKey = key;
    element.hidden = versions.length === 0;
    summary.textContent = _("Earlier versions ({count})", { count: versions.length });
    list.replaceChildren(...versions.toReversed().map(createItem));
  }

  return { element, showVersions };
}
