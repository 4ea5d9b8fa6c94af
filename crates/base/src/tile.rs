//! Tiles by their value and by their rank.

use crate::error::{Error, Result};

/// A tile as its exponent: 1 is a 2, 11 is a 2048, and 0 is an empty cell.
pub type Rank = u8;

/// 131072. No game can hold two of them, so they do not merge.
pub const MAX_RANK: Rank = 17;

pub fn tile_value(rank: Rank) -> u32 {
    (1 << rank) & !1
}

pub fn tile_rank(value: u64) -> Option<Rank> {
    (0..=MAX_RANK).find(|&rank| u64::from(tile_value(rank)) == value)
}

/// A tile to aim for, as typed.
pub fn parse_tile(text: &str) -> Result<Rank> {
    let rank = text.trim().parse().ok().and_then(tile_rank).filter(|&rank| rank > 1);
    rank.ok_or_else(|| {
        Error::input(format!("`{text}` is no tile")).help("use a power of two from 4 to 131072, such as 2048")
    })
}
