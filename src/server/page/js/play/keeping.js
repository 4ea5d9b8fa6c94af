// Keeps each game in which a person has moved as a file, and opens such files again.

import { call } from "../common/api.js";
import { attempt, byId, make } from "../common/dom.js";
import { save } from "../common/download.js";
import { game } from "../common/game.js";
import { kept } from "../common/kept.js";
import { onChoose, uploads } from "../common/upload.js";

const PAUSE = 700;

const list = byId("kept-games");
const problem = byId("game-problem");

/** By a game's id: its file's `path` and `revision`. */
const files = new Map(kept.get("game-files"));
/** By id: the games that have moves which no file has yet. */
const unsaved = new Map(kept.get("unsaved-games"));

let isFirstVisit = files.size === 0 && game.request().moves === "" && !game.request().start;
let timer;
let saving = Promise.resolve();
let listener = () => {};

export const onOpen = (next) => (listener = next);

function nameOf({ seed }) {
  const now = new Date();
  return `${new Date(now - 60_000 * now.getTimezoneOffset()).toISOString().slice(0, 10)}-seed-${seed}`;
}

function note(id, file) {
  files.set(id, file);
  kept.set("game-files", [...files].slice(-40));
}

async function saveAll() {
  for (const [id, state] of unsaved) {
    const file = await call("keep-game", { game: state, file: files.get(id), name: nameOf(state) });
    note(id, file);
    if (unsaved.get(id) === state) unsaved.delete(id);
    kept.set("unsaved-games", [...unsaved]);
    if (![...list.options].some(({ value }) => value === file.path)) list.add(option(file.path), 1);
    list.hidden = false;
  }
}

function saveSoon() {
  timer ??= setTimeout(() => {
    timer = null;
    saving = saving.then(() => attempt(problem, saveAll));
  }, PAUSE);
}

/** For after a move. An undo alone takes nothing out of the file. */
export function keepGame() {
  if (!game.request().isByHand) return;
  unsaved.set(game.request().id, game.request());
  kept.set("unsaved-games", [...unsaved]);
  saveSoon();
}

const option = (path) => make("option", { value: path }, path.replace(/^games\/|\.jsonl$/g, ""));

export function offerGames(paths) {
  list.replaceChildren(list.options[0], ...paths.map(option));
  list.hidden = paths.length === 0;
  // Under `serve` on another port, the browser knows nothing of the last game.
  if (isFirstVisit && paths.length > 0) attempt(problem, () => open(paths[0]));
  isFirstVisit = false;
}

async function open(source) {
  const { file, ...opened } = await call("game", source);
  const next = game.other(opened);
  if (file) note(next.id, file);
  listener({ ...next, since: 0 });
}

export const openGameFile = ([file]) => attempt(problem, async () => open((await uploads([file]))[0]));

list.onchange = () => {
  const path = list.value;
  list.value = "";
  saving = saving.then(() => attempt(problem, () => saveAll().then(() => open(path))));
};
byId("save-game").onclick = () => attempt(problem, async () => save(`${nameOf(game.request())}.jsonl`, await call("game-text", game.request())));
onChoose(byId("open-game"), byId("game-file"), openGameFile);
if (unsaved.size > 0) saveSoon();
