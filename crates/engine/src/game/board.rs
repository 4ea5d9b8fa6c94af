//! The 4×4 board.

use std::fmt;

use super::{Direction, MAX_RANK, Rank, Spawn, Spawns, nibbles, plain, tile_value};

/// Sixteen cells, each empty or holding a tile from 2 to 131072.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Board {
    /// The low four bits of each cell's rank, from the top left.
    low: u64,
    /// The fifth bit of each, which only 65536 and 131072 have.
    high: u16,
}

impl Board {
    /// The rows, top first, with 0 for an empty cell.
    pub fn tiles(self) -> [[u32; 4]; 4] {
        let ranks = self.ranks();
        [0, 4, 8, 12].map(|row| [0, 1, 2, 3].map(|column| tile_value(ranks[row + column])))
    }

    /// The board after a move, before the new tile, and the points scored. `None` if no tile would move.
    #[inline]
    pub fn slide(self, direction: Direction) -> Option<(Self, u32)> {
        let (after, points) = match self.as_nibbles(0) {
            Some(board) => {
                let (low, points) = nibbles::slide(board, direction);
                (Self::from_nibbles(low), points)
            }
            None => {
                let (ranks, points) = plain::slide(self.ranks(), direction);
                (Self::from_ranks(ranks), points)
            }
        };
        (after != self).then_some((after, points))
    }

    pub fn from_ranks(ranks: [Rank; 16]) -> Self {
        debug_assert!(ranks.iter().all(|&rank| rank <= MAX_RANK));
        ranks.iter().rev().fold(Self::default(), |board, &rank| Self {
            low: board.low << 4 | u64::from(rank & 15),
            high: board.high << 1 | u16::from(rank >> 4),
        })
    }

    #[inline]
    pub fn from_nibbles(low: u64) -> Self {
        Self { low, high: 0 }
    }

    pub fn ranks(self) -> [Rank; 16] {
        std::array::from_fn(|cell| (self.low >> (4 * cell) & 15) as Rank | ((self.high >> cell & 1) as Rank) << 4)
    }

    /// The board as nibbles, if no 65536 can come of it within this many spawns (at most 500).
    #[inline]
    pub fn as_nibbles(self, spawns: u32) -> Option<u64> {
        // One tile of 4096 or more and fifteen of 2048 leave room for 500 spawns: the usual case needs no sum.
        let large = self.low & self.low >> 1 & 0x4444_4444_4444_4444;
        let fits = self.high == 0 && (large & large.wrapping_sub(1) == 0 || self.tile_sum() + 4 * spawns < 65536);
        fits.then_some(self.low)
    }

    /// Every bit of the board, for hashing.
    #[inline]
    pub fn bits(self) -> (u64, u16) {
        (self.low, self.high)
    }

    fn tile_sum(self) -> u32 {
        self.ranks().into_iter().map(tile_value).sum()
    }

    pub fn top_rank(self) -> Rank {
        self.ranks().into_iter().max().unwrap_or(0)
    }

    pub fn distinct_tiles(self) -> u32 {
        (self.ranks().iter().fold(0u32, |held, rank| held | 1 << rank) >> 1).count_ones()
    }

    #[inline]
    pub fn spawns(self) -> Spawns {
        let mut occupied = self.low;
        if self.high != 0 {
            (0..16).for_each(|cell| occupied |= u64::from(self.high >> cell & 1) << (4 * cell));
        }
        Spawns::on_empty(occupied)
    }

    /// The spawn's cell must be empty.
    #[inline]
    pub fn with(self, spawn: Spawn) -> Self {
        Self { low: self.low | spawn.bit(), ..self }
    }

    /// Each legal move with the board after it.
    pub fn moves(self) -> impl Iterator<Item = (Direction, Self)> {
        Direction::ALL.into_iter().filter_map(move |direction| Some((direction, self.slide(direction)?.0)))
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}", self.tiles())
    }
}
