// A text area with line numbers, marks on its lines, and Python's indentation.

import { byId, make } from "../common/dom.js";

const INDENT = "    ";
/** More than any heuristic has. A file that was pasted by mistake must not stall the page. */
const MOST_LINES = 10_000;

const source = byId("source");
const lines = byId("lines");

/** `marks` have a `line`, a `kind` and a `message`. The first on a line is shown. */
export function drawLines(marks = []) {
  const draw = (text, index) => {
    const mark = marks.find((mark) => mark.line === index + 1);
    if (!mark) return make("div");
    const note = make("span", make("small", mark.message));
    note.style.setProperty("--columns", text.replaceAll("\t", INDENT).length);
    return make(`div.${mark.kind}`, note);
  };
  lines.replaceChildren(...source.value.split("\n", MOST_LINES).map(draw));
}

/** Types over the selection. Unlike any other way, this one can be undone. */
const type = (text) => document.execCommand("insertText", false, text);

const startOfLine = () => source.value.slice(0, source.selectionStart).lastIndexOf("\n") + 1;

function indent(isOutward) {
  const { selectionStart, selectionEnd } = source;
  if (selectionStart === selectionEnd && !isOutward) return type(INDENT);
  const start = startOfLine();
  const old = source.value.slice(start, selectionEnd);
  const shifted = isOutward ? old.replace(/^( {1,4}|\t)/gm, "") : old.replace(/^(?=.)/gm, INDENT);
  if (shifted === old) return;
  source.setSelectionRange(start, selectionEnd);
  type(shifted);
  if (selectionStart < selectionEnd) source.setSelectionRange(start, start + shifted.length);
}

function newLine() {
  const line = source.value.slice(startOfLine(), source.selectionStart);
  type(`\n${line.match(/^\s*/)[0]}${line.trimEnd().endsWith(":") ? INDENT : ""}`);
}

// Tab indents only once the user has begun to edit, so that it can pass through on its way round the page.
let isEditing = false;
source.addEventListener("blur", () => (isEditing = false));
source.addEventListener("pointerdown", () => (isEditing = true));
source.addEventListener("keydown", (event) => {
  isEditing ||= !["Tab", "Shift"].includes(event.key);
  const action = { Tab: () => indent(event.shiftKey), Enter: newLine }[event.key];
  if (!action || !isEditing || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  event.preventDefault();
  action();
});
source.addEventListener("scroll", () => (lines.style.translate = `0 ${-source.scrollTop}px`));
