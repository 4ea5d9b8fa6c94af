// The game that Play and Search share. The server makes the position from its seed, its start and its moves.

import { kept } from "./kept.js";
import { rules } from "./rules.js";

export const ARROWS = { up: "↑", down: "↓", left: "←", right: "→" };

const deal = (start) => ({ seed: 1 + Math.floor(Math.random() * 9999), start, moves: "", rules: rules.request() });

let state = kept.get("game") ?? deal(null);

function set(next) {
  state = next;
  kept.set("game", state);
}

export const game = {
  request: () => state,
  /** From these rows, or else from two tiles. */
  restart: (start = null) => set(deal(start)),
  /** The first letter of each move. */
  add: (moves) => set({ ...state, moves: state.moves + moves }),
  undo: () => set({ ...state, moves: state.moves.slice(0, -1) }),
};

rules.onchange(game.restart);
// Another tab may have stored a game under other rules.
set((state.rules?.size ?? "4x4") === rules.request().size ? { ...state, rules: rules.request() } : deal(null));
