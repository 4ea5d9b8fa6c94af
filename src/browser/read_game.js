// Answers with the game's board and score, or with null if this page is not the game.
const [fromScreen, answer] = arguments;
const find = (selector) => document.querySelector(selector);

// The saved state is there at once, but it is by columns, and it is removed when the game is over.
function saved() {
  try {
    const state = JSON.parse(localStorage.gameState);
    const tiles = [0, 1, 2, 3].map((y) => [0, 1, 2, 3].map((x) => state.grid.cells[x][y]?.value ?? 0));
    return { tiles, score: state.score, blocked: state.won && !state.keepPlaying };
  } catch {
    return null;
  }
}

// A merged cell holds three tiles, of which the largest counts. The score has a "+N" child.
function shown() {
  const tiles = [0, 1, 2, 3].map(() => [0, 0, 0, 0]);
  for (const tile of document.querySelectorAll(".tile-container .tile")) {
    const [, x, y] = tile.className.match(/tile-position-(\d)-(\d)/);
    tiles[y - 1][x - 1] = Math.max(tiles[y - 1][x - 1], Number(tile.textContent));
  }
  return { tiles, score: Number(find(".score-container").firstChild.textContent), blocked: !!find(".game-won") };
}

if (!find(".tile-container") || !find(".score-container") || document.querySelectorAll(".grid-cell").length !== 16) {
  answer(null);
} else if (!fromScreen && saved()) {
  answer(saved());
} else {
  // Tiles are drawn in their old places first, and settle after two frames. A hidden window has no frames.
  const frames = (left) => (left ? requestAnimationFrame(() => frames(left - 1)) : answer(shown()));
  frames(3);
  setTimeout(() => answer(saved() ?? shown()), 2000);
}
