// A worker: either it answers the page's calls, one at a time, or it helps such a worker by playing its games.

import { Files } from "./files.js";
import { Inbox, canSuspend, instantiate, textOf } from "./host.js";

const inbox = new Inbox();

let module;
let files;
let main;
let task;
/** The paths that were locked when the task began. */
let locked = [];
let helpers = [];
let panic = "";

function change(action, bytes) {
  const change = { action, bytes, modified: Date.now() };
  files.apply(change);
  postMessage({ change });
}

function hire(index) {
  const helper = new Worker(import.meta.url, { type: "module" });
  helper.onmessage = ({ data }) => (data.text ? inbox.add(`[${index},${data.text}]`) : data.crash && postMessage(data));
  helper.onerror = () => postMessage({ crash: "a worker did not start" });
  // A player brings all that it needs along, but for a network's tables.
  helper.postMessage({ module, entries: [], task: "help" });
  return helper;
}

function shareNetworks() {
  const networks = [...files.all].filter(([path]) => path.endsWith(".ntuple"));
  for (const helper of helpers.filter((helper) => helper.networks !== networks.length)) {
    helper.networks = networks.length;
    helper.postMessage({ entries: networks });
  }
}

/** What the program may ask for. */
const functions = {
  task: () => task,
  cores: () => navigator.hardwareConcurrency,
  panic: (message) => void (panic = message),
  answer() {
    postMessage({ line: textOf(this.bytes) });
  },
  answerAndGoOn: (answer) => postMessage({ line: JSON.stringify(answer), goesOn: true }),

  read: (path, start, end) => files.all.get(path)?.bytes.subarray(start, end),
  describe: (path) => files.describe(path),
  list: (folder) => files.list(folder),
  write(path, place) {
    change(["write", path, place], this.bytes.slice());
  },
  cut: (path, length) => change(["cut", path, length]),
  rename: (from, to) => change(["rename", from, to]),
  remove: (path) => change(["remove", path]),
  lock: (path) => postMessage({ lock: path }),
  isLocked: (path) => locked.includes(path),
  fetch(name) {
    const request = new XMLHttpRequest();
    request.open("GET", new URL(`../../${name}`, import.meta.url), false);
    request.responseType = "arraybuffer";
    request.send();
    return request.status === 200 ? new Uint8Array(request.response) : undefined;
  },

  hire(count) {
    helpers.forEach((helper) => helper.terminate());
    helpers = Array.from({ length: canSuspend ? count : 0 }, (_, index) => hire(index));
    return helpers.length;
  },
  send(index) {
    const message = { text: textOf(this.bytes) };
    if (task === "help") return postMessage(message);
    if (index !== null) return helpers[index].postMessage(message);
    shareNetworks();
    helpers.forEach((helper) => helper.postMessage(message));
  },
};

async function work() {
  try {
    await (await main)();
    functions.hire(0);
    postMessage({ isDone: true });
  } catch (error) {
    postMessage({ crash: panic || String(error) });
  }
}

onmessage = ({ data }) => {
  if (data.module) [module, main] = [data.module, instantiate(data.module, functions, inbox)];
  if (data.entries) files = new Files(data.entries);
  if (data.change) files.apply(data.change);
  if (data.text) inbox.add(data.text);
  if (data.task) {
    ({ task, locked } = data);
    work();
  }
};
