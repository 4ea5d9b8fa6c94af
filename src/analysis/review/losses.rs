//! On a solved board: the points that each move gave away, against perfect play.

use engine::game::Direction;
use engine::player::best_direction;

use super::{Review, Turn};

/// The solution's values are rounded, so a smaller difference is none.
const ROUNDING: f64 = 0.001;

#[derive(Clone, Copy)]
pub struct Loss {
    pub number: usize,
    pub played: Direction,
    pub best: Direction,
    /// What perfect play expects after the best move, that move's own points included.
    pub expected: f64,
    pub points: f64,
}

impl Review {
    /// `None` unless the board is solved.
    pub fn loss(&self, turn: &Turn) -> Option<Loss> {
        let best = best_direction(turn.points).filter(|_| self.is_solved)?;
        let (expected, own) = (turn.points[best as usize]?, turn.points[turn.played as usize]?);
        let (best, points) = if expected - own < ROUNDING { (turn.played, 0.0) } else { (best, expected - own) };
        Some(Loss { number: turn.number, played: turn.played, best, expected, points })
    }

    pub fn losses(&self) -> impl Iterator<Item = Loss> {
        self.turns.iter().filter_map(|turn| self.loss(turn))
    }

    pub fn total_loss(&self) -> Option<f64> {
        self.is_solved.then(|| self.losses().map(|loss| loss.points).sum::<f64>() + 0.0)
    }
}
