// Calls to the server. It answers with lines of JSON, and stops working on a call that is aborted.

import { answers } from "../link/link.js";

/** What the server says has gone wrong: a `message`, and perhaps `help`, a `file` and a `line`. */
class Problem extends Error {
  constructor(details) {
    super();
    Object.assign(this, details);
  }
}

/** The lines of an answer, as they come. */
export async function* lines(name, request = null, signal = undefined) {
  for await (const line of answers(name, JSON.stringify(request), signal)) {
    signal?.throwIfAborted();
    const answer = JSON.parse(line);
    if (answer.error) throw new Problem(answer.error);
    yield answer;
  }
}

/** The last line of an answer. */
export async function call(name, request, signal) {
  let last;
  for await (last of lines(name, request, signal));
  signal?.throwIfAborted();
  return last;
}

/** Work of which only the newest matters. */
export class Latest {
  #controller = new AbortController();

  /** Aborts the work so far, and gives the signal for the next. */
  begin() {
    this.abort();
    this.#controller = new AbortController();
    return this.#controller.signal;
  }

  abort() {
    this.#controller.abort();
  }
}

/** Waits, and then throws if the signal has been aborted. */
export async function pause(milliseconds, signal) {
  await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/** Does `work` about once a second until the signal is aborted, and less often if it is slow. */
export async function poll(signal, work) {
  while (!signal.aborted) {
    const began = performance.now();
    await work();
    await new Promise((resolve) => setTimeout(resolve, Math.max(1000, 4 * (performance.now() - began))));
  }
}
