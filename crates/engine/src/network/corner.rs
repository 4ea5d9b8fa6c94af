//! A first habit: while a network knows little, its self-play leans towards the largest tile in a corner.
//!
//! Left alone, it finds a place for each new largest tile by chance, and keeps to it for good. What it has learned
//! with one tile is then of little use with the next.

/// The bonus fades to nothing over so many moves of learning.
const FADES_OVER: u64 = 100_000_000;

/// What is left of a bonus of so many points.
pub fn faded(points: u32, moves: u64) -> i32 {
    (u64::from(points) * FADES_OVER.saturating_sub(moves) / FADES_OVER) as i32
}

/// Of a board of nibbles.
#[inline(always)]
pub fn has_the_largest_tile(board: u64) -> bool {
    const ONES: u64 = 0x0101_0101_0101_0101;
    let rank = |cell: u32| board >> (4 * cell) & 15;
    let in_a_corner = rank(0).max(rank(3)).max(rank(12)).max(rank(15));
    // Each rank gets a byte. Only a larger one carries into that byte's upper half.
    let carries = |nibbles: u64| ((nibbles & (15 * ONES)) + (15 - in_a_corner) * ONES) & (16 * ONES);
    carries(board) | carries(board >> 4) == 0
}
