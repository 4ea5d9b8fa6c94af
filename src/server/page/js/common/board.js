// Draws boards, and slides their tiles. The rules are the server's: this only works out which tile went where.

import { make } from "./dom.js";
import { rules } from "./rules.js";

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export function tile(value) {
  const element = make("div.tile", String(value));
  Object.assign(element.dataset, { tile: value, digits: String(value).length });
  return element;
}

/** Lays out one element for each cell, row by row. */
export function layOut(elements) {
  const element = make("div.cells", elements);
  const [rows, columns] = rules.shape();
  element.style.setProperty("--rows", rows);
  element.style.setProperty("--columns", columns);
  return element;
}

/** A cell for each tile, with 0 for none. */
export const cells = (tiles) => layOut(tiles.map((value) => make("div.cell", value > 0 && tile(value))));

const upTo = (count) => [...Array(count).keys()];

/** For each cell, the one or two cells whose tiles slide into it. */
function origins(tiles, direction) {
  const [rows, columns] = rules.shape();
  const [lines, length] = ["left", "right"].includes(direction) ? [rows, columns] : [columns, rows];
  const cell = {
    left: (line, place) => columns * line + place,
    right: (line, place) => columns * line + columns - 1 - place,
    up: (line, place) => columns * place + line,
    down: (line, place) => columns * (rows - 1 - place) + line,
  }[direction];
  const origins = tiles.map(() => []);
  for (const line of upTo(lines)) {
    const waiting = upTo(length).map((place) => cell(line, place)).filter((from) => tiles[from]);
    for (let place = 0; waiting.length > 0; place++) {
      origins[cell(line, place)] = waiting.splice(0, tiles[waiting[0]] === tiles[waiting[1]] ? 2 : 1);
    }
  }
  return origins;
}

function slide(element, from, to, duration) {
  const by = (cells) => `calc((100% + var(--gap)) * ${cells})`;
  const [, columns] = rules.shape();
  const row = (cell) => Math.floor(cell / columns);
  const translate = `${by((from % columns) - (to % columns))} ${by(row(from) - row(to))}`;
  return element.animate({ translate: [translate, "0 0"] }, { duration, easing: "ease-out" });
}

export class Board {
  #element;
  #tiles = [];

  constructor(element) {
    this.#element = element;
  }

  /** With a `direction`, these rows follow from the last ones by that move, which takes `duration` ms. */
  show(rows, direction, duration) {
    const before = this.#tiles;
    this.#tiles = rows.flat();
    const grid = cells(this.#tiles);
    this.#element.replaceChildren(grid);
    this.#element.ariaLabel = rows.map((row) => row.map((value) => value || "empty").join(" ")).join("; ");
    if (!direction) return;

    const afterwards = { delay: duration, duration, fill: "backwards" };
    origins(before, direction).forEach((sources, to) => {
      const element = grid.children[to].firstChild;
      if (sources.length === 0) element?.classList.add("new");
      if (!element || stillness.matches) return;
      if (sources.length === 1) return slide(element, sources[0], to, duration);
      element.animate({ scale: sources.length === 0 ? [0, 1] : [0, 1.14, 1] }, afterwards);
      for (const from of sources) {
        const half = tile(before[from]);
        element.before(half);
        slide(half, from, to, duration);
        setTimeout(() => half.remove(), 2 * duration);
      }
    });
  }
}
