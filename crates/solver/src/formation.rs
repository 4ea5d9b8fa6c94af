//! A formation and its goal, as data.

use std::ops::RangeInclusive;

use engine::game::{Rank, tile_value};
use serde::Serialize;

/// In [`Formation::largest`], a cell whose large tile must stay where it is.
pub const LOCKED: u32 = u32::MAX;

/// A smaller game inside 2048: some large tiles stay put, and the other cells must build the next one.
///
/// It is drawn with its corner at the top left. The large tiles' values do not matter, so one table serves every stage
/// of a game. Play *keeps* the formation as long as it shifts no locked tile and stays within these limits.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Formation {
    /// Row by row, the largest tile that each cell may hold, or [`LOCKED`].
    pub largest: [[u32; 4]; 4],
    /// The tile to build.
    pub goal: u32,
    /// It must come to lie on one of these cells, which count from 0 at the top left, row by row.
    pub homes: Vec<usize>,
    /// What the free cells' tiles may sum to.
    pub sums: RangeInclusive<u32>,
}

impl Formation {
    pub fn is_locked(&self, cell: usize) -> bool {
        self.largest[cell / 4][cell % 4] == LOCKED
    }

    pub fn free_cells(&self) -> usize {
        (0..16).filter(|&cell| !self.is_locked(cell)).count()
    }

    pub fn has_the_shape_of(&self, other: &Self) -> bool {
        (0..16).all(|cell| self.is_locked(cell) == other.is_locked(cell))
    }

    pub fn goal_rank(&self) -> Rank {
        self.goal.ilog2() as Rank
    }

    /// A layer holds all boards of one sum, and its number is half of that sum.
    pub fn layers(&self) -> RangeInclusive<usize> {
        *self.sums.start() as usize / 2..=*self.sums.end() as usize / 2
    }

    /// The ranks that a cell may hold in a table's boards. Locked tiles are 14 and 15 in turn, so that none merge.
    pub(crate) fn ranks(&self, cell: usize) -> RangeInclusive<Rank> {
        let (row, column) = (cell / 4, cell % 4);
        let stand_in = 14 + ((row + column) % 2) as Rank;
        if self.is_locked(cell) { stand_in..=stand_in } else { 0..=self.largest[row][column].ilog2() as Rank }
    }

    /// What a row's free tiles add to a board's layer.
    pub(crate) fn layer_of_row(&self, row: usize, line: u16) -> usize {
        let free = (0..4).filter(|column| !self.is_locked(4 * row + column));
        free.map(|column| tile_value((line >> (4 * column) & 15) as Rank) as usize / 2).sum()
    }

    #[inline]
    pub(crate) fn is_reached(&self, board: u64) -> bool {
        self.homes.iter().any(|home| (board >> (4 * home) & 15) as Rank == self.goal_rank())
    }
}
