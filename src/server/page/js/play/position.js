// Editing a position, or pasting one. The server reads the text, as `hint` does.

import { Latest, call } from "../common/api.js";
import { layOut, tile } from "../common/board.js";
import { attempt, byId, make } from "../common/dom.js";
import { rules } from "../common/rules.js";

const dialog = byId("position");
const text = byId("position-text");
const reading = new Latest();

const emptyBoard = () => Array(rules.shape().reduce((rows, columns) => rows * columns)).fill(0);

let tiles = [];
let buttons = [];
let listener = () => {};

export const onPosition = (next) => (listener = next);

function cell(_, index) {
  const change = (isHalved) => {
    const next = isHalved ? tiles[index] / 2 : Math.min(2 * tiles[index] || 2, 2 ** (tiles.length + 1));
    setTiles(tiles.with(index, next < 2 ? 0 : next));
  };
  const oncontextmenu = (event) => {
    event.preventDefault();
    change(true);
  };
  return make("button.cell", { onclick: (event) => change(event.shiftKey), oncontextmenu });
}

function build() {
  tiles = emptyBoard();
  buttons = tiles.map(cell);
  byId("position-cells").replaceChildren(layOut(buttons));
}

function draw(next) {
  const [, columns] = rules.shape();
  tiles = next;
  buttons.forEach((button, index) => {
    button.replaceChildren(tiles[index] ? tile(tiles[index]) : "");
    button.ariaLabel = `Row ${1 + Math.floor(index / columns)}, column ${1 + (index % columns)}: ${tiles[index] || "empty"}`;
  });
}

function setTiles(next) {
  reading.abort();
  draw(next);
  const [rows, columns] = rules.shape();
  const row = (first) => tiles.slice(first, first + columns).map((value) => String(value || ".").padStart(6));
  text.value = Array.from({ length: rows }, (_, index) => row(index * columns).join(" ")).join("\n");
  byId("position-problem").replaceChildren();
}

const read = (then) =>
  attempt(byId("position-problem"), async () => {
    const rows = await call("board", { text: text.value, size: rules.request().size }, reading.begin());
    draw(rows.flat());
    then?.(rows);
  });

function use(rows) {
  dialog.close();
  listener(rows);
}

export function editPosition(rows) {
  setTiles(rows.flat().length === tiles.length ? rows.flat() : tiles);
  dialog.showModal();
  text.select();
}

rules.onchange(build);
build();
text.oninput = () => read();
byId("position-use").onclick = () => read(use);
byId("position-clear").onclick = () => setTiles(emptyBoard());
byId("position-cancel").onclick = () => dialog.close();

// What is pasted on the view itself is shown first, as it would end the present game.
addEventListener("paste", (event) => {
  if (byId("play-view").hidden || event.target.matches?.("textarea, input:not([type])")) return;
  event.preventDefault();
  text.value = event.clipboardData.getData("text");
  if (!dialog.open) dialog.showModal();
  byId("position-use").focus();
  read();
});
