//! The players, behind one trait; their budgets and settings.

mod algorithm;
mod alphabeta;
mod budget;
mod course;
mod deepening;
mod depth_one;
mod depth_two;
mod expectimax;
mod expectiminimax;
mod halving;
mod kind;
mod lanes;
mod last_layer;
mod meter;
mod minimax;
mod montecarlo;
mod moves;
mod playthrough;
mod random;
mod root;
mod scoring;
mod search;
pub mod settings;
mod spec;
mod survival;
mod textbook;
pub mod trace;
mod transpositions;
mod tree_player;
mod two_moves;
mod uct;
mod worst_tile;

use base::seed::Seed;
pub use budget::Budget;
pub use course::matching;
pub use kind::Kind;
pub use playthrough::{GameEnd, Limits, Playthrough};
pub use spec::PlayerSpec;

use crate::cancel::Cancel;
use crate::game::{Board, Direction};

pub trait Strategy: Send {
    /// Forgets everything of earlier games.
    fn begin_game(&mut self, seed: Seed);

    /// A legal move if there is one, even when cancelled.
    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision {
        self.explain(board, cancel).decision
    }

    /// The move, with the exact value of every direction.
    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation;

    /// How many games [`Strategy::advance`] takes. More than one only if that is faster, and changes none of them.
    fn games_at_once(&self) -> usize {
        1
    }

    /// Makes up to `moves` more moves in each of `games`. A game stays with the player until it has ended.
    fn advance(&mut self, games: &mut [Playthrough], moves: u32, cancel: &Cancel) {
        let [game] = games else { panic!("this player has one game at a time") };
        if game.game().moves() == 0 {
            self.begin_game(game.seed);
        }
        for _ in 0..moves {
            if game.ending().is_some() {
                return;
            }
            let decision = self.choose(game.game().board(), cancel);
            if cancel.requested() {
                return;
            }
            game.follow(decision);
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Decision {
    pub direction: Option<Direction>,
    /// The player's moves in the deepest search that was finished.
    pub depth: u8,
    /// Slides tried, or playouts played.
    pub nodes: u64,
    /// A board on which the evaluation failed. The move is then legal, but means nothing.
    pub fault: Option<Board>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Explanation {
    pub decision: Decision,
    /// By direction; `None` for an illegal one.
    pub values: [Option<f64>; 4],
    /// Where the adversary can force death after every move: each one's chance to survive real spawns.
    pub survival: Option<[f64; 4]>,
    /// Whether the adversary threatened `hybrid` with more than its `trust`, so that the values are averages over spawns.
    pub averaged: bool,
    /// Whether an endgame table has decided, so that the values are its chances.
    pub is_from_a_table: bool,
}

/// The first direction with the highest key.
pub fn best_direction<T: PartialOrd + Copy>(keys: [Option<T>; 4]) -> Option<Direction> {
    let legal = Direction::ALL.into_iter().filter(|&direction| keys[direction as usize].is_some());
    legal.reduce(|best, next| if keys[next as usize] > keys[best as usize] { next } else { best })
}

#[cfg(test)]
mod function_tests;
#[cfg(test)]
mod kernel_tests;
#[cfg(test)]
mod rules_tests;
#[cfg(test)]
mod tests;
