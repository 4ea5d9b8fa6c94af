//! The players, behind one trait; their budgets and settings.

mod alphabeta;
mod budget;
mod expectimax;
mod expectiminimax;
mod kind;
mod minimax;
mod montecarlo;
mod random;
mod search;
pub mod settings;
mod spec;
mod survival;
mod table;
mod textbook;
mod tree_player;
mod uct;
mod worst_tile;

use base::seed::Seed;
pub use budget::Budget;
pub use kind::Kind;
pub use spec::PlayerSpec;

use crate::cancel::Cancel;
use crate::game::{Board, Direction};

pub trait Strategy: Send {
    /// Forgets everything of earlier games.
    fn begin_game(&mut self, seed: Seed);

    /// A legal move if there is one, even when cancelled.
    fn choose(&mut self, board: Board, cancel: &Cancel) -> Decision;

    /// The move, with the exact value of every direction.
    fn explain(&mut self, board: Board, cancel: &Cancel) -> Explanation;
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Decision {
    pub direction: Option<Direction>,
    /// The player's moves in the deepest search that was finished.
    pub depth: u8,
    /// Slides tried, or playouts played.
    pub nodes: u64,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Explanation {
    pub decision: Decision,
    /// By direction; `None` for an illegal one.
    pub values: [Option<f64>; 4],
    /// Where the adversary can force death after every move: each one's chance to survive real spawns.
    pub survival: Option<[f64; 4]>,
    /// Whether the adversary threatened more than `trust`, so that the values are averages over spawns.
    pub averaged: bool,
}

/// The first direction with the highest key.
fn best_direction<T: PartialOrd + Copy>(keys: [Option<T>; 4]) -> Option<Direction> {
    let legal = Direction::ALL.into_iter().filter(|&direction| keys[direction as usize].is_some());
    legal.reduce(|best, next| if keys[next as usize] > keys[best as usize] { next } else { best })
}

/// Runs `work` once on each of `threads` threads, this one first among them.
fn on_threads<R: Send>(threads: usize, work: impl Fn(usize) -> R + Sync) -> Vec<R> {
    std::thread::scope(|scope| {
        let work = &work;
        let helpers: Vec<_> = (1..threads).map(|index| scope.spawn(move || work(index))).collect();
        let mut results = vec![work(0)];
        results.extend(helpers.into_iter().map(|helper| helper.join().expect("a search does not panic")));
        results
    })
}

#[cfg(test)]
mod tests;
