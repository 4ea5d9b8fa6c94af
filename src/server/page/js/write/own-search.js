// Asks which search a whole agent has. A terminal would watch it move, but the page runs no Python.

import { byId } from "../common/dom.js";

const search = byId("draft-search");

export function askForSearch(isAnAgent) {
  const isOpen = isAnAgent && search.value.trim() === "";
  byId("own-search").hidden = !isAnAgent;
  byId("own-search-form").hidden = !isOpen;
  byId("own-search-title").textContent = isOpen ? "Which search is yours?" : `Tuned for ${search.value.trim()}`;
  byId("own-search-change").hidden = isOpen;
  return isOpen;
}

function answer(text) {
  search.value = text;
  search.dispatchEvent(new Event("change"));
}

byId("own-search-form").onsubmit = (event) => {
  event.preventDefault();
  const { spawn, plies, fours } = event.target.elements;
  const isAfterSpawn = plies.value % 2 === 0;
  const settings = [`depth=${Math.ceil(plies.value / 2)}`, `spawn=${spawn.value}`, isAfterSpawn && "after_spawn=on", !fours.checked && "fours=off"];
  answer(`course:${settings.filter(Boolean).join(",")}`);
};
byId("own-search-change").onclick = () => answer("");
