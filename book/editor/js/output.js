// Shows the progress and the output of a request to `python.js`, for an exercise or a chapter's cell.

import { _ } from "../../extensions/i18n.js";
import { createElement } from "./dom.js";
import { sanitizeHtml } from "./sanitizer.js";

/** Return the nodes that show `data`, a kernel's representations of a value by MIME type. */
function renderDisplay(data) {
  const png = data["image/png"];
  if (png) return [createElement("img", "", { src: `data:image/png;base64,${png}`, alt: _("The plot that your code drew") })];
  const tables = sanitizeHtml(data["text/html"] ?? "").querySelectorAll("table.dataframe");
  return tables.length > 0 ? [...tables] : [`${data["text/plain"] ?? ""}\n`];
}

/** The listener of `enqueueRequest`. A subclass has the elements `result`, `output` and `stopButton`. */
export class RequestView {
  onLoadProgress(fraction) {
    if (!this.result.querySelector("progress")) {
      const text = fraction === undefined
        ? _("Starting Python…")
        : _("Starting Python. The first time takes a download, which your browser keeps.");
      this.result.replaceChildren(createElement("label", "editor-pending", {}, text, createElement("progress", "")));
    }
    const progressBar = this.result.querySelector("progress");
    if (fraction < 1) progressBar.value = fraction;
    else progressBar.removeAttribute("value");
  }

  onRequestStart() {
    this.result.replaceChildren();
  }

  onSlowRequest() {
    this.stopButton.hidden = false;
    this.result.replaceChildren(createElement("p", "editor-pending", {}, _("Still running…")));
  }

  onOutput(text) {
    this.output.append(text);
    this.output.tabIndex = 0;
  }

  onDisplay(data) {
    for (const node of renderDisplay(data)) this.onOutput(node);
  }
}
