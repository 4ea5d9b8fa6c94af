// One step of a search, in words.

import { rules } from "../common/rules.js";
import { counted, figure } from "../common/words.js";

export const valueText = (value, digits = 5) => (Number.isFinite(value) ? figure(value, digits) : value > 0 ? "+∞" : "−∞");

const INTRODUCTIONS = {
  minimax: "Minimax tries every move, against an adversary who tries every new tile.",
  textbook:
    "Alpha-beta skips what cannot change the move: α is what the player is sure of, and β what the adversary can hold it to. " +
    "Below the root, this one takes tiles and moves as they come.",
  expectimax: "Expectimax has no adversary: it averages the new tiles by their odds, so it has no α and no β.",
};

export function narrate(trace) {
  if (trace.position === trace.end) return decision(trace);
  if (!trace.step) return `${INTRODUCTIONS[trace.method]} Step through it, or click a board.`;
  const { node, event } = trace.step;
  return (trace.isPlayersTurn(node) ? AT_THE_PLAYER : AFTER_A_MOVE)[event](trace, trace.nodes[node], trace.step);
}

const skipped = (trace, node) => node.children.filter((child) => trace.isSkipped(child)).length;
function newTile({ spawn: [cell, tile] }) {
  const [, columns] = rules.shape();
  return `${tile} in row ${1 + Math.floor(cell / columns)}, column ${1 + (cell % columns)}`;
}

const fours = () => rules.request().fours.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
const worth = ({ value, bound }) => `${{ exact: "", at_most: "at most ", at_least: "at least " }[bound]}${valueText(value)}`;

const AFTER_A_MOVE = {
  entered: (trace, { move }) =>
    trace.method === "expectimax"
      ? `The player tries ${move}. Chance answers on any empty cell: with a 4 in ${fours()} of cases, and else with a 2.`
      : `The player tries ${move}. The adversary looks for the new tile that hurts most.`,
  evaluated: (trace, { move }, { value, share_of_the_way }) =>
    trace.isForced
      ? `Only ${move} is possible, so there is nothing to search.`
      : share_of_the_way
        ? `The line ends with ${move}. The heuristic values this board at ${valueText(value - share_of_the_way)}. ` +
          `By path_weight the boards on the way add ${valueText(share_of_the_way)}, so the line is worth ${valueText(value)}.`
        : `The line ends with ${move}, and the heuristic values it at ${valueText(value)}.`,
  recalled: (_, { move }, step) =>
    `Another line has led to the same board as ${move} does here. The table remembers it: ${worth(step)}.`,
  finished: (trace, { move }, step) =>
    trace.method === "expectimax"
      ? `Over all new tiles, each by its odds, ${move} averages ${worth(step)}.`
      : `Against the worst new tile, ${move} is worth ${worth(step)}.`,
  cut_off: (trace, node, { value, alpha }) =>
    `α cut-off: the adversary can hold ${node.move} to ${valueText(value)}, and the player is sure of α = ${valueText(alpha)} elsewhere. ` +
    `It will not move so, which spares ${counted(skipped(trace, node), "new tile")}.`,
};

const AT_THE_PLAYER = {
  entered: (trace, node, step) => {
    const placer = trace.method === "expectimax" ? "Chance puts" : "The adversary tries";
    const enough = step.beta === null ? "" : ` One that reaches β = ${valueText(step.beta)} is enough.`;
    return `${placer} a ${newTile(node)}. The player looks for its best reply.${enough}`;
  },
  dead: (_, node, step) => `After a ${newTile(node)} no move is left. With the cost of dying, that is ${worth(step)}.`,
  finished: (_, node, step) => `After the ${newTile(node)}, the player's best reply is worth ${worth(step)}.`,
  cut_off: (trace, node, { value, beta }) =>
    `β cut-off: this reply gets the player ${valueText(value)}, and the adversary can hold it to β = ${valueText(beta)} elsewhere. ` +
    `It will not put this tile, which spares ${counted(skipped(trace, node), "move")}.`,
  narrowed: (trace, node, step) =>
    `The best line is worth ${worth(step)}. The search skips ${counted(skipped(trace, node), "move")} that looked worse by more than its margin.`,
};

function decision(trace) {
  if (!trace.move) return "No move is possible here.";
  if (trace.isForced) return `The player moves ${trace.move}, as it must.`;
  const cost = `The player moves ${trace.move}, after ${counted(trace.count, "node")}: slides that it tried, blocked ones too.`;
  if (trace.doomed) return `${cost} The worst tiles would end the game after every move, so the best chance to live has decided.`;
  const checked = trace.count - trace.steps.at(-1).count;
  return checked > 0 ? `${cost} The last ${checked} made sure that the adversary cannot force its death.` : cost;
}
