// Light or dark: the system's choice, until the button is pressed.

import { byId } from "./dom.js";
import { kept } from "./kept.js";

const system = matchMedia("(prefers-color-scheme: dark)");
const listeners = [];

export const isDark = () => (kept.get("theme") ?? (system.matches ? "dark" : "light")) === "dark";

/** Calls `listener` now, and at each change. */
export function onTheme(listener) {
  listeners.push(listener);
  listener();
}

const announce = () => listeners.forEach((listener) => listener());

onTheme(() => (document.documentElement.dataset.theme = isDark() ? "dark" : "light"));
system.onchange = announce;
byId("theme").onclick = () => {
  kept.set("theme", isDark() ? "light" : "dark");
  announce();
};
