// HTML from Python is not trusted: a handout's checks and the reader's code run in the same interpreter.

import DOMPurify from "dompurify";

const OPTIONS = {
  ALLOWED_TAGS: "blockquote br caption code div em h1 h2 h3 h4 h5 h6 hr img li ol p pre s span strong table tbody td th thead tr ul".split(" "),
  ALLOWED_ATTR: ["alt", "class", "colspan", "rowspan", "src", "start", "style"],
  ALLOW_DATA_ATTR: false,
  RETURN_DOM_FRAGMENT: true,
};

// DOMPurify allows an image's URL and `url(...)` in a style, each of which makes a request.
DOMPurify.addHook("uponSanitizeAttribute", (_element, event) => {
  if (event.attrName === "src") event.keepAttr = event.attrValue.startsWith("data:image/");
  if (event.attrName === "style") event.keepAttr = !event.attrValue.includes("(");
});

/** Return `html` as a `DocumentFragment` that can neither run a script nor request a URL. */
export const sanitizeHtml = (html) => DOMPurify.sanitize(html, OPTIONS);
