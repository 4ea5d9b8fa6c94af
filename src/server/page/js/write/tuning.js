// The run that tunes the draft in the Write view.

import { Latest, call, poll } from "../common/api.js";
import { attempt, byId, onClickOnce, showProblem } from "../common/dom.js";
import { kept } from "../common/kept.js";
import { Report } from "../common/report.js";
import { rules } from "../common/rules.js";
import { summary } from "../runs/summary.js";
import { draft } from "./draft.js";

const following = new Latest();
const problem = byId("tune-problem");
const curve = new Report(byId("draft-run-curve"));

let run = null;
let listener = () => {};

/** `listener` is called when a run begins or ends. */
export const onRun = (next) => (listener = next);

function show() {
  byId("draft-run").hidden = !run;
  if (!run) return;
  byId("stop-draft").hidden = !run.is_running;
  byId("adopt").hidden = run.is_running;
  byId("draft-run-link").href = `#runs/${encodeURIComponent(run.path)}`;
  byId("draft-run-link").textContent = run.path;
  byId("draft-run-summary").replaceChildren(summary(run));
}

export function followRun() {
  leaveRun();
  const path = draft.saved()?.run;
  if (!path) return;
  const signal = following.begin();
  poll(signal, async () => {
    try {
      const wasRunning = Boolean(run?.is_running);
      run = await call("run", path, signal);
      show();
      if (run.is_running !== wasRunning) listener();
      if (run.is_running || wasRunning || curve.isEmpty) curve.show(await call("curve", path, signal));
    } catch (error) {
      showProblem(problem, error);
    }
  });
}

export function leaveRun() {
  following.abort();
  run = null;
  curve.show("");
  showProblem(problem, null);
  show();
}

onClickOnce(byId("tune-draft"), problem, async () => {
  await draft.save();
  await call("tune", { what: draft.saved().path, time: byId("draft-time").value, rules: rules.request() });
  await draft.refresh();
  followRun();
  listener();
});

byId("draft-time").value = kept.get("draft-time") ?? "90s";
byId("draft-time").onchange = ({ target }) => kept.set("draft-time", target.value);
byId("stop-draft").onclick = () => attempt(problem, () => call("stop", run.path));
