// The workers that answer the page's calls. Each call has one to itself, so a long one holds up no other.

import { canSuspend } from "./host.js";
import { lock, lockedPaths, unlock } from "./locks.js";
import { change, files, onChange } from "./store.js";

/** An aborted call may end by itself for this long, which is cheaper than a new worker. */
const GRACE = 150;
const MOST_IDLE = 3;

const fetching = fetch(new URL("../../tune2048.wasm", import.meta.url));
// Not every host gives the media type that streaming would need.
const module = await WebAssembly.compile(await (await fetching).arrayBuffer());

const workers = new Set();

class Answerer {
  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** Of the present call. `null` while it is idle. */
  listener = null;
  lock = null;

  constructor() {
    workers.add(this);
    this.#worker.onmessage = ({ data }) => this.#hear(data);
    this.#worker.onerror = () => this.#hear({ crash: "a worker did not start" });
    this.tell({ module, entries: [...files.all] });
  }

  tell(message) {
    this.#worker.postMessage(message);
  }

  #hear(news) {
    if (news.change) return change(news.change, this);
    if (news.lock) return lock((this.lock = news.lock));
    this.listener?.(news);
    if (news.isDone) this.#rest();
    if (news.crash || [...workers].filter((worker) => !worker.listener).length > MOST_IDLE) this.end();
  }

  #rest() {
    if (this.lock) unlock(this.lock);
    this.listener = this.lock = null;
  }

  end() {
    this.#worker.terminate();
    this.#worker.onmessage = null;
    workers.delete(this);
    this.#rest();
  }
}

onChange((change, author) => {
  for (const worker of workers) {
    // A worker that cannot be suspended hears nothing while it tunes. To end it loses about a second.
    if (!canSuspend && change.action[1] === worker.lock?.replace(/\.lock$/, ".stop")) worker.end();
    else if (worker !== author) worker.tell({ change });
  }
});

/** `listener` hears each `line`, and at last `isDone`, `goesOn` or a `crash`. */
export async function start(call, listener, signal) {
  const locked = await lockedPaths();
  signal?.throwIfAborted();
  const worker = [...workers].find((worker) => !worker.listener) ?? new Answerer();
  worker.listener = listener;
  worker.tell({ task: { call }, locked });
  return () => setTimeout(() => worker.listener === listener && worker.end(), GRACE);
}
