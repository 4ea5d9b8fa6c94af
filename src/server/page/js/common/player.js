// The player that Play and Search share, and the controls that choose it.

import { call } from "./api.js";
import { byId, offer } from "./dom.js";
import { kept } from "./kept.js";
import { rules } from "./rules.js";

const name = byId("player-name");
const search = byId("player-search");

let chosen = kept.get("player") ?? { name: "alphabeta-2", search: "", changes: {} };

function choose(next) {
  chosen = next;
  kept.set("player", chosen);
  search.value = chosen.search;
}

/** A file or a run brings its own rules along. */
async function chooseAnew(name) {
  choose({ name, search: "", changes: {} });
  const described = await call("player", chosen).catch(() => null);
  if (described && chosen.name === name) rules.follow(described.rules);
}

export const player = {
  /** The view that is shown sets this. */
  onchange: () => {},

  request: () => ({ ...chosen, rules: rules.request() }),

  /** What the sliders have set. */
  changes: () => chosen.changes,
  change: (changes) => choose({ ...chosen, changes }),

  /** Goes to the Play view with a run or a draft. */
  async watch(name) {
    await chooseAnew(name);
    location.hash = "play/watch";
  },

  offer(lists) {
    const groups = {
      "Shipped weights": lists.shipped_weights,
      "Without weights": lists.unweighted,
      Drafts: lists.drafts,
      Runs: lists.runs,
      Files: lists.weights_files,
    };
    offer(name, groups, chosen.name);
    choose(name.value === chosen.name ? chosen : { name: name.value, search: "", changes: {} });
    byId("searches").replaceChildren(...lists.searches.map((text) => new Option(text)));
  },
};

name.onchange = async () => {
  await chooseAnew(name.value);
  player.onchange();
};
search.onchange = () => {
  choose({ ...chosen, search: search.value });
  player.onchange();
};
