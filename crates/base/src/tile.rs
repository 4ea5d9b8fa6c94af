//! Tiles by their value and by their rank.

use std::ops::{Deref, DerefMut};

use crate::error::{Error, Result};
use crate::rules::Size;

/// A tile as its exponent: 1 is a 2, 11 is a 2048, and 0 is an empty cell.
pub type Rank = u8;

/// 67108864, the largest tile of a 5×5 game. No game can hold two of them, so they do not merge.
pub const MAX_RANK: Rank = 26;
/// The same on 4×4: 131072.
pub const USUAL_MAX_RANK: Rank = 17;

pub fn tile_value(rank: Rank) -> u32 {
    (1 << rank) & !1
}

pub fn tile_rank(value: u64) -> Option<Rank> {
    (0..=MAX_RANK).find(|&rank| u64::from(tile_value(rank)) == value)
}

/// A tile to aim for, as typed.
pub fn parse_tile(text: &str) -> Result<Rank> {
    let rank = text.trim().parse().ok().and_then(tile_rank).filter(|&rank| rank > 1);
    rank.ok_or_else(|| Error::input(format!("`{text}` is no tile")).help("use a power of two from 4 up, such as 2048"))
}

/// The ranks of a board's cells, row by row from the top left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cells {
    size: Size,
    ranks: [Rank; Size::MOST_CELLS],
}

impl Cells {
    /// `rank` is given a row and a column.
    #[inline]
    pub fn from_fn(size: Size, mut rank: impl FnMut(usize, usize) -> Rank) -> Self {
        let mut ranks = [0; Size::MOST_CELLS];
        for row in 0..size.rows() {
            for column in 0..size.columns() {
                ranks[row * size.columns() + column] = rank(row, column);
            }
        }
        Self { size, ranks }
    }

    /// `None` unless there is one rank for each cell.
    pub fn new(size: Size, ranks: &[Rank]) -> Option<Self> {
        (ranks.len() == size.cells()).then(|| Self::from_fn(size, |row, column| ranks[row * size.columns() + column]))
    }

    #[inline]
    pub fn usual(ranks: [Rank; 16]) -> Self {
        Self::from_fn(Size::USUAL, |row, column| ranks[4 * row + column])
    }

    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Rank]> {
        self.chunks(self.size.columns())
    }
}

impl Deref for Cells {
    type Target = [Rank];

    #[inline]
    fn deref(&self) -> &[Rank] {
        &self.ranks[..self.size.cells()]
    }
}

impl DerefMut for Cells {
    #[inline]
    fn deref_mut(&mut self) -> &mut [Rank] {
        &mut self.ranks[..self.size.cells()]
    }
}
