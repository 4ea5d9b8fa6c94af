// The game that Play and Search share. The server makes the position from its seed, its start and its moves.
//
// A change is first only proposed. It is made once the server has given its position, so no key can corrupt a game.

import { kept } from "./kept.js";
import { rules } from "./rules.js";

export const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

const MOST_EARLIER = 20;

/** `since` is the number of moves that it had when it took another game's place. */
const begun = (game) => ({ ...game, id: Math.random().toString(36).slice(2) + Date.now(), since: game.moves.length });
const deal = (start) => begun({ seed: 1 + Math.floor(Math.random() * 9999), start, moves: "", rules: rules.request() });

let state = kept.get("game") ?? deal(null);
/** The games that it has replaced, the latest last. */
let earlier = kept.get("earlier-games") ?? [];

function set(next) {
  if (next.id !== state.id) {
    earlier = next.id === earlier.at(-1)?.id ? earlier.slice(0, -1) : [...earlier, state].slice(-MOST_EARLIER);
    kept.set("earlier-games", earlier);
  }
  state = next;
  kept.set("game", state);
  rules.choose(state.rules);
}

export const game = {
  request: () => state,
  set,

  /** From these rows, or else from two tiles. */
  fresh: (start = null) => deal(start),
  /** Another game, such as one from a file. */
  other: begun,
  /** `moves` has the first letter of each. */
  after: (moves, isByHand) => ({ ...state, moves: state.moves + moves, isByHand: state.isByHand || isByHand }),
  /** A move earlier, or at its beginning the game that it has replaced. */
  undone: () => (state.moves.length > (state.since ?? 0) || earlier.length === 0 ? { ...state, moves: state.moves.slice(0, -1) } : earlier.at(-1)),
};

const followRules = () => rules.are(state.rules) || set(deal(null));

rules.onchange(followRules);
set({ rules: rules.request(), ...state });
