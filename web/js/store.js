// Keeps the site's files in the browser's database, and alike in all of its tabs.

import { showTrouble } from "../common/dom.js";
import { Files } from "./files.js";

/** Several copies of the site may share one origin. */
export const SITE = `tune2048 ${new URL("../..", import.meta.url).pathname}`;

const otherTabs = new BroadcastChannel(SITE);
const unsaved = new Set();
const listeners = [];

const done = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

const opening = indexedDB.open(SITE, 1);
opening.onupgradeneeded = () => opening.result.createObjectStore("files");
const database = await done(opening).catch((error) => void cannotKeep(error));

function cannotKeep(error) {
  showTrouble(`This browser does not keep the page's files (${error?.name}). Download what you want to keep.`);
}

/** Each file is read by itself, so that one which is damaged costs no other. */
async function load() {
  const table = () => database.transaction("files").objectStore("files");
  const paths = await done(table().getAllKeys());
  const entries = await Promise.all(paths.map(async (path) => [path, await done(table().get(path)).catch(() => null)]));
  const lost = entries.filter(([, file]) => !file).map(([path]) => path);
  if (lost.length > 0) showTrouble(`This browser cannot read these files any more: ${lost.join(", ")}.`);
  return entries.filter(([, file]) => file);
}

export const files = new Files(database && (await load().catch(cannotKeep)));

/** `listener` is told of each change, and of the worker that has made it. */
export const onChange = (listener) => listeners.push(listener);

let saving = Promise.resolve();

/** Resolves once all changes so far are in the database. */
export const saved = () => saving;

/** All that has changed goes in one transaction, so a run's files always fit each other. */
async function save() {
  if (unsaved.size === 0 || !database) return;
  const transaction = database.transaction("files", "readwrite");
  const table = transaction.objectStore("files");
  const paths = [...unsaved];
  unsaved.clear();
  for (const path of paths) {
    if (files.all.has(path)) table.put(files.all.get(path), path);
    else table.delete(path);
  }
  await done(transaction).catch((error) => {
    paths.forEach((path) => unsaved.add(path));
    cannotKeep(error);
  });
}

export function change(change, author) {
  files.apply(change).forEach((path) => unsaved.add(path));
  otherTabs.postMessage(change);
  listeners.forEach((listener) => listener(change, author));
  saving = saving.then(save).catch(cannotKeep);
}

otherTabs.onmessage = ({ data }) => {
  files.apply(data);
  listeners.forEach((listener) => listener(data));
};
