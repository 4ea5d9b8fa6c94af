//! Boards for tests: random ones, and drawn ones.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Board, Direction, Size, USUAL_MAX_RANK, plain};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig { cases, rng_seed: RngSeed::Fixed(2048), failure_persistence: None, ..ProptestConfig::default() }
}

/// Boards from empty to full, whose tiles lie close enough together to merge, anywhere up to 131072.
pub fn board() -> impl Strategy<Value = Board> {
    let lowest = prop_oneof![3 => Just(1), 1 => 1..=USUAL_MAX_RANK];
    (lowest, 2u8..12, 0u8..10, prop::array::uniform16((0u8..16, 0u8..=255))).prop_map(|(lowest, span, gaps, cells)| {
        Board::from_ranks(
            cells.map(|(gap, step)| if gap < gaps { 0 } else { (lowest + step % span).min(USUAL_MAX_RANK) }),
        )
    })
}

/// Sixteen tiles, with `.` or 0 for an empty cell and anything else between them.
pub fn drawn(text: &str) -> Board {
    let cells = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|cell| !cell.is_empty());
    let ranks: Vec<_> = cells.map(|cell| super::tile_rank(cell.parse().unwrap_or(0)).unwrap()).collect();
    Board::from_ranks(ranks.try_into().unwrap())
}

/// The cells of line `index`, from the wall that `direction` slides towards.
pub fn line_cells(direction: Direction, index: usize) -> [usize; 4] {
    plain::lines(Size::USUAL, direction).nth(index).unwrap().collect::<Vec<_>>().try_into().unwrap()
}
