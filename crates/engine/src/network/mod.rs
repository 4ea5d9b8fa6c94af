//! N-tuple networks: a board is worth the sum of a few table entries, which temporal differences have learned.
//!
//! The value is that of an *afterstate*, the board after a slide and before the new tile: the points still to come.

mod choices;
mod coherence;
mod corner;
mod guide;
mod halving;
mod learner;
mod locator;
pub mod packing;
mod shape;
mod table;
mod teacher;

use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;

use base::error::Result;
pub(crate) use choices::Choices;
pub use halving::halved;
pub(crate) use halving::halved_nibbles;
pub use learner::{Learner, Lesson, Progress, Rule};
use locator::{Locator, Slots};
pub use shape::{Shape, Tuple};
use table::Table;

use crate::cpu::with_best_instructions;
use crate::game::{Board, Spawns};
use crate::heuristic::Function;

/// The points in one unit of a weight. Weights have 16 bits, as twice as many then fit in the cache.
pub const UNIT: i32 = 4;

/// The boards whose entries are loaded while an earlier one is summed.
const AHEAD: usize = 4;

pub struct Network {
    shape: Shape,
    /// The first stages, which have tables of their own. A later one borrows the last of those.
    open_stages: usize,
    /// By a board's large tiles: where the entries of its stage begin.
    stage_starts: [u32; 16],
    /// The points that are added to every sum. It is what a board is worth before anything is learned.
    bias: i32,
    locator: Locator,
    /// Stage by stage, and in each tuple by tuple.
    weights: Table<AtomicI16>,
}

impl Network {
    /// All weights are 0.
    pub fn new(shape: Shape, open_stages: usize, bias: i32) -> Result<Self> {
        let weights = Table::zeroed(shape.entries())?;
        let mut network =
            Self { locator: Locator::new(&shape), shape, open_stages: 1, stage_starts: [0; 16], bias, weights };
        network.open(open_stages);
        Ok(network)
    }

    fn open(&mut self, stages: usize) {
        self.open_stages = stages.clamp(1, self.shape.stage_count());
        let start = |stage: usize| (stage.min(self.open_stages - 1) * self.shape.entries_a_stage()) as u32;
        self.stage_starts = self.shape.stage_table().map(start);
    }

    /// With the stages that have tables of their own.
    pub fn shape(&self) -> Shape {
        self.shape.up_to(self.open_stages)
    }

    pub fn bias(&self) -> i32 {
        self.bias
    }

    /// Whether it has learned nothing.
    pub fn is_blank(&self) -> bool {
        self.weights.cells()[..self.shape.entries_a_stage()].iter().all(|weight| weight.load(Relaxed) == 0)
    }

    /// The weights of those stages, two bytes each.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        let entries = self.shape().entries();
        &mut self.weights.bytes_mut()[..entries * size_of::<i16>()]
    }

    /// Finds the entries of an afterstate.
    #[inline(always)]
    fn locate(&self, after: u64, slots: &mut Slots) {
        let after = halved_nibbles(after);
        let stage = if self.open_stages == 1 { 0 } else { self.stage_starts[shape::large_tiles(after)] };
        self.locator.locate(after, stage, slots);
    }

    /// Finds them, and has the CPU begin to load them.
    #[inline(always)]
    fn look_up(&self, after: u64, slots: &mut Slots) {
        self.locate(after, slots);
        let weights = self.weights.cells();
        // The slots are read back from memory, which is quicker than taking them out of a vector register.
        for tuple in self.locator.filled(std::hint::black_box(slots)) {
            tuple.iter().for_each(|&slot| table::prefetch(weights, slot));
        }
    }

    /// The entry of a table that is as long as the weights'.
    #[inline(always)]
    #[allow(unsafe_code)]
    fn entry<T>(cells: &[T], slot: u32) -> &T {
        debug_assert!((slot as usize) < cells.len());
        // SAFETY: slots never leave this module. They are 0 or come from the network's own locator, and so lie in one
        // of its stages.
        unsafe { cells.get_unchecked(slot as usize) }
    }

    /// In points.
    #[inline(always)]
    fn sum(&self, slots: &Slots) -> i32 {
        let weights = self.weights.cells();
        let mut sum = 0;
        for tuple in self.locator.filled(slots) {
            sum += tuple.iter().map(|&slot| i32::from(Self::entry(weights, slot).load(Relaxed))).sum::<i32>();
        }
        self.bias.wrapping_add(UNIT * sum)
    }
}

#[inline(always)]
fn has_rank(board: u64, rank: u64) -> bool {
    const ONES: u64 = 0x1111_1111_1111_1111;
    let differences = board ^ (rank * ONES);
    differences.wrapping_sub(ONES) & !differences & ONES << 3 != 0
}

/// A slide always leaves an empty cell. So a search asks for a full board only when it is lost, and that is worth 0.
impl Function for Network {
    fn value(&self, board: Board) -> f64 {
        let mut value = [0.0];
        if let (nibbles, 0) = halved(board).bits() {
            self.values(&[nibbles], &mut value);
        }
        value[0]
    }

    fn values(&self, boards: &[u64], values: &mut [f64]) {
        with_best_instructions(
            #[inline(always)]
            || {
                let mut slots: [Slots; AHEAD] = Default::default();
                for (&board, slots) in boards.iter().zip(&mut slots) {
                    self.look_up(board, slots);
                }
                for (place, (&board, value)) in boards.iter().zip(values).enumerate() {
                    let slots = &mut slots[place % AHEAD];
                    *value = if Spawns::on_empty(board).is_empty() { 0.0 } else { self.sum(slots).into() };
                    if let Some(&later) = boards.get(place + AHEAD) {
                        self.look_up(later, slots);
                    }
                }
            },
        );
    }

    fn adds_points(&self) -> bool {
        true
    }
}

#[cfg(test)]
pub mod tests;
