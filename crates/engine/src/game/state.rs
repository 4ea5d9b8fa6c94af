//! A game in progress.

use base::seed::{Random, Seed};

use super::{Board, Direction};

/// A board, its score, and the seeded source of its new tiles.
#[derive(Debug, Clone)]
pub struct Game {
    board: Board,
    score: u32,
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
        Self { board, score: 0, moves: 0, random: seed.random() }
    }

    /// Slides, then adds a tile. If no tile would move, nothing happens and the answer is `false`.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> bool {
        let Some((after, points)) = self.board.slide(direction) else { return false };
        self.board = after;
        self.score += points;
        self.moves += 1;
        self.spawn();
        true
    }

    #[inline]
    fn spawn(&mut self) {
        self.board = self.board.with(self.board.spawns().draw(&mut self.random));
    }

    /// The board that the next move is made on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u32 {
        self.score
    }

    /// The number of moves made.
    pub fn moves(&self) -> u32 {
        self.moves
    }
}
