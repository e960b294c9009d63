// The reader's quiz answers in localStorage: under `linreg-quiz:NAME`, the letter of the chosen option.

import settings from "settings";

const KEY_PREFIX = "linreg-quiz:";

const isValidChoice = (name, letter) => Object.hasOwn(settings.quizzes, name) && /^[A-Z]$/.test(letter);

/** Return the letter chosen in the quiz `name`, or null. */
export function readChoice(name) {
  try {
    const letter = localStorage.getItem(KEY_PREFIX + name);
    return isValidChoice(name, letter) ? letter : null;
  } catch {
    return null; // Storage is blocked.
  }
}

/** Store `letter` as the answer to the quiz `name`. Return whether the browser stored it. */
export function writeChoice(name, letter) {
  try {
    localStorage.setItem(KEY_PREFIX + name, letter);
    return true;
  } catch {
    return false;
  }
}

/** Return the letter of each answered quiz, by name. */
export const readChoices = () =>
  Object.fromEntries(Object.keys(settings.quizzes).map((name) => [name, readChoice(name)]).filter(([, letter]) => letter));

/** Return "new", "failed" or "passed" for the quiz `name`. */
export const getQuizStatus = (name) =>
  readChoice(name) ? (readChoice(name) === settings.quizzes[name] ? "passed" : "failed") : "new";

/** Return the [name, letter] pairs of `choices` that answer a quiz of this site. */
export const listValidChoices = (choices) => Object.entries(choices ?? {}).filter((pair) => isValidChoice(...pair));

/** Store each of the [name, letter] `pairs`, but replace an answer only by the right one. */
export function importChoices(pairs) {
  for (const [name, letter] of pairs) {
    if (!readChoice(name) || letter === settings.quizzes[name]) writeChoice(name, letter);
  }
}
