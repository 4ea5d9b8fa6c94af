// The run that tunes the text in the Write view.

import { Latest, call, poll } from "../common/api.js";
import { attempt, byId, showProblem } from "../common/dom.js";
import { kept } from "../common/kept.js";
import { rules } from "../common/rules.js";
import { summary } from "../runs/summary.js";
import { replaceText } from "./editor.js";

const following = new Latest();
const problem = byId("tune-problem");

/** The last run's `path`, and the `source` that it tunes. */
export const draft = () => kept.get("draft") && { ...kept.get("draft"), rules: rules.request() };
const tuned = () => kept.get("tuned");

let run = null;

const isOfThisText = () => Boolean(run && !run.trouble) && tuned().source === kept.get("draft").source;

/** What Download saves: the run's champion, unless the text has changed since. */
export const result = () => (isOfThisText() ? { name: tuned().path } : draft());

function show() {
  byId("download-what").textContent = isOfThisText()
    ? `The download has the numbers of the champion of ${run.path}.`
    : "The download has the numbers that are in the text.";
  byId("draft-run").hidden = !run;
  if (!run) return;
  byId("stop-draft").hidden = !run.is_running;
  byId("adopt").hidden = !isOfThisText() || run.is_running;
  byId("draft-run-link").href = `#runs/${encodeURIComponent(run.path)}`;
  byId("draft-run-link").textContent = run.path;
  byId("draft-run-summary").replaceChildren(summary(run));
}

export function followRun() {
  show();
  if (!tuned() || run) return;
  const signal = following.begin();
  poll(signal, async () => {
    try {
      const row = await call("run", tuned().path, signal);
      // The page may have been opened on another folder since.
      run = row.state === "unreadable" ? null : row;
      show();
      if (!run?.is_running) following.abort();
    } catch (error) {
      showProblem(problem, error);
    }
  });
}

export function leaveRun() {
  following.abort();
  run = null;
}

byId("tune-draft").onclick = () =>
  attempt(problem, async () => {
    const what = draft();
    const path = await call("tune-draft", { what, time: byId("draft-time").value });
    kept.set("tuned", { path, source: what.source });
    leaveRun();
    followRun();
  });

byId("stop-draft").onclick = () => attempt(problem, () => call("stop", run.path));

byId("adopt").onclick = () =>
  attempt(problem, async () => replaceText((await call("download", { player: result(), form: "python" })).text));
