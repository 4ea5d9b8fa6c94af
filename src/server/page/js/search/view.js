// The Search view: three searches of the present position side by side, and the steps of one.

import { Latest, call } from "../common/api.js";
import { byId, make, showProblem } from "../common/dom.js";
import { ARROWS, game } from "../common/game.js";
import { player } from "../common/player.js";
import { counted, whole } from "../common/words.js";
import { narrate, valueText } from "./narration.js";
import { outline } from "./outline.js";
import { ROOT, Trace } from "./trace.js";
import { drawTree } from "./tree.js";

const METHODS = {
  minimax: "Minimax",
  textbook: "Alpha-beta",
  expectimax: "Expectimax",
};
const STEP_TIME = 350;

const loading = new Latest();
const scrub = byId("scrub");

/** By method. */
let traces = null;
let method = "textbook";
let timer = null;

const trace = () => traces[method];

async function load() {
  const signal = loading.begin();
  setRunning(false);
  byId("methods").classList.add("stale");
  const ask = async (method) => {
    const question = { method, depth: Number(byId("depth").value), all_values: byId("all-values").checked };
    const tree = await call("search", { game: game.request(), player: player.request(), question }, signal);
    return [method, new Trace(tree, question)];
  };
  try {
    traces = Object.fromEntries(await Promise.all(Object.keys(METHODS).map(ask)));
    showProblem(byId("search-problem"), null);
  } catch (problem) {
    if (signal.aborted) return;
    traces = null;
    showProblem(byId("search-problem"), problem);
  }
  byId("walk").hidden = !traces;
  byId("methods").replaceChildren(...Object.values(traces ?? {}).map(card));
  byId("methods").classList.remove("stale");
  if (traces) choose(method);
}

function card(trace) {
  trace.goTo(trace.end);
  const value = trace.latest(trace.bestChild(ROOT))?.value;
  trace.goTo(0);
  const move = trace.move && `${ARROWS[trace.move]} ${trace.move}${trace.doomed || trace.isForced ? "" : `, ${valueText(value)}`}`;
  const share = trace.prunes && `${whole((100 * trace.count) / traces.minimax.count)}% of minimax`;
  const batched = trace.batched_count !== trace.count && `${whole(trace.batched_count)} when batched`;
  const title = batched ? "In games the engine takes many boards at once, which is faster but counts other nodes" : "";
  return make(
    "button.method",
    { value: trace.method, title, onclick: () => choose(trace.method) },
    make("strong", METHODS[trace.method]),
    make("span.row", make("span.count", counted(trace.count, "node")), make("span", move)),
    outline(trace),
    make("span.soft", [share, batched].filter(Boolean).join(" · ") || trace.search),
  );
}

function choose(next) {
  method = next;
  for (const card of byId("methods").children) card.ariaPressed = card.value === method;
  scrub.max = trace().end;
  goTo(trace().position);
}

function goTo(position) {
  trace().goTo(position);
  const { step, end, count } = trace();
  scrub.value = trace().position;
  const counts = counted(step?.count ?? (trace().position === end ? count : 0), "node");
  byId("tree-count").textContent = `Step ${whole(trace().position)} of ${whole(end)} · ${counts}`;
  byId("narration").textContent = narrate(trace());
  byId("narration").className = step?.event === "cut_off" ? "cut" : "";
  drawTree(trace(), (position) => jump(() => position)());
  if (trace().position === end) setRunning(false);
}

function setRunning(wanted) {
  clearInterval(timer);
  timer = wanted ? setInterval(() => goTo(trace().position + 1), STEP_TIME) : null;
  byId("tree-play").firstChild.textContent = wanted ? "Pause" : "Run";
}

/** Stops the running, and goes where `where` says. */
const jump = (where) => () => {
  setRunning(false);
  if (traces) goTo(where(trace()));
};

/** To the end of the innermost node that is still being searched. */
function stepOut(trace) {
  const open = trace.line().findLast((node) => trace.latest(node)?.event === "entered");
  return trace.next((step) => step.node === open);
}

function toggleRunning() {
  if (!traces) return;
  if (trace().position === trace().end) goTo(0);
  setRunning(!timer);
}

export const keys = {
  arrowleft: jump((trace) => trace.position - 1),
  arrowright: jump((trace) => trace.position + 1),
  arrowup: jump(stepOut),
  arrowdown: jump((trace) => trace.next((step) => step.event === "cut_off")),
  home: jump(() => 0),
  end: jump((trace) => trace.end),
  " ": toggleRunning,
};

byId("tree-back").onclick = keys.arrowleft;
byId("tree-step").onclick = keys.arrowright;
byId("tree-out").onclick = keys.arrowup;
byId("tree-cut").onclick = keys.arrowdown;
byId("tree-play").onclick = toggleRunning;
scrub.oninput = jump(() => scrub.valueAsNumber);
byId("depth").onchange = byId("all-values").onchange = load;
addEventListener("resize", () => traces && !byId("search-view").hidden && goTo(trace().position));

export function enter() {
  player.onchange = load;
  load();
}

export function leave() {
  loading.abort();
  setRunning(false);
}
