// The button that saves a player as a file.

import { call } from "./api.js";
import { attempt, make } from "./dom.js";

const FORMS = {
  python: "Python",
  columbia: "Columbia hand-in",
  zhaw: "ZHAW hand-in",
  weights: "Weights file",
};

export function save(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** `player` gives the player at the time of the click. */
export function addDownload(host, player, first = "python") {
  const options = Object.entries(FORMS).map(([form, name]) => new Option(name, form, false, form === first));
  const form = make("select", { ariaLabel: "What to download" }, options);
  const notes = make("p.soft");
  const problem = make("div.problem", { role: "alert" });
  const onclick = () =>
    attempt(problem, async () => {
      notes.textContent = "";
      const file = await call("download", { player: await player(), form: form.value });
      if (!file.exact) save(file.name, file.text);
      for (const { name, base64 } of file.exact ?? []) save(name, Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
      notes.textContent = file.notes.join(" ");
    });
  form.onchange = () => [notes, problem].forEach((part) => part.replaceChildren());
  host.append(make("div.row", form, make("button", { onclick }, "Download")), notes, problem);
}
