// The table of each move's value, term by term.

import { byId, make } from "../common/dom.js";
import { ARROWS } from "../common/game.js";
import { counted, figure } from "../common/words.js";

const table = byId("advice");

const BARS = "A bar shows how far a term puts this move ahead of the move that it likes least.";

/** Near 100% it gets more digits, as it is the risk that tells moves apart. */
function exactChance({ chance }) {
  return chance === undefined ? "leaves" : `${(100 * chance).toFixed(chance > 0.999 && chance < 1 ? 4 : 2)}%`;
}

/** `advice` is what `hint --json` prints, with a legend. */
export function showAdvice({ move: best, moves, depth, nodes, exact, legend }) {
  const legal = Object.values(moves).filter(Boolean);
  const terms = exact?.decides ? [] : [...new Set(legal.flatMap((move) => Object.keys(move.shares)))];
  const lead = (move, term) => move.shares[term] - Math.min(...legal.map((other) => other.shares[term]));
  const longest = Math.max(0, ...terms.flatMap((term) => legal.map((move) => lead(move, term) || 0)));

  const look = (direction) => (direction === best ? "best" : moves[direction] ? "" : "blocked");
  const heading = ([direction, arrow]) => {
    const cell = make(`th.${look(direction)}`, { scope: "col" }, make("span", { ariaHidden: true }, arrow), direction);
    cell.dataset.move = direction;
    return cell;
  };
  const row = (name, show, kind = "") => {
    const cell = (direction) => make(`td.${look(direction)}`, moves[direction] ? show(moves[direction]) : "–");
    return make(`tr.${kind}`, make("th", { scope: "row", title: name }, name), Object.keys(ARROWS).map(cell));
  };
  const share = (term) => (move) => {
    if (move.shares[term] === undefined) return "–";
    const bar = make("div.lead");
    bar.style.setProperty("--share", lead(move, term) / longest || 0);
    return [figure(move.shares[term]), bar];
  };

  const chanceRows = exact ? [row(`chance of ${exact.tile}`, exactChance, exact.decides ? "value" : "")] : [];
  const searchRows = () => [
    row("value", (move) => figure(move.value ?? 0, 5), "value"),
    legal.some((move) => move.survival !== null)
      ? row("chance to live", (move) => `${figure(100 * move.survival, 3)}%`)
      : row(legal.some((move) => "cost" in move) ? "cost" : "behind by", (move) => figure(moves[best].value - move.value)),
    row("points", (move) => String(move.points)),
    ...terms.map((term) => row(term, share(term))),
  ];
  const rows = [...chanceRows, ...(exact?.decides ? [] : searchRows())];
  table.replaceChildren(make("thead", make("tr", make("td"), Object.entries(ARROWS).map(heading))), make("tbody", rows));
  table.classList.remove("stale");
  const cost = make("span.soft", exact?.decides ? "from an endgame table" : `depth ${depth}, ${counted(nodes, "node")}`);
  byId("advice-title").replaceChildren(...(best ? [`Best move: ${best}`, cost] : ["No move is possible"]));
  byId("advice-legend").textContent = best ? [legend, terms.length > 0 ? BARS : ""].join("\n") : "";
}

export function outdateAdvice() {
  table.classList.add("stale");
}

export function clearAdvice() {
  table.replaceChildren();
  byId("advice-title").textContent = "No advice";
  byId("advice-legend").textContent = "";
}
