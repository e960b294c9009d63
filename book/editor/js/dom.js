// DOM helpers. A string child is always inserted as text, never as HTML.

import settings from "settings";
import { _, setTranslations } from "../../extensions/i18n.js";

setTranslations(settings.messages);

/** Whether `linreg serve` serves this page and has given this browser its token. */
export const hasKernel = "kernelUrl" in document.documentElement.dataset;

export function createElement(tag, className, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), { className, ...properties });
  element.append(...children);
  return element;
}

export const createButton = (className, label, onclick) =>
  createElement("button", `button ${className}`, { type: "button", onclick }, label);

/** Return `message` as nodes, with each span between backticks in a `code` element. */
export const renderInlineCode = (message) =>
  message.split(/`([^`\n]+)`/).map((part, index) => (index % 2 ? createElement("code", "", {}, part) : part));

export function updateBadge(badge, status) {
  const labels = { new: _("Not started"), unchecked: _("Not checked"), failed: _("Not right yet"), passed: _("Solved") };
  badge.dataset.status = status;
  badge.textContent = labels[status];
}
