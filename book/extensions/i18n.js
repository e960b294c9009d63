// gettext for scripts. Babel extracts each literal passed to `_`, outside template strings.

let translations = {};

export const setTranslations = (messages) => (translations = messages);

/** Translate `text`, and replace each `{name}` in it with `fields[name]`. */
export const _ = (text, fields) =>
  (translations[text] ?? text).replace(/\{(\w+)\}/g, (match, name) => fields[name]);
