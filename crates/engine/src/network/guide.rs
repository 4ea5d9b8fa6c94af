//! The way to the first 32768s: some late boards are played as if their large tiles were half as large.
//!
//! A network that has never made 32768 sees no use in keeping its large tiles in order, and so never makes it. But it
//! knows the way to 16384, which is the same way. Only the move comes from the halved board: the real one is learned.

use super::Network;
use super::halving::halved_to;
use super::shape::large_tiles;
use crate::game::{Board, Rank};

/// 8192.
const LARGEST_SHOWN: Rank = 13;

/// 16384 and 8192, as [`large_tiles`] gives them.
const LATE_TILES: usize = 0b1100;

/// After so many without the guide, the network's own moves are better than the guide's.
const ENOUGH_32768S: u64 = 500;

/// The guide waits until late boards have tables of their own. In shared ones, the early boards wear its lessons away.
pub fn is_needed(network: &Network, made_32768s: u64) -> bool {
    let late_stage = network.shape.stage_table()[LATE_TILES];
    (1..network.open_stages).contains(&late_stage) && made_32768s < ENOUGH_32768S
}

/// The board of nibbles on which a guided move is chosen. It differs only if it has both 16384 and 8192.
#[inline(always)]
pub fn shown(board: u64) -> u64 {
    #[cold]
    #[inline(never)]
    fn late(board: u64) -> u64 {
        halved_to(LARGEST_SHOWN, Board::from_nibbles(board)).bits().0
    }
    if large_tiles(board) & LATE_TILES == LATE_TILES { late(board) } else { board }
}
