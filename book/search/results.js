// The search page: lists the results for the query in the URL.

import settings from "settings";
import { _ } from "../extensions/i18n.js";
import { createElement } from "../editor/js/dom.js";
import { searchRecords, tokenizeQuery } from "./ranking.js";

const [CONTEXT_BEFORE, CONTEXT_AFTER] = [50, 130];

/** Return the part of `text` around the first match of `query`, with the match in a `mark`. */
function createExcerpt(text, query) {
  const patterns = [query, ...tokenizeQuery(query)].map((word) => new RegExp(RegExp.escape(word), "i"));
  const { 0: match, index } = patterns.map((pattern) => pattern.exec(text)).find(Boolean) ?? { 0: "", index: 0 };
  const before = text.slice(Math.max(0, index - CONTEXT_BEFORE), index);
  const after = text.slice(index + match.length, index + CONTEXT_AFTER);
  const mark = createElement("mark", "", {}, match);
  return createElement("p", "context", {}, index > CONTEXT_BEFORE ? "…" : "", before, mark, after,
    index + CONTEXT_AFTER < text.length ? "…" : "");
}

function createResult({ url, page, title, text }, query) {
  const link = createElement("a", "", { href: url }, title);
  const pageLabel = page === title ? "" : createElement("small", "", {}, page);
  return createElement("li", "", {}, link, pageLabel, createExcerpt(text, query));
}

const query = new URLSearchParams(location.search).get("q")?.trim();
if (query) {
  document.querySelectorAll("input[name=q]").forEach((input) => (input.value = query));
  const results = searchRecords(settings.records, query);
  document.querySelector(".search-summary").textContent = results.length
    ? _("Results: {count}.", { count: results.length })
    : _("Nothing holds all of these words. Try fewer, or check the spelling.");
  document.querySelector("ul.search").append(...results.map((result) => createResult(result, query)));
}
