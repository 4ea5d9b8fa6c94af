// Draws the line that a search is on: a row for each node on it, with that node's siblings.

import { cells } from "../common/board.js";
import { byId, make } from "../common/dom.js";
import { ARROWS } from "../common/game.js";
import { valueText } from "./narration.js";
import { ROOT } from "./trace.js";

const SIGNS = { exact: "", at_most: "≤", at_least: "≥" };

/** `goTo` is told the position at which a node that is clicked has its value. */
export function drawTree(trace, goTo) {
  const line = trace.line();
  const rows = Array.from({ length: 2 * trace.depth }, (_, level) =>
    level === 0 ? [ROOT] : (trace.nodes[line[level - 1]]?.children ?? []),
  );
  const levels = rows.map((nodes, level) => {
    const siblings = make(level % 2 === 1 ? "div.siblings.moves" : "div.siblings");
    siblings.style.setProperty("--count", nodes.length);
    siblings.append(...nodes.map((node) => card(trace, node, line, goTo)));
    return make(level % 2 === 0 ? "div.level.max" : "div.level.min", turn(trace, level, line[level]), siblings);
  });
  byId("tree").style.setProperty("--levels", levels.length);
  byId("tree").replaceChildren(...levels);
  levels.slice(1).forEach((level, above) => connect(levels[above].querySelector(".on-path"), level.lastChild));
}

/** Who chooses among the boards below this row, and between which bounds. */
function turn(trace, level, node) {
  if (level === 2 * trace.depth - 1) return make("div.turn", make("strong.soft", "The line's value"));
  const other = trace.method === "expectimax" ? "MEAN · chance" : "MIN · adversary";
  const { alpha, beta } = node === undefined || !trace.prunes ? {} : trace.window(node);
  const bounds = alpha === undefined ? [] : [`α = ${valueText(alpha)}`, `β = ${valueText(beta)}`];
  return make("div.turn", make("strong", level % 2 === 0 ? "MAX · player" : other), bounds.map((bound) => make("span", bound)));
}

function card(trace, index, line, goTo) {
  const node = trace.nodes[index];
  const step = trace.latest(index);
  const grid = cells([...node.board].map((rank) => (rank === "0" ? 0 : 2 ** parseInt(rank, 36))));
  if (node.spawn) grid.children[node.spawn[0]].firstChild.classList.add("new");

  const isSkipped = trace.isSkipped(index);
  const hasValue = step && step.value !== null;
  const value = (digits) => (hasValue ? SIGNS[step.bound] + valueText(step.value, digits) : isSkipped ? "✂" : "");
  const caption = make("span", node.move ? [make("strong", ARROWS[node.move]), value(5)] : value(4));
  const properties = { tabIndex: -1, title: value(7), onclick: () => node.lastStep && goTo(node.lastStep) };
  const element = make("button.node", properties, make("div.board.mini", grid), index !== ROOT && caption);
  element.classList.toggle("skipped", isSkipped);
  element.classList.toggle("waiting", !step && !isSkipped && index !== ROOT);
  element.classList.toggle("on-path", line.includes(index));
  element.classList.toggle("current", trace.step?.node === index);
  return element;
}

/** Moves the siblings as far under their parent as they fit, and draws the lines to them. */
function connect(parent, siblings) {
  const wraps = siblings.firstChild?.offsetTop !== siblings.lastChild?.offsetTop;
  if (!parent || !siblings.firstChild || wraps) return;
  const svg = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);
  const middle = (element) => element.offsetLeft + element.offsetWidth / 2;
  const room = Math.max(0, siblings.firstChild.offsetLeft - 3);
  const shift = middle(parent) - (middle(siblings.firstChild) + middle(siblings.lastChild)) / 2;
  siblings.style.setProperty("--shift", `${Math.max(-room, Math.min(shift, room))}px`);
  const drawing = svg("svg");
  // The lines begin under the parent's whole row, which may have wrapped.
  const top = parent.parentElement.querySelector(".node:last-of-type").getBoundingClientRect().bottom - siblings.getBoundingClientRect().top + 2;
  for (const child of siblings.children) {
    const edge = drawing.appendChild(svg("line"));
    const ends = { x1: middle(parent), y1: top, x2: middle(child), y2: child.offsetTop - 1 };
    Object.entries(ends).forEach(([name, place]) => edge.setAttribute(name, place));
    edge.classList.add(...["on-path", "skipped"].filter((look) => child.classList.contains(look)));
  }
  siblings.append(drawing);
}
