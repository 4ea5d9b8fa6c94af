// Shows a piece of the offline report, with the report's own style sheet.

import { save } from "./download.js";
import { isDark, onTheme } from "./theme.js";

const style = new CSSStyleSheet();
const text = await (await fetch("report.css")).text();
// The piece's host stands for its page, which here never falls silent.
style.replaceSync(`${text.replace(/:root|body:not\(\.silent\)/g, ":host")} :host { color-scheme: inherit; }`);

// The report follows the system, and here it must follow the page's button.
const darkRules = [...style.cssRules].filter((rule) => rule.conditionText?.includes("prefers-color-scheme: dark"));
onTheme(() => darkRules.forEach((rule) => (rule.media.mediaText = isDark() ? "all" : "not all")));

export class Report {
  #root;
  #html = "";

  constructor(host) {
    this.#root = host.attachShadow({ mode: "open" });
    this.#root.adoptedStyleSheets = [style];
    this.#root.addEventListener("click", ({ target }) => target.matches("button.save") && saveChart(target));
  }

  get isEmpty() {
    return this.#html === "";
  }

  /** `html` is the server's, which has escaped all of the users' text. What was open or had the focus stays so. */
  show(html) {
    if (html === this.#html) return;
    const all = (selector) => [...this.#root.querySelectorAll(selector)];
    const title = (details) => details.querySelector("summary").textContent;
    const open = all("details[open]").map(title);
    const focused = all("summary, button, a").indexOf(this.#root.activeElement);
    this.#root.innerHTML = this.#html = html;
    all(".live").forEach((state) => (state.textContent = "running"));
    all("details").forEach((details) => (details.open ||= open.includes(title(details))));
    all("summary, button, a")[focused]?.focus({ preventScroll: true });
  }
}

function saveChart(button) {
  const figure = button.closest("figure");
  save(`${figure.ariaLabel}.svg`, new XMLSerializer().serializeToString(figure.querySelector("svg")));
}
