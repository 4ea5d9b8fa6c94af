// A run in a few lines.

import { make } from "../common/dom.js";
import { counted, estimateText, sentence } from "../common/words.js";

export function summary(run) {
  const command = run.command && !run.is_running;
  return make(
    "div.run-summary",
    run.is_running && make("progress", { value: run.done, ariaLabel: "How far the run has come" }),
    run.headline && make(run.has_gained ? "p.good" : "p", run.headline),
    run.champion && make("p.soft", `${sentence(run.objective)} ${estimateText(run.champion)}`),
    run.player && make("p.soft", { title: run.work }, `${run.player}, ${counted(run.generation, "generation")}`),
    run.trouble && make("p.bad", run.trouble),
    command && make("p.soft", "This run needs another program, so only a terminal can go on with it:"),
    command && make("pre", run.command),
  );
}
