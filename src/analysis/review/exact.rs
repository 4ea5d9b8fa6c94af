//! The moves of a game on which an endgame table knows the truth.

use engine::game::Direction;
use solver::Chances;

use super::{Review, Turn};

/// Less than this would show as 0.00 points.
const LEAST_LOSS: f64 = 0.000_05;

/// A move, by a table's chances.
#[derive(Clone, Copy)]
pub struct ExactMove {
    pub number: usize,
    pub played: Direction,
    pub chances: Chances,
}

impl ExactMove {
    pub fn of(turn: &Turn) -> Option<Self> {
        Some(Self { number: turn.number, played: turn.played, chances: turn.chances? })
    }

    /// `None` if the move left the formation, so that the table cannot judge it.
    pub fn chance(&self) -> Option<f64> {
        self.chances.by_move[self.played as usize]
    }

    /// The chance that the move gave away, if it gave any.
    pub fn loss(&self) -> Option<f64> {
        Some(self.chances.best() - self.chance()?).filter(|&loss| loss >= LEAST_LOSS)
    }
}

impl Review {
    pub fn exact_moves(&self) -> impl Iterator<Item = ExactMove> {
        self.turns.iter().filter_map(ExactMove::of)
    }
}
