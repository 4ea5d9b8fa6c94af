//! Perfect play on a small board, and the exact mean of any player there.
//!
//! As in an endgame table, the boards lie in layers of equal tile sum. A slide stays in its layer, and a new tile leads
//! one or two layers up. So going up finds all boards that a game can reach, and going down gives their values.

mod file;
mod following;
mod packing;
mod player;
mod solution;
mod solving;

use base::error::{Error, Result};
use engine::game::{Rank, Size};
use engine::host::Host;
pub use following::{Followed, Games, follow};
pub use player::Perfect;
pub use solution::Solution;
pub use solving::solve;

/// 3×3 has 49 million positions, and each further cell brings some thirty times as many.
const MOST_CELLS: usize = 9;
/// No board that can be solved holds a larger tile, not even one that was typed in.
const RANKS: usize = 14;

/// Is told the share of the work that is done, and answers whether to go on.
pub type GoesOn<'a> = &'a mut dyn FnMut(f64) -> bool;

/// What a player can expect of the rest of a game.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Prospect {
    pub score: f64,
    pub moves: f64,
    /// By rank: the chance that this is the largest tile at the end.
    tops: [f64; RANKS],
}

impl Prospect {
    fn at_the_end(top: Rank) -> Self {
        let mut prospect = Self::default();
        prospect.tops[usize::from(top)] = 1.0;
        prospect
    }

    #[inline(always)]
    fn add(&mut self, chance: f64, other: &Self) {
        self.score += chance * other.score;
        self.moves += chance * other.moves;
        self.tops.iter_mut().zip(other.tops).for_each(|(sum, top)| *sum += chance * top);
    }

    /// The chance that a game ends with this tile, or a larger one.
    pub fn chance_of(&self, rank: Rank) -> f64 {
        let sum_from = |rank: Rank| self.tops.iter().skip(rank.into()).sum::<f64>() + 0.0;
        sum_from(rank) / sum_from(0)
    }
}

pub fn can_be_solved(size: Size) -> bool {
    size.cells() <= MOST_CELLS
}

/// Refuses a board that is too large.
pub fn check_size(size: Size) -> Result<()> {
    if can_be_solved(size) {
        return Ok(());
    }
    let cells = size.cells();
    let fillings = f64::from(size.top_rank() + 1).powi(cells as i32);
    let message = format!("{size} is too large to solve: its {cells} cells can be filled in {fillings:.1e} ways");
    Err(Error::input(message).help(format!("give a --size of at most {MOST_CELLS} cells, such as 3x3 or 2x4")))
}

/// Cuts `items` into one piece for each thread. Gives the pieces' results in order.
fn on_pieces<T: Sync, R: Send + Sync>(host: &dyn Host, items: &[T], work: impl Fn(usize, &[T]) -> R + Sync) -> Vec<R> {
    /// Less work than this is done before a thread has started.
    const FEWEST: usize = 1024;
    if items.len() <= FEWEST {
        return vec![work(0, items)];
    }
    let pieces: Vec<&[T]> = items.chunks(items.len().div_ceil(host.threads())).collect();
    let results: Vec<std::sync::OnceLock<R>> = pieces.iter().map(|_| Default::default()).collect();
    host.on_threads(&|thread| {
        if let Some(piece) = pieces.get(thread) {
            results[thread].get_or_init(|| work(thread, piece));
        }
    });
    results.into_iter().filter_map(std::sync::OnceLock::into_inner).collect()
}

/// About how much of the work lies below a layer. Positions thin out towards the largest sum.
fn share_below(layer: usize, size: Size) -> f64 {
    1.0 - (1.0 - (layer as f64 / f64::from(1 << size.top_rank())).min(1.0)).powi(2)
}

#[cfg(test)]
mod tests;
