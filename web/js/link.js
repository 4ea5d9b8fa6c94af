// Where the page's calls go on the static site: to WebAssembly in workers. It replaces the file of `serve`.

import { showTrouble } from "../common/dom.js";
import { becomesFree, heldBeforeReload } from "./locks.js";
import { saved } from "./store.js";

const pool = import("./pool.js");

/** The lines of an answer, as text. */
export async function* answers(name, body, signal) {
  const { start } = await pool.catch((error) => {
    showTrouble("The engine did not load. Check the connection, and load the page again.");
    throw error;
  });
  const heard = [];
  let wake = () => {};
  const listener = (news) => {
    heard.push(news);
    wake();
  };
  const cancel = await start({ name, body }, listener, signal);
  const abort = () => {
    cancel();
    wake();
  };
  signal?.addEventListener("abort", abort);
  try {
    for (let news = {}; !news.isDone && !news.goesOn; ) {
      if (heard.length === 0) await new Promise((resolve) => (wake = resolve));
      signal?.throwIfAborted();
      news = heard.shift();
      if (news.crash) yield JSON.stringify({ error: { message: `the engine failed: ${news.crash}` } });
      if (news.line) yield news.line;
    }
    if (name.startsWith("keep")) await saved();
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}

// A reload has ended this tab's workers. Their runs go on from their last saves.
for (const lock of heldBeforeReload) {
  const body = JSON.stringify({ what: lock.replace(/\/\.lock$/, "") });
  becomesFree(lock).then((isFree) => isFree && answers("resume", body).next());
}
