//! A board with 32768 on it is played as the same board with its large tiles halved (Guei and others, 2021).
//!
//! Few games get that far, and the smaller board has been met a thousand times as often.

use crate::game::{Board, Rank, USUAL_MAX_RANK};

/// 16384.
const LARGEST_SEEN: Rank = 14;

/// The board as a network sees it, with no tile above 16384.
pub fn halved(board: Board) -> Board {
    halved_to(LARGEST_SEEN, board)
}

/// Halves the tiles above the largest one that is missing, until none is above `largest`. Equal tiles stay equal and
/// different ones different, so the same moves are legal. Only a board with every tile on it stays too large.
pub(super) fn halved_to(largest: Rank, board: Board) -> Board {
    let mut ranks = board.ranks();
    // No game makes two 131072s. If they are typed in, they must not become tiles that can merge.
    if ranks.iter().filter(|&&rank| rank == USUAL_MAX_RANK).count() > 1 {
        return board;
    }
    while let Some(&top) = ranks.iter().max().filter(|&&top| top > largest)
        && let Some(missing) = (1..top).rev().find(|rank| !ranks.contains(rank))
    {
        ranks = ranks.map(|rank| if rank > missing { rank - 1 } else { rank });
    }
    Board::from_ranks(ranks)
}

#[inline(always)]
pub fn halved_nibbles(board: u64) -> u64 {
    #[cold]
    #[inline(never)]
    fn with_32768(board: u64) -> u64 {
        halved(Board::from_nibbles(board)).bits().0
    }
    if super::has_rank(board, 15) { with_32768(board) } else { board }
}
