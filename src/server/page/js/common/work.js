// A bar for a call that takes a while, with its Stop.

import { Latest, lines } from "./api.js";
import { make } from "./dom.js";
import { sentence } from "./words.js";

export class Work {
  #latest = new Latest();
  #bar = make("progress", { ariaLabel: "How far it has come" });
  #status = make("span.soft");
  #element = make("div.work", { hidden: true }, this.#bar, this.#status, make("button.small", { onclick: () => this.stop() }, "Stop"));

  constructor(host) {
    host.append(this.#element);
  }

  /** The call's answer. */
  async call(name, request) {
    const signal = this.#latest.begin();
    this.#bar.removeAttribute("value");
    this.#status.textContent = "Starting";
    this.#element.hidden = false;
    try {
      let answer;
      for await (answer of lines(name, request, signal)) {
        if (!answer.progress) continue;
        this.#bar.value = answer.progress.done;
        this.#status.textContent = sentence(answer.progress.status);
      }
      signal.throwIfAborted();
      return answer;
    } finally {
      if (!signal.aborted) this.#element.hidden = true;
    }
  }

  stop() {
    this.#latest.abort();
    this.#element.hidden = true;
  }
}
