// The Runs view: the run folders, kept up to date, and the report on those that are ticked.

import { Latest, call, poll } from "../common/api.js";
import { attempt, byId, make, offer, onClickOnce, showProblem } from "../common/dom.js";
import { addDownload } from "../common/download.js";
import { player } from "../common/player.js";
import { rules } from "../common/rules.js";
import { Report } from "../common/report.js";
import { Work } from "../common/work.js";
import { summary } from "./summary.js";

/** What a finished run is offered. */
const MORE_TIME = "5m";

const list = byId("run-list");
const problem = byId("runs-problem");
const report = new Report(byId("report"));
const comparison = new Report(byId("comparison"));
const polling = new Latest();
const comparing = new Work(byId("comparing"));

/** By path. An entry lasts while its run does, so that it keeps the focus. */
const entries = new Map();

let ticked = [];
/** The state of the ticked runs when their report was made. */
let reported = "";
let experiments = [];
/** Whether the last look at the runs has failed. */
let isCut = false;

/** New games settle what the runs' own figures leave open, so their verdict replaces the report's. */
function showComparison(html) {
  comparison.show(html);
  byId("report").classList.toggle("is-compared", html !== "");
  showProblem(byId("compare-problem"), null);
}

function tick(paths) {
  ticked = paths;
  comparing.stop();
  showComparison("");
  follow();
}

class Entry {
  constructor(path) {
    const toggle = () => tick(this.box.checked ? [...ticked, path] : ticked.filter((other) => other !== path));
    this.box = make("input", { type: "checkbox", ariaLabel: `Compare ${path}`, onchange: toggle });
    this.state = make("span");
    this.action = make("button.small.run-action");
    this.time = make("input.run-time", { size: 4, title: "Such as 90s, 10m or 8h", ariaLabel: `More time for ${path}` });
    this.timeLabel = make("label.soft", "for ", this.time);
    this.problem = make("div.problem", { role: "alert" });
    this.time.oninput = () => showProblem(this.problem, null);
    onClickOnce(this.action, this.problem, () => this.act());
    const name = make("button.run-name", { title: path, onclick: () => tick([path]) }, path);
    this.element = make("li.panel", make("div.row", this.box, name, this.state), make("div.row.run-actions", this.action, this.timeLabel), this.problem, make("div"));
  }

  show(run) {
    this.box.checked = ticked.includes(run.path);
    if (JSON.stringify(run) === JSON.stringify(this.run)) return;
    if (run.state !== this.run?.state) {
      this.time.value = run.state === "finished" ? MORE_TIME : "";
      this.time.placeholder = run.state === "finished" ? "" : "the rest";
      showProblem(this.problem, null);
    }
    this.run = run;
    this.state.textContent = run.state;
    this.state.className = run.is_running ? "state running" : "state";
    this.action.textContent = run.is_running ? "Stop" : run.state === "finished" ? "More time" : "Resume";
    this.action.hidden = !run.is_running && Boolean(run.command || run.state === "unreadable");
    this.timeLabel.hidden = run.is_running || this.action.hidden;
    this.element.lastChild.replaceWith(summary(run));
  }

  async act() {
    const { path, is_running } = this.run;
    await (is_running ? call("stop", path) : call("resume", { what: path, time: this.time.value }));
    follow();
  }
}

function showList(runs) {
  for (const [path, entry] of entries) {
    if (runs.some((run) => run.path === path)) continue;
    entry.element.remove();
    entries.delete(path);
  }
  for (const run of runs.toReversed()) {
    if (!entries.has(run.path)) list.prepend(entries.set(run.path, new Entry(run.path)).get(run.path).element);
    entries.get(run.path).show(run);
  }
}

async function refresh(signal) {
  const runs = await call("runs", null, signal);
  ticked = ticked.filter((path) => runs.some((run) => run.path === path));
  if (entries.size === 0 && ticked.length === 0) ticked = runs.slice(0, 1).map((run) => run.path);
  showList(runs);
  if (isCut) showProblem(byId("report-problem"), null);
  isCut = false;
  byId("no-report").hidden = ticked.length > 0;
  byId("compare").hidden = ticked.length < 2;
  byId("watch-run").hidden = byId("run-download").hidden = ticked.length !== 1;

  const state = JSON.stringify(ticked.map((path) => entries.get(path).run));
  if (state === reported) return;
  await fillReport(signal);
  if (!signal.aborted) reported = state;
}

async function fillReport(signal) {
  try {
    report.show(ticked.length > 0 ? await call("report", ticked, signal) : "");
    showProblem(byId("report-problem"), null);
  } catch (error) {
    if (!signal.aborted) report.show("");
    showProblem(byId("report-problem"), error);
  }
}

function follow() {
  const signal = polling.begin();
  const fail = (error) => {
    isCut ||= !signal.aborted;
    showProblem(byId("report-problem"), error);
  };
  poll(signal, () => refresh(signal).catch(fail));
}

function describeExperiment() {
  const about = experiments.find(({ name }) => name === byId("experiment").value)?.about;
  byId("experiment-about").textContent = about ?? "";
  showProblem(problem, null);
}

byId("experiment").onchange = describeExperiment;
byId("run-time").oninput = describeExperiment;
onClickOnce(byId("start-run"), problem, async () => {
  tick([await call("tune", { what: byId("experiment").value, time: byId("run-time").value, rules: rules.request() })]);
});
byId("watch-run").onclick = () => player.watch(ticked[0]);
byId("compare").onclick = () => {
  showComparison("");
  attempt(byId("compare-problem"), async () => showComparison(await comparing.call("compare", ticked)));
};
addDownload(byId("run-download"), () => ({ name: ticked[0] }), "weights");

export const keys = {};

export function enter(lists) {
  experiments = lists.shipped_experiments;
  offer(byId("experiment"), { Shipped: experiments.map(({ name }) => name), Drafts: lists.drafts, Files: lists.experiment_files });
  describeExperiment();
  byId("folder").textContent = lists.folder ? `Runs under ${lists.folder}.` : "This browser keeps your runs. One goes on only while its tab is open.";
  const linked = location.hash.split("/")[1];
  tick(linked ? [decodeURIComponent(linked)] : ticked);
}

export function leave() {
  polling.abort();
  comparing.stop();
}
