// The rules that the page plays, measures and tunes under, and the controls that choose them.

import { byId } from "./dom.js";
import { kept } from "./kept.js";

const USUAL = { size: "4x4", fours: 0.1 };
const SIDES = [2, 3, 4, 5];

const size = byId("rules-size");
const fours = byId("rules-fours");
const listeners = [];

let chosen = kept.get("rules") ?? USUAL;

const areEqual = (a, b) => a.size === b.size && a.fours === b.fours;

function show() {
  size.value = chosen.size;
  fours.value = chosen.fours;
}

function choose(next) {
  const hasChanged = !areEqual(next, chosen);
  chosen = next;
  kept.set("rules", chosen);
  show();
  if (hasChanged) listeners.forEach((listener) => listener());
}

export const rules = {
  request: () => chosen,
  /** Its rows and its columns. */
  shape: () => chosen.size.split("x").map(Number),
  are: (others) => areEqual(others, chosen),
  choose,
  onchange: (listener) => listeners.push(listener),
  /** Takes the rules of a file, if it names any. */
  follow: (own) => areEqual(own, USUAL) || choose(own),
};

size.append(...SIDES.flatMap((rows) => SIDES.map((columns) => new Option(`${rows}×${columns}`, `${rows}x${columns}`))));
size.onchange = () => choose({ ...chosen, size: size.value });
fours.onchange = () => (fours.reportValidity() ? choose({ ...chosen, fours: fours.valueAsNumber }) : show());
show();
