//! A game in progress.

use base::seed::{Random, Seed};

use super::{Board, Direction};

/// A board, its score, and the seeded source of its new tiles.
#[derive(Debug, Clone)]
pub struct Game {
    board: Board,
    /// The part of the board's [`points_in`] that no merge of this game has scored.
    unscored: u32,
    moves: u32,
    random: Random,
}

impl Game {
    /// A board with two tiles. The same seed and moves always give the same game.
    pub fn new(seed: u64) -> Self {
        let mut game = Self::resume(Board::default(), Seed(seed));
        game.spawn();
        game.spawn();
        game
    }

    /// Its score and moves count from here.
    pub fn resume(board: Board, seed: Seed) -> Self {
        Self { board, unscored: points_in(board), moves: 0, random: seed.random() }
    }

    /// Slides, then adds a tile. If no tile would move, nothing happens and the answer is `false`.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> bool {
        let Some((after, _)) = self.board.slide(direction) else { return false };
        self.slide_to(after);
        true
    }

    /// Makes the move whose slide gives `after`.
    #[inline(always)]
    pub(crate) fn slide_to(&mut self, after: Board) {
        self.board = after;
        self.moves += 1;
        self.spawn();
    }

    #[inline(always)]
    fn spawn(&mut self) {
        let spawn = self.board.spawns().draw(&mut self.random);
        self.board = self.board.with(spawn);
        self.unscored += 4 * u32::from(spawn.rank() - 1);
    }

    /// The board that the next move is made on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u32 {
        points_in(self.board) - self.unscored
    }

    /// The number of moves made.
    pub fn moves(&self) -> u32 {
        self.moves
    }
}

/// What it scores to make a board's tiles from 2s. Knowing that, a game need not count its merges.
fn points_in(board: Board) -> u32 {
    board.ranks().into_iter().map(|rank| u32::from(rank.saturating_sub(1)) << rank).sum()
}
