// The Play view: who moves, and when.

import { Latest, lines, pause } from "../common/api.js";
import { Board } from "../common/board.js";
import { byId, showProblem } from "../common/dom.js";
import { addDownload } from "../common/download.js";
import { ARROWS, game } from "../common/game.js";
import { player } from "../common/player.js";
import { whole } from "../common/words.js";
import { clearAdvice, outdateAdvice, showAdvice } from "./advice.js";
import { keepGame, offerGames, onOpen } from "./keeping.js";
import { editPosition, onPosition } from "./position.js";
import { onTryAgain, reviewGame } from "./review.js";
import { loadSliders, onEdited, onSlide, stopMeasuring } from "./sliders.js";
import { onSwipe } from "./swipe.js";

/** Past this many moves a second, the board is drawn after several moves, with no sliding. */
const MOST_FRAMES = 20;
const SLIDE_TIME = 110;

const board = new Board(byId("board"));
const thinking = new Latest();

let position = { board: [], legal: [] };
/** The player's move in this position, once it is known. */
let advised = null;
let isWatching = false;
/** Keys may come faster than positions. Each waits for the position that the one before it leads to. */
let settled = Promise.resolve();

const inTurn = (action) => (settled = settled.then(() => action()));
const speed = () => Number(byId("speed").value);

/** Asks for the position of `next`, after `play` moves by the player, and then for its advice. Resolves at the position. */
function refresh({ next = game.request(), direction, play = 0 } = {}) {
  const signal = thinking.begin();
  const began = performance.now();
  const { promise, resolve } = Promise.withResolvers();
  advised = null;
  outdateAdvice();
  const follow = async () => {
    for await (const answer of lines("turn", { game: next, player: player.request(), play }, signal)) {
      if (answer.position) {
        game.set({ ...next, moves: next.moves + answer.position.played });
        if (direction || play > 0) keepGame();
        showPosition(answer.position, direction);
        resolve();
      } else {
        advised = answer.advice.move;
        showAdvice(answer.advice);
      }
    }
    showProblem(byId("play-problem"), null);
    if (!isWatching) return;
    await pause(began + 1000 / Math.min(speed(), MOST_FRAMES) - performance.now(), signal);
    inTurn(() => isWatching && !signal.aborted && playOn());
  };
  const fail = (problem) => {
    if (signal.aborted) return;
    setWatching(false);
    clearAdvice();
    showProblem(byId("play-problem"), problem);
  };
  follow().catch(fail).finally(resolve);
  return promise;
}

function showPosition(next, direction) {
  position = next;
  board.show(position.board, direction, isWatching ? Math.min(SLIDE_TIME, 450 / speed()) : SLIDE_TIME);
  byId("game-score").textContent = whole(position.score);
  byId("game-moves").textContent = whole(game.request().moves.length);
  byId("game-seed").textContent = game.request().seed;
  byId("game-over").hidden = position.legal.length > 0;
  byId("watch").disabled = byId("step").disabled = isOver();
  if (position.legal.length === 0) setWatching(false);
}

function move(direction, isByHand = false) {
  if (!position.legal.includes(direction)) return;
  return refresh({ next: game.after(direction[0], isByHand), direction });
}

function playOn() {
  if (speed() <= MOST_FRAMES) return move(advised);
  // The player may think for long, and a key must not wait for that.
  refresh({ play: speed() / MOST_FRAMES });
}

function setWatching(wanted) {
  isWatching = wanted;
  byId("watch").firstChild.textContent = wanted ? "Pause" : "Watch";
}

/** What the user does to the game stops the player. */
const byHand = (action) => () => {
  setWatching(false);
  inTurn(action);
};

/** `propose` gives the game to go to. */
const goTo = (propose) => byHand(() => refresh({ next: propose() }));
const isOver = () => position.legal.length === 0 && position.board.length > 0;

function toggleWatching() {
  setWatching(!isWatching && !isOver());
  inTurn(refresh);
}

async function watchAnew() {
  await refresh();
  if (isOver()) await refresh({ next: game.fresh() });
  toggleWatching();
}

const step = byHand(() => (advised ? move(advised) : refresh({ play: 1 })));
const undo = goTo(game.undone);
const restart = goTo(game.fresh);
const review = byHand(reviewGame);
const edit = byHand(() => editPosition(position.board));

export const keys = { " ": toggleWatching, s: step, u: undo, e: edit, n: restart, r: review };
for (const direction of Object.keys(ARROWS)) keys[`arrow${direction}`] = byHand(() => move(direction, true));

byId("watch").onclick = toggleWatching;
byId("step").onclick = step;
byId("undo").onclick = undo;
byId("edit").onclick = edit;
byId("new-game").onclick = restart;
byId("advice").onclick = ({ target }) => keys[`arrow${target.closest("[data-move]")?.dataset.move}`]?.();
byId("review-game").onclick = review;
onSwipe(byId("board"), (direction) => keys[`arrow${direction}`]());
onPosition((rows) => goTo(() => game.fresh(rows))());
onOpen((opened) => goTo(() => opened)());
onTryAgain((earlier) => goTo(() => earlier)());
onSlide(() => inTurn(refresh));
onEdited(() => player.onchange());
addDownload(byId("play-download"), player.request, "weights");

export function enter(lists) {
  offerGames(lists.games);
  player.onchange = () => {
    inTurn(refresh);
    loadSliders();
  };
  if (location.hash === "#play/watch") {
    history.replaceState(null, "", "#play");
    inTurn(watchAnew);
  }
  player.onchange();
}

export function leave() {
  setWatching(false);
  thinking.abort();
  stopMeasuring();
}
