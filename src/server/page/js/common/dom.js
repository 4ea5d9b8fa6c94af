// Making elements. Text is only ever added as text, never parsed as HTML.

import { sentence } from "./words.js";

export const byId = (id) => document.getElementById(id);

/** As in `make("p.soft", { title: "…" }, "text", child)`. The properties may be left out, and a false child is. */
export function make(name, ...contents) {
  const [tag, ...classes] = name.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  if (contents[0]?.constructor === Object) Object.assign(element, contents.shift());
  element.append(...contents.flat().filter((child) => child || child === 0));
  return element;
}

/** Fills a `select` from `{ group: [names] }`, and keeps what was chosen. */
export function offer(select, groups, chosen = select.value) {
  const filled = Object.entries(groups).filter(([, names]) => names.length > 0);
  const group = ([label, names]) => make("optgroup", { label }, names.map((name) => new Option(name, name)));
  select.replaceChildren(...filled.map(group));
  select.value = chosen;
  if (select.selectedIndex < 0) select.selectedIndex = 0;
}

/** Whether the element that has the focus needs this key for itself. */
export function isTyping({ target, key }) {
  if (target.matches("textarea, select, input:not([type]), [type=number]")) return true;
  if (target.matches("[type=range]")) return /^(Arrow|Home|End|Page)/.test(key);
  return key === " " && target.matches("button, summary, [type=checkbox], #report");
}

/** Shows a problem in `box`, or none. A line of its help that begins with two spaces is a command. */
export function showProblem(box, problem) {
  if (problem?.name === "AbortError") return;
  if (!problem) return box.replaceChildren();
  const place = problem.line ? `${problem.file}, line ${problem.line}: ` : "";
  const advise = (line) => (line.startsWith("  ") ? make("pre", line.trim()) : make("p.soft", sentence(line)));
  box.replaceChildren(make("p", place + problem.message), ...(problem.help?.split("\n") ?? []).map(advise));
  if (/--(size|fours|player)/.test(problem.help?.split("\n")[0])) box.append(advise("on this page, Board, Fours and Search stand for those flags"));
}

/** Does `work`, and shows in `box` what goes wrong. */
export async function attempt(box, work) {
  try {
    showProblem(box, null);
    await work();
  } catch (problem) {
    showProblem(box, problem);
  }
}

/** The same at each click. A double click counts as one, and so does a click while the work goes on. */
export function onClickOnce(button, box, work) {
  button.onclick = async ({ detail }) => {
    if (detail > 1 || button.ariaBusy) return;
    button.ariaBusy = true;
    await attempt(box, work);
    button.ariaBusy = null;
  };
}

/** For what concerns the whole page. */
export function showTrouble(text) {
  byId("trouble").textContent = text;
}
