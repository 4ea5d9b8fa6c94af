// The Write view: checks the heuristic at each pause in typing, and measures it.

import { Latest, call, pause } from "../common/api.js";
import { byId, make, showProblem } from "../common/dom.js";
import { addDownload, save } from "../common/download.js";
import { kept } from "../common/kept.js";
import { player } from "../common/player.js";
import { rules } from "../common/rules.js";
import { Score } from "../common/score.js";
import { sentence } from "../common/words.js";
import { drawLines, replaceText } from "./editor.js";
import { draft, followRun, leaveRun, result } from "./tuning.js";

const TYPING_PAUSE = 200;

const source = byId("source");
const score = new Score(byId("write-score"));
const checking = new Latest();

let examples = null;
let verdict = null;
/** The score of the text that was measured before this one. */
let before = null;

function keepDraft() {
  const name = `${byId("draft-name").value.trim().replace(/\.py$/i, "") || "mine"}.py`;
  kept.set("draft", { name, source: source.value, search: byId("draft-search").value });
}

function onEdit() {
  keepDraft();
  drawLines();
  score.outdate();
  player.forgetDraftChanges();
  followRun();
  check(TYPING_PAUSE);
}

async function check(delay) {
  const signal = checking.begin();
  try {
    await pause(delay, signal);
    showVerdict(await call("check", draft(), signal));
  } catch (problem) {
    if (!signal.aborted) showVerdict({ problem, terms: [], notes: [], slips: [] });
  }
}

function showVerdict(next, remark = "") {
  verdict = next;
  const { problem, terms, notes, slips } = verdict;
  const [look, headline] = problem ? ["bad", "It cannot be played here yet"] : ["good", "It compiles"];
  byId("verdict").replaceChildren(make(`span.${look}`, headline), make("span.soft", remark));
  showProblem(byId("write-problem"), problem);
  if (problem?.help?.includes("\n  ")) {
    const onclick = () => save(draft().name, draft().source);
    byId("write-problem").append(make("button.small", { onclick }, "Download the text"));
  }
  const facts = terms.length > 1 ? [`its terms are ${terms.join(", ")}`, ...notes] : notes;
  byId("findings").replaceChildren(
    ...slips.map(({ line, message }) => make("li.wary", line ? `Line ${line}: ${message}` : message)),
    ...facts.map((note) => make("li", `${sentence(note)}.`)),
  );
  const error = { line: problem?.line, message: problem?.message, kind: "error" };
  drawLines([error, ...slips.map((slip) => ({ ...slip, kind: "slip" }))]);
  for (const id of ["measure", "inspect", "watch-draft", "tune-draft"]) byId(id).disabled = Boolean(problem);
}

function measure() {
  before = score.estimate ?? before;
  byId("write-score").hidden = false;
  score.measure(draft(), before);
}

async function inspect() {
  const signal = checking.begin();
  showVerdict(verdict, "playing without each term…");
  try {
    const { slips } = await call("inspect", draft(), signal);
    showVerdict({ ...verdict, slips }, slips.length > 0 ? "" : "no slip was found");
  } catch (problem) {
    if (!signal.aborted) showVerdict({ ...verdict, problem });
  }
}

function loadExample({ target }) {
  const isOwn = source.value.trim() && !examples.some((example) => example.source === source.value);
  const example = examples[target.value];
  target.value = "";
  if (example && (!isOwn || confirm("Replace your text with the example? Ctrl-Z brings it back."))) replaceText(example.source);
}

rules.onchange(() => {
  before = null;
  score.clear();
});
source.oninput = byId("draft-name").onchange = byId("draft-search").onchange = onEdit;
source.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && measure());
byId("example").onchange = loadExample;
byId("measure").onclick = measure;
byId("inspect").onclick = inspect;
byId("watch-draft").onclick = () => player.watch();
addDownload(byId("write-download"), result);

export const keys = {};

export function enter(lists) {
  if (!examples) {
    examples = lists.examples;
    byId("example").append(...examples.map(({ name }, index) => new Option(name.replaceAll("_", " "), index)));
    const first = draft() ?? { name: "mine.py", source: examples[0].source, search: "" };
    source.value = first.source;
    byId("draft-name").value = first.name;
    byId("draft-search").value = first.search;
  }
  keepDraft();
  drawLines();
  followRun();
  check(0);
}

export function leave() {
  checking.abort();
  score.stop();
  leaveRun();
}
