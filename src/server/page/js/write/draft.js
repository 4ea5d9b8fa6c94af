// The draft in the Write view. It is a file, saved at each pause in typing. Until then the browser holds the text.

import { call } from "../common/api.js";
import { byId, make } from "../common/dom.js";
import { kept } from "../common/kept.js";
import { rules } from "../common/rules.js";

const UNSAVED = "tune2048.unsaved.";
/** Each tab holds its own text, so that none overwrites another's. */
const OWN = UNSAVED + Math.random().toString(36).slice(2) + Date.now();

const fields = { search: byId("draft-search"), function: byId("draft-function"), grid: byId("draft-grid") };
const list = byId("drafts");

/** As the server last gave it. */
let saved = null;
let isEdited = false;
/** Saves and loads take turns. */
let queue = Promise.resolve();

function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => {});
  return result;
}

function typed() {
  const settings = { search: fields.search.value, function: fields.function.value, grid: fields.grid.value || null };
  return { path: saved?.path, revision: saved?.revision, name: byId("draft-name").value, source: byId("source").value, settings };
}

function follow(next) {
  const entry = [...list.options].find(({ value }) => value === next.path);
  const wasRenamed = saved && next.path !== saved.path && folderOf(next.path) === folderOf(saved.path);
  if (wasRenamed) list.selectedOptions[0]?.remove();
  if (!entry) list.prepend(option(next.path));
  saved = next;
  list.value = saved.path;
  kept.set("draft-path", saved.path);
}

const folderOf = (path) => path.split("/")[1];
const option = (path) => make("option", { value: path }, path.replace(/^drafts\//, ""));

function show(next) {
  saved = null;
  follow(next);
  byId("source").value = next.source;
  byId("draft-name").value = next.name;
  for (const [key, field] of Object.entries(fields)) field.value = next.settings[key] ?? "";
  const notes = [
    next.helpers.length > 0 && `Beside it: ${next.helpers.join(", ")}. To change those, edit your own copies and open all files again.`,
    next.has_strays && "This file is not UTF-8. Its accents show as ?, and are kept. Type no new ones here.",
  ];
  byId("draft-note").textContent = notes.filter(Boolean).join(" ");
}

async function save() {
  if (!isEdited) return;
  const edit = typed();
  const before = JSON.stringify(edit);
  const next = await call("keep-draft", edit);
  isEdited = JSON.stringify(typed()) !== before;
  if (saved && folderOf(next.path) !== folderOf(saved.path)) {
    byId("draft-note").textContent = `${saved.path} has changed elsewhere, so this text is kept as ${next.path}.`;
  }
  follow(next);
  if (isEdited) return draft.edit();
  localStorage.removeItem(OWN);
  if (document.activeElement !== byId("draft-name")) byId("draft-name").value = next.name;
}

/** Saves the texts of tabs that were closed before they could, and gives the last of them. */
async function rescue() {
  let rescued = null;
  // An earlier release kept its only draft under this key.
  for (const key of Object.keys(localStorage).filter((key) => key.startsWith(UNSAVED) || key === "tune2048.draft")) {
    const edit = JSON.parse(localStorage.getItem(key));
    if (edit) rescued = await call("keep-draft", { settings: { search: edit.search }, ...edit });
    localStorage.removeItem(key);
  }
  return rescued;
}

export const draft = {
  /** As a player. */
  request: () => ({ name: saved?.path, rules: rules.request() }),
  saved: () => saved,
  isUnsaved: () => isEdited,

  edit() {
    isEdited = true;
    localStorage.setItem(OWN, JSON.stringify(typed()));
  },

  save: () => inTurn(save),

  /** Shows the draft that a call gives, once the present one is safe. */
  switchTo: (name, request) =>
    inTurn(async () => {
      await save();
      show(await call(name, request));
    }),

  /** This tab's draft, as it is now; or else the newest; or else a new one with this text. */
  enter: (paths, source) =>
    inTurn(async () => {
      list.replaceChildren(...paths.map(option));
      await save();
      const rescued = await rescue();
      const path = rescued?.path ?? [saved?.path, kept.get("draft-path")].find((path) => paths.includes(path)) ?? paths[0];
      const next = path ? await call("draft", path) : await call("keep-draft", { name: "mine", source });
      // To set the text anew would empty its history of undos.
      if (isEdited) list.value = saved.path;
      else if (next.revision === saved?.revision && next.path === saved.path) follow(next);
      else show(next);
    }),

  /** Learns of a run that has been started on it. */
  refresh: () => inTurn(async () => (saved = { ...saved, run: (await call("draft", saved.path)).run })),
};

// Another port is another origin, which cannot see what this browser holds.
addEventListener("beforeunload", (event) => isEdited && byId("trouble").textContent && event.preventDefault());
