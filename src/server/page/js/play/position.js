// Editing a position, or pasting one. The server reads the text, as `hint` does.

import { Latest, call } from "../common/api.js";
import { tile } from "../common/board.js";
import { attempt, byId, make } from "../common/dom.js";

const LARGEST_TILE = 131072;

const dialog = byId("position");
const text = byId("position-text");
const reading = new Latest();

let tiles = Array(16).fill(0);
let listener = () => {};

export const onPosition = (next) => (listener = next);

function cell(_, index) {
  const change = (isHalved) => {
    const next = isHalved ? tiles[index] / 2 : Math.min(2 * tiles[index] || 2, LARGEST_TILE);
    setTiles(tiles.with(index, next < 2 ? 0 : next));
  };
  const oncontextmenu = (event) => {
    event.preventDefault();
    change(true);
  };
  return make("button.cell", { onclick: (event) => change(event.shiftKey), oncontextmenu });
}

const buttons = tiles.map(cell);
byId("position-cells").append(make("div.cells", buttons));

function draw(next) {
  tiles = next;
  buttons.forEach((button, index) => {
    button.replaceChildren(tiles[index] ? tile(tiles[index]) : "");
    button.ariaLabel = `Row ${1 + (index >> 2)}, column ${1 + (index % 4)}: ${tiles[index] || "empty"}`;
  });
}

function setTiles(next) {
  reading.abort();
  draw(next);
  const row = (first) => tiles.slice(first, first + 4).map((value) => String(value || ".").padStart(6));
  text.value = [0, 4, 8, 12].map((first) => row(first).join(" ")).join("\n");
  byId("position-problem").replaceChildren();
}

const read = (then) =>
  attempt(byId("position-problem"), async () => {
    const rows = await call("board", text.value, reading.begin());
    draw(rows.flat());
    then?.(rows);
  });

function use(rows) {
  dialog.close();
  listener(rows);
}

export function editPosition(rows) {
  setTiles(rows.length > 0 ? rows.flat() : tiles);
  dialog.showModal();
  text.select();
}

text.oninput = () => read();
byId("position-use").onclick = () => read(use);
byId("position-clear").onclick = () => setTiles(Array(16).fill(0));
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
