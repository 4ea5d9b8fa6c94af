// The Write view: checks the heuristic at each pause in typing, and measures it.

import { Latest, call, pause } from "../common/api.js";
import { attempt, byId, make, onClickOnce, showProblem } from "../common/dom.js";
import { addDownload, save } from "../common/download.js";
import { player } from "../common/player.js";
import { rules } from "../common/rules.js";
import { Score } from "../common/score.js";
import { onChoose, uploads } from "../common/upload.js";
import { sentence } from "../common/words.js";
import { draft } from "./draft.js";
import { drawLines } from "./editor.js";
import { askForSearch } from "./own-search.js";
import { followRun, leaveRun, onRun } from "./tuning.js";

const TYPING_PAUSE = 200;
const NO_FINDINGS = { terms: [], notes: [], slips: [] };

const source = byId("source");
const problem = byId("draft-problem");
const score = new Score(byId("write-score"));
const checking = new Latest();

let examples = null;
let verdict = null;
/** The score of the text that was measured before this one. */
let before = null;

function onEdit() {
  draft.edit();
  drawLines();
  score.outdate();
  showProblem(problem, null);
  showProblem(byId("tune-problem"), null);
  check(TYPING_PAUSE);
}

async function check(delay = 0) {
  const signal = checking.begin();
  try {
    await pause(delay, signal);
    await draft.save();
    showVerdict(await call("check", draft.request(), signal));
  } catch (problem) {
    if (!signal.aborted) showVerdict({ problem, ...NO_FINDINGS });
  }
}

function showVerdict(next, remark = "") {
  verdict = next;
  const { problem, terms, notes, slips } = verdict;
  const [look, headline] = problem ? ["bad", draft.isUnsaved() ? "Your last edits are not saved" : "It cannot be played here yet"] : ["good", "It compiles"];
  byId("verdict").replaceChildren(make(`span.${look}`, headline), make("span.soft", remark));
  showProblem(byId("write-problem"), problem);
  if (problem) {
    const onclick = () => save(byId("draft-name").value, source.value);
    byId("write-problem").append(make("button.small", { onclick }, "Download the text"));
    byId("reading").open ||= /--(function|grid)/.test(problem.help);
  }
  const facts = terms.length > 1 ? [`its terms are ${terms.join(", ")}`, ...notes] : notes;
  byId("findings").replaceChildren(
    ...slips.map(({ line, message }) => make("li.wary", line ? `Line ${line}: ${message}` : message)),
    ...facts.map((note) => make("li", `${sentence(note)}.`)),
  );
  const error = { line: problem?.file === draft.saved()?.name && problem?.line, message: problem?.message, kind: "error" };
  drawLines([error, ...slips.map((slip) => ({ ...slip, kind: "slip" }))]);
  byId("download-what").textContent = verdict.download ?? "";
  const lacksSearch = askForSearch(Boolean(verdict.is_an_agent));
  for (const id of ["measure", "inspect", "watch-draft", "tune-draft"]) byId(id).disabled = Boolean(problem) || lacksSearch;
}

/** Does `work` on the file, once it has all that was typed. */
const whenSaved = (work) => () => attempt(problem, () => draft.save().then(work));

const measure = whenSaved(() => {
  before = score.estimate ?? before;
  byId("write-score").hidden = false;
  score.measure(draft.request(), before);
});

async function inspect() {
  const signal = checking.begin();
  showVerdict(verdict, "playing without each term…");
  try {
    const { slips } = await call("inspect", draft.request(), signal);
    showVerdict({ ...verdict, slips }, slips.length > 0 ? "" : "no slip was found");
  } catch (problem) {
    if (!signal.aborted) showVerdict({ ...verdict, problem });
  }
}

/** Shows the draft that `load` leads to. The one before it stays in the list. */
const begin = (load) =>
  attempt(problem, async () => {
    await load();
    score.outdate();
    drawLines();
    followRun();
    check();
  });

export const openFiles = (files) => begin(async () => draft.switchTo("add-draft", await uploads(files)));

rules.onchange(() => {
  before = null;
  score.clear();
});
source.oninput = onEdit;
for (const id of ["draft-name", "draft-search", "draft-function", "draft-grid"]) byId(id).onchange = onEdit;
source.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && measure());
byId("drafts").onchange = ({ target: { value } }) => begin(() => draft.switchTo("draft", value));
byId("example").onchange = ({ target }) => {
  const example = examples[target.value];
  target.value = "";
  if (example) begin(() => draft.switchTo("keep-draft", example));
};
onChoose(byId("open-draft"), byId("draft-files"), openFiles);
onClickOnce(byId("adopt"), problem, () => begin(() => draft.switchTo("adopt", draft.request())));
onRun(check);
byId("measure").onclick = measure;
byId("inspect").onclick = whenSaved(inspect);
byId("watch-draft").onclick = whenSaved(() => player.watch(draft.saved().path));
addDownload(byId("write-download"), () => draft.save().then(() => ({ ...draft.request(), is_tuned: true })));

export const keys = {};

export function enter(lists) {
  if (!examples) {
    examples = lists.examples;
    byId("example").append(...examples.map(({ name }, index) => new Option(name.replaceAll("_", " "), index)));
  }
  return begin(() => draft.enter(lists.drafts, examples[0].source));
}

export function leave() {
  checking.abort();
  score.stop();
  leaveRun();
  draft.save().catch(() => {});
}
