// Finds and ranks the records that `book/extensions/search.py` writes.

import MiniSearch from "minisearch";

// Chinese is indexed by overlapping pairs of characters, which need no dictionary.
const TOKEN = /\p{Script=Han}+|[^\P{L}\p{Script=Han}][^\P{L}\p{Script=Han}]*\d*|\d+/gu;
const isChinese = (text) => /\p{Script=Han}/u.test(text);

/** Return `word` in the singular and in British spelling, roughly: both sides are treated alike. */
const normalizeWord = (word) => word.replace(/([iy])z(?=e|ing|ation)/, "$1s").replace(/(?<=\w\w[^s])s$/, "");

const splitWords = (text) => (text.normalize("NFKC").toLowerCase().replaceAll("^", "").match(TOKEN) ?? []).map(normalizeWord);
const listPairs = (word) => [...word.slice(1)].map((character, index) => word[index] + character);
const tokenizeRecord = (text) => splitWords(text).flatMap((word) => (isChinese(word) ? [...word, ...listPairs(word)] : word));
export const tokenizeQuery = (text) =>
  splitWords(text).flatMap((word) => (isChinese(word) && word.length > 1 ? listPairs(word) : word));

const normalizePhrase = (text) => splitWords(text).filter((word) => !["the", "a", "an"].includes(word)).join("");

/** Return 0 to 4: how surely `record` is where the term `query` is defined. */
function rateDefinition({ kind, title, terms }, query) {
  const phrase = normalizePhrase(query);
  const hasName = (names) => names.some((name) => normalizePhrase(name) === phrase);
  const isTitle = hasName(title.split(/[,:，、：()（）]| and |[与和]/));
  const isBold = hasName(terms.split("\n"));
  if (kind !== "section") return isTitle ? 2 : 0;
  if (isTitle) return isBold ? 4 : 3;
  return isBold ? (normalizePhrase(title).includes(phrase) ? 3 : 1) : 0;
}

/** Return the `records` that hold every word of `query`: definitions first, then by relevance. */
export function searchRecords(records, query) {
  const index = new MiniSearch({ fields: ["title", "terms", "text"], tokenize: tokenizeRecord });
  index.addAll(records.map((record, id) => ({ ...record, id })));
  const options = { tokenize: tokenizeQuery, combineWith: "AND", boost: { title: 4, terms: 3 } };
  return index
    .search(query, { ...options, prefix: (word) => word.length > 3 })
    .map(({ id }) => ({ ...records[id], rating: rateDefinition(records[id], query) }))
    .sort((first, second) => second.rating - first.rating);
}
