// The review of the present game: each blunder on the board, and another try from there.

import { cells } from "../common/board.js";
import { attempt, byId, make } from "../common/dom.js";
import { ARROWS, game } from "../common/game.js";
import { whole } from "../common/words.js";
import { Work } from "../common/work.js";

const dialog = byId("review");
const work = new Work(byId("review-work"));

/** The last review, with the `game` that it is about. */
let review = null;
let chosen = 0;
let listener = () => {};

export const onTryAgain = (next) => (listener = next);

const isOfThisGame = () => review?.game.id === game.request().id && review.game.moves === game.request().moves;

function arrow(direction, look) {
  const label = make("small", look);
  return direction ? make(`div.arrow.${look}.${direction}`, make("span", { ariaHidden: true }, ARROWS[direction]), label) : "";
}

function choose(index) {
  const moment = review.moments[index];
  if (!moment) return;
  chosen = index;
  byId("review-board").replaceChildren(cells(moment.board.flat()), arrow(moment.played, "played"), arrow(moment.better, "better"));
  byId("review-moment").textContent = moment.text;
  [...byId("review-moments").children].forEach((button, other) => (button.ariaPressed = other === index));
}

function show() {
  byId("review-title").textContent = review.headline;
  byId("review-reasons").replaceChildren(...review.reasons.map((reason) => make("p.soft", reason)));
  const button = ({ moves, risk }, index) =>
    make("button.small", { onclick: () => choose(index) }, `Move ${whole(moves + 1)} `, make("span.bad", risk ? `+${whole(100 * risk)}%` : ""));
  byId("review-moments").replaceChildren(...review.moments.map(button));
  byId("review-found").hidden = byId("try-again").hidden = review.moments.length === 0;
  choose(review.first);
}

export function reviewGame() {
  byId("review-title").textContent = "Reviewing the game";
  byId("review-reasons").replaceChildren();
  byId("review-found").hidden = byId("try-again").hidden = true;
  dialog.showModal();
  attempt(byId("review-problem"), async () => {
    const asked = game.request();
    if (!isOfThisGame()) review = { ...(await work.call("review", asked)), game: asked };
    show();
  });
}

dialog.onclose = () => work.stop();
dialog.onkeydown = ({ key }) => isOfThisGame() && choose(chosen + { ArrowLeft: -1, ArrowRight: 1 }[key]);
byId("review-close").onclick = () => dialog.close();
byId("try-again").onclick = () => {
  dialog.close();
  listener(game.other({ ...review.game, moves: review.game.moves.slice(0, review.moments[chosen].moves) }));
};
