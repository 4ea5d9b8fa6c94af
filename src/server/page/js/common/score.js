// A player's mean score with its interval, which narrows as the games come in.

import { Latest, lines, pause } from "./api.js";
import { attempt, make } from "./dom.js";
import { Report } from "./report.js";
import { counted, estimateText, whole } from "./words.js";

const BRIEF = { games: 1000, seconds: 20 };
const LONG = { games: 10_000, seconds: 600 };

export class Score {
  #work = new Latest();
  #mean = make("p.mean");
  #evidence = make("p.soft");
  #change = make("p");
  #chart = make("div");
  #more = make("button.small", { hidden: true }, "Play more games");
  #problem = make("div.problem");
  #figures = make("div.score", this.#mean, this.#evidence, this.#change, this.#chart);
  #report = new Report(this.#chart);

  /** The newest estimate that has an interval, if this measurement has one yet. */
  estimate = null;

  constructor(host) {
    host.append(this.#figures, this.#problem, this.#more);
  }

  /** `before` is an earlier estimate to compare with. */
  measure(player, before, amount = BRIEF) {
    const signal = this.#work.begin();
    this.estimate = null;
    this.#figures.classList.add("stale");
    this.#more.hidden = true;
    this.#more.onclick = () => this.measure(player, before, LONG);
    return attempt(this.#problem, async () => {
      // A slider that is being dragged asks many times a second.
      await pause(60, signal);
      for await (const score of lines("score", { player, before, ...amount }, signal)) this.#show(score, before);
      this.#more.hidden = amount === LONG;
    });
  }

  stop() {
    this.#work.abort();
  }

  /** Greys the figures: they are about another player now. */
  outdate() {
    this.stop();
    this.#figures.classList.add("stale");
    this.#more.hidden = true;
    this.#problem.replaceChildren();
  }

  clear() {
    this.outdate();
    [this.#mean, this.#evidence, this.#change, this.#problem].forEach((part) => part.replaceChildren());
    this.#report.show("");
  }

  #show({ mean, ci95, games, reached, status, chart, is_final }, before) {
    this.#figures.classList.toggle("stale", !ci95 && Boolean(this.#mean.querySelector("small")));
    if (!ci95) {
      const played = is_final ? `${counted(games, "game")} in the time` : status;
      this.#evidence.textContent = `Too few games for an interval: ${played}.`;
      return;
    }
    this.estimate = { mean, ci95, games };
    const [low, high] = ci95;
    this.#mean.replaceChildren(whole(mean), " ", make("small", `95%: ${whole(low)} to ${whole(high)}`));
    this.#evidence.textContent = `${counted(games, "game")}${is_final ? "" : " so far"}; ${reached}.`;
    this.#change.replaceChildren(before ? comparison(this.estimate, before) : "");
    this.#report.show(chart);
  }
}

function comparison(now, before) {
  const say = (look, words) => make("span.soft", make(`strong.${look}`, words), ` before: ${estimateText(before)}`);
  if (now.ci95[0] > before.ci95[1]) return say("good", "Higher than");
  if (now.ci95[1] < before.ci95[0]) return say("bad", "Lower than");
  return say("", "Within noise of");
}
