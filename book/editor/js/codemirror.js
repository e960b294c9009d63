// CodeMirror, configured for Python. `palette.css` defines the colors.

import {
  defaultKeymap, history, historyKeymap, indentWithTab, invertedEffects, isolateHistory,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  HighlightStyle, bracketMatching, indentOnInput, indentUnit, syntaxHighlighting,
} from "@codemirror/language";
import { setDiagnostics, setDiagnosticsEffect } from "@codemirror/lint";
import { Annotation, EditorState, StateEffect, Transaction } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { createElement, renderInlineCode } from "./dom.js";

const HIGHLIGHT_STYLE = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--violet)" },
  { tag: tags.string, color: "var(--success)" },
  { tag: tags.number, color: "var(--warning)" },
  { tag: tags.comment, color: "var(--muted)" },
  {
    tag: [tags.function(tags.definition(tags.variableName)), tags.definition(tags.className)],
    color: "var(--accent)",
  },
]);

// Many layouts type characters with Option, or with AltGr, which Windows reports as Ctrl+Alt.
// CodeMirror's Mod-Alt-\ would take the backslash from a German keyboard.
const ALT_WITH_CHARACTER = /Alt-(\w+-)*.$/;
const KEYMAP = [indentWithTab, ...defaultKeymap, ...historyKeymap].map((binding) =>
  Object.fromEntries(
    Object.entries(binding).filter(([, value]) => typeof value !== "string" || !ALT_WITH_CHARACTER.test(value)),
  ),
);

const fromStore = Annotation.define();
/** Marks a change to another version of the code, and the undoing and redoing of that change. */
const versionChange = StateEffect.define();
const listVersionChanges = ({ effects }) => effects.filter((effect) => effect.is(versionChange));

/** Return the smallest single change from `oldText` to `newText`, so that a caret outside it stays. */
function computeChange(oldText, newText) {
  const maxLength = Math.min(oldText.length, newText.length);
  let [from, suffixLength] = [0, 0];
  while (from < maxLength && oldText[from] === newText[from]) from++;
  while (from + suffixLength < maxLength && oldText.at(-1 - suffixLength) === newText.at(-1 - suffixLength)) suffixLength++;
  return { from, to: oldText.length - suffixLength, insert: newText.slice(from, newText.length - suffixLength) };
}

/**
 * `shortcuts` maps a key to its action. After each change but `setText`, `onEdit` receives the text,
 * and whether Undo or Redo has gone to another version.
 */
export function createCodeInput({ text, attributes, shortcuts, onEdit }) {
  const bindings = Object.entries(shortcuts).map(([key, action]) => ({ key, run: () => (action(), true) }));
  const extensions = [
    pythonLanguage,
    syntaxHighlighting(HIGHLIGHT_STYLE),
    lineNumbers(),
    history(),
    invertedEffects.of(listVersionChanges),
    bracketMatching(),
    indentOnInput(),
    indentUnit.of("    "),
    keymap.of([...bindings, ...KEYMAP]),
    EditorState.transactionExtender.of(({ docChanged }) => (docChanged ? { effects: setDiagnosticsEffect.of([]) } : null)),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of(attributes),
    EditorView.updateListener.of(({ transactions }) => {
      const edits = transactions.filter((edit) => edit.docChanged && !edit.annotation(fromStore));
      if (edits.length > 0) onEdit(getText(), edits.flatMap(listVersionChanges).length > 0);
    }),
  ];
  const view = new EditorView({ doc: text, extensions });
  // Page-level shortcuts, such as Sphinx's "/", exempt form fields but not a contenteditable element.
  for (const type of ["keydown", "keypress", "keyup"]) {
    view.dom.addEventListener(type, (event) => event.stopPropagation());
  }
  const getText = () => view.state.doc.toString();

  /** Change the text to `doc`. Undo reverts that in one step if `isNewVersion`, and otherwise skips it. */
  function setText(doc, isNewVersion) {
    if (doc === getText()) return;
    view.dispatch({
      changes: computeChange(getText(), doc),
      effects: isNewVersion ? versionChange.of(null) : [],
      annotations: [fromStore.of(true), isolateHistory.of("full"), Transaction.addToHistory.of(isNewVersion)],
    });
  }

  /** Underline the `line` of each of `faults`, with its `text` as the message, until the next edit. */
  function underlineFaults(faults) {
    const { doc } = view.state;
    const diagnostics = faults.filter(({ line }) => line >= 1 && line <= doc.lines).map(({ line, text: message }) => {
      const { from, to, text } = doc.line(line);
      const renderMessage = () => createElement("span", "", {}, ...renderInlineCode(message));
      return { from: from + Math.max(0, text.search(/\S/)), to, severity: "error", message, renderMessage };
    });
    view.dispatch(setDiagnostics(view.state, diagnostics));
  }

  return { element: view.dom, getText, setText, underlineFaults, focus: () => view.focus() };
}
