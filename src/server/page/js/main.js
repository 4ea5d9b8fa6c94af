// Starts the views, and shows the one that the address names.

import { call } from "./common/api.js";
import { byId, isTyping } from "./common/dom.js";
import { player } from "./common/player.js";
import { rules } from "./common/rules.js";
import "./common/theme.js";
import { onDrop } from "./common/upload.js";
import { openGameFile } from "./play/keeping.js";
import * as play from "./play/view.js";
import * as runs from "./runs/view.js";
import * as search from "./search/view.js";
import * as write from "./write/view.js";

// Each has `enter(lists)`, `leave()`, and `keys`: what to do for a key.
const VIEWS = { play, write, search, runs };

let shown = null;
let lists = null;

const wanted = () => Object.keys(VIEWS).find((name) => name === location.hash.slice(1).split("/")[0]) ?? "play";
const focusView = () => byId(`${shown}-view`).focus({ preventScroll: true });

async function show() {
  // A dialog that stayed open in a hidden view would block the page.
  document.querySelector("dialog[open]")?.close();
  // Files come and go while the page is open. If the server is gone, a banner says so.
  lists = await call("lists").catch(() => lists);
  if (!lists) return;
  byId("loading").hidden = true;
  byId("on-the-site").hidden = Boolean(lists.folder);
  byId("report").classList.toggle("without-terminal", !lists.folder);
  VIEWS[shown]?.leave();
  shown = wanted();
  for (const name of Object.keys(VIEWS)) {
    byId(`${name}-view`).hidden = name !== shown;
    document.querySelector(`nav a[href="#${name}"]`).ariaCurrent = name === shown ? "page" : null;
  }
  byId("chooser").hidden = !["play", "search"].includes(shown);
  byId("player-search-label").hidden = shown !== "play";
  document.title = `${byId(`${shown}-view`).ariaLabel} · tune2048`;
  player.offer(lists);
  focusView();
  await VIEWS[shown].enter(lists);
}

/** A recorded game goes to Play, and anything else to Write. */
async function take(files) {
  const [view, open] = files[0]?.name.endsWith(".jsonl") ? ["play", openGameFile] : ["write", write.openFiles];
  if (shown !== view) history.pushState(null, "", `#${view}`);
  await show();
  if (files.length > 0) open(files);
}

function onKey(event) {
  if (!shown || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") return focusView();
  if (isTyping(event)) return;
  const view = Object.keys(VIEWS)[event.key - 1];
  const action = view ? () => (location.hash = view) : VIEWS[shown].keys[event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    action();
  }
}

// After the mouse has worked a control, the keys belong to the view again: Space must not press that button anew.
function handBackTheKeys() {
  let byMouse = false;
  addEventListener("pointerdown", () => (byMouse = true));
  addEventListener("keydown", () => (byMouse = false));
  const after = (type, selector) =>
    addEventListener(type, () => byMouse && document.activeElement.matches(selector) && focusView());
  after("click", "button:not(dialog *), [type=checkbox], [type=range]");
  after("change", "select");
}

addEventListener("hashchange", show);
rules.onchange(show);
addEventListener("keydown", onKey);
onDrop(take);
handBackTheKeys();
show();
