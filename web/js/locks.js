// The locks of the runs that are going. The browser lets go of them however a tab ends.

import { SITE } from "./store.js";

/** This tab's, by path: the function that lets go. */
const own = new Map();

const RUNNING = `${SITE} running`;
const note = () => sessionStorage.setItem(RUNNING, JSON.stringify([...own.keys()]));

/** Those that this tab held when it was last unloaded. */
export const heldBeforeReload = JSON.parse(sessionStorage.getItem(RUNNING)) ?? [];
note();

export function lock(path) {
  const { promise, resolve } = Promise.withResolvers();
  own.set(path, resolve);
  // A page that is served over plain HTTP has neither of these two.
  navigator.locks?.request(`${SITE} ${path}`, () => promise);
  navigator.wakeLock?.request().then((awake) => promise.then(() => awake.release()), () => {});
  note();
}

export function unlock(path) {
  own.get(path)?.();
  own.delete(path);
  note();
}

export async function lockedPaths() {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  const ours = held.filter(({ name }) => name.startsWith(`${SITE} `));
  return [...own.keys(), ...ours.map(({ name }) => name.slice(SITE.length + 1))];
}

/** Whether it is free within a moment. The page before a reload may still hold it, and a copied tab's original does. */
export async function becomesFree(path) {
  const waiting = navigator.locks?.request(`${SITE} ${path}`, { signal: AbortSignal.timeout(2000) }, () => true);
  return (await waiting?.catch(() => false)) ?? true;
}
