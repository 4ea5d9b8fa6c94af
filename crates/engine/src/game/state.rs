//! A game in progress.

use base::seed::{Random, Seed};

use super::{Board, Direction, Odds, Rules};

/// A board, its score, and the seeded source of its new tiles.
#[derive(Debug, Clone)]
pub struct Game {
    board: Board,
    /// The part of the board's [`points_in`] that no merge of this game has scored.
    unscored: u32,
    moves: u32,
    odds: Odds,
    random: Random,
}

impl Game {
    /// The usual game. The same seed and moves always give the same game.
    pub fn new(seed: u64) -> Self {
        Self::begin(Rules::USUAL, None, Seed(seed))
    }

    /// From `start`, or else from two new tiles. Its score and moves count from there.
    pub fn begin(rules: Rules, start: Option<Board>, seed: Seed) -> Self {
        let board = start.unwrap_or_else(|| Board::empty(rules.size));
        let mut game = Self { board, unscored: points_in(board), moves: 0, odds: rules.odds, random: seed.random() };
        if start.is_none() {
            game.spawn();
            game.spawn();
        }
        game
    }

    /// Slides, then adds a tile. If no tile would move, nothing happens and the answer is `false`.
    #[inline]
    pub fn play(&mut self, direction: Direction) -> bool {
        self.play_for_points(direction).is_some()
    }

    /// The same, with the points in place of `true`.
    #[inline]
    pub fn play_for_points(&mut self, direction: Direction) -> Option<u32> {
        let (after, points) = self.board.slide(direction)?;
        self.slide_to(after);
        Some(points)
    }

    /// Adds a tile with no slide, as some courses do after a move that shifts nothing. The board must have room.
    pub fn pass(&mut self) {
        self.spawn();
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
        let spawn = self.board.spawns().draw(self.odds, &mut self.random);
        self.board = self.board.with(spawn);
        self.unscored = self.unscored.wrapping_add(4 * u32::from(spawn.rank() - 1));
    }

    /// The board that the next move is made on.
    pub fn board(&self) -> Board {
        self.board
    }

    /// The sum of all tiles that merges have made.
    pub fn score(&self) -> u32 {
        points_in(self.board).wrapping_sub(self.unscored)
    }

    /// The number of moves made.
    pub fn moves(&self) -> u32 {
        self.moves
    }
}

/// What it scores to make a board's tiles from 2s. Knowing that, a game need not count its merges.
///
/// The best 5×5 game scores 3.2 billion, which fits. A typed board may hold more, and then only differences are right.
fn points_in(board: Board) -> u32 {
    board.cells().iter().map(|&rank| u32::from(rank.saturating_sub(1)) << rank).fold(0, u32::wrapping_add)
}
