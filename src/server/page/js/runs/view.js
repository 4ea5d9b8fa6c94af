// The Runs view: the run folders, kept up to date, and the report on those that are ticked.

import { Latest, call, poll } from "../common/api.js";
import { attempt, byId, make, offer, showProblem } from "../common/dom.js";
import { addDownload } from "../common/download.js";
import { player } from "../common/player.js";
import { rules } from "../common/rules.js";
import { Report } from "../common/report.js";
import { summary } from "./summary.js";

/** What a finished run gets, if no time has been typed. */
const MORE_TIME = "5m";

const list = byId("run-list");
const problem = byId("runs-problem");
const report = new Report(byId("report"));
const comparison = new Report(byId("comparison"));
const polling = new Latest();
const comparing = new Latest();

/** By path. An entry lasts while its run does, so that it keeps the focus. */
const entries = new Map();

let ticked = [];
/** The state of the ticked runs when their report was made. */
let reported = "";
let experiments = [];

const typedTime = () => byId("run-time").value.trim();

function tick(paths) {
  ticked = paths;
  comparing.abort();
  comparison.show("");
  follow();
}

class Entry {
  constructor(path) {
    const toggle = () => tick(this.box.checked ? [...ticked, path] : ticked.filter((other) => other !== path));
    this.box = make("input", { type: "checkbox", ariaLabel: `Compare ${path}`, onchange: toggle });
    this.state = make("span");
    this.action = make("button.small.run-action", { onclick: () => this.act() });
    const name = make("button.run-name", { title: path, onclick: () => tick([path]) }, path);
    this.element = make("li.panel", make("div.row", this.box, name, this.state, this.action), make("div"));
  }

  show(run) {
    this.box.checked = ticked.includes(run.path);
    if (JSON.stringify(run) === JSON.stringify(this.run)) return;
    this.run = run;
    this.state.textContent = run.state;
    this.state.className = run.is_running ? "state running" : "state";
    this.action.textContent = run.is_running ? "Stop" : run.state === "finished" ? "More time" : "Resume";
    this.action.hidden = !run.is_running && Boolean(run.command || run.state === "unreadable");
    this.element.lastChild.replaceWith(summary(run));
  }

  act() {
    const { path, is_running, state } = this.run;
    const time = typedTime() || (state === "finished" ? MORE_TIME : "");
    return attempt(problem, async () => {
      await (is_running ? call("stop", path) : call("resume", { what: path, time }));
      follow();
    });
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
  byId("no-report").hidden = ticked.length > 0;
  byId("compare").hidden = ticked.length < 2;
  byId("watch-run").hidden = byId("run-download").hidden = ticked.length !== 1;

  const state = JSON.stringify(ticked.map((path) => entries.get(path).run));
  if (state === reported) return;
  await fill(report, "report", signal);
  if (!signal.aborted) reported = state;
}

/** Shows what a call says of the ticked runs. */
async function fill(piece, name, signal) {
  try {
    piece.show(ticked.length > 0 ? await call(name, ticked, signal) : "");
    showProblem(byId("report-problem"), null);
  } catch (error) {
    if (!signal.aborted) piece.show("");
    showProblem(byId("report-problem"), error);
  }
}

function follow() {
  const signal = polling.begin();
  poll(signal, () => refresh(signal).catch((error) => showProblem(byId("report-problem"), error)));
}

function describeExperiment() {
  const about = experiments.find(({ name }) => name === byId("experiment").value)?.about;
  byId("experiment-about").textContent = about ?? "";
}

byId("experiment").onchange = describeExperiment;
byId("start-run").onclick = () =>
  attempt(problem, async () => tick([await call("tune", { what: byId("experiment").value, time: typedTime(), rules: rules.request() })]));
byId("watch-run").onclick = () => player.watch(ticked[0]);
byId("compare").onclick = () => {
  comparison.show("<p>The champions are playing, until their order is clear…</p>");
  fill(comparison, "compare", comparing.begin());
};
addDownload(byId("run-download"), () => ({ name: ticked[0] }), "weights");

export const keys = {};

export function enter(lists) {
  experiments = lists.shipped_experiments;
  offer(byId("experiment"), { Shipped: experiments.map(({ name }) => name), Files: lists.experiment_files });
  describeExperiment();
  byId("folder").textContent = lists.folder;
  const linked = location.hash.split("/")[1];
  tick(linked ? [decodeURIComponent(linked)] : ticked);
}

export function leave() {
  polling.abort();
  comparing.abort();
}
