//! Many boards at once, from the bytes of a numpy array.

use base::error::{Error, Result};
use engine::game::{Board, Rank, tile_rank};
use engine::heuristic::Function;

/// A 64-bit float.
type Cell = [u8; 8];

/// `first` is the first board's index, for messages.
pub fn read(bytes: &[u8], first: usize) -> Result<Vec<Board>> {
    let (cells, _) = bytes.as_chunks::<8>();
    let (arrays, _) = cells.as_chunks::<16>();
    let mut boards = Vec::with_capacity(arrays.len());
    for (index, cells) in (first..).zip(arrays) {
        boards.push(match nibbles(cells) {
            Some(nibbles) => Board::from_nibbles(nibbles),
            None => any_board(cells).map_err(|error| error.about(format!("boards[{index}]")))?,
        });
    }
    Ok(boards)
}

/// The board, if each cell is 0 or a tile up to 32768. A tile's rank is its float's exponent, so this needs no branch.
fn nibbles(cells: &[Cell; 16]) -> Option<u64> {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let mut nibbles = 0;
    let mut stray_bits = 0;
    for (place, &cell) in cells.iter().enumerate() {
        let bits = u64::from_ne_bytes(cell);
        // An empty cell is read as 1, whose exponent is 0, and a real 1 is made to stand out.
        let one = 1f64.to_bits();
        let exponent = if bits == 0 { 0 } else { bits.wrapping_sub(one) };
        stray_bits |= exponent & !(15 << FRACTION_BITS) | u64::from(bits == one);
        nibbles |= exponent >> FRACTION_BITS << (4 * place);
    }
    (stray_bits == 0).then_some(nibbles)
}

#[cold]
fn any_board(cells: &[Cell; 16]) -> Result<Board> {
    let mut ranks: [Rank; 16] = [0; 16];
    for (place, &cell) in cells.iter().enumerate() {
        let tile = f64::from_ne_bytes(cell);
        ranks[place] = tile_rank(tile as u64).filter(|_| tile as u64 as f64 == tile).ok_or_else(|| {
            Error::input(format!("row {}, column {} holds `{tile}`, which is no tile", place / 4 + 1, place % 4 + 1))
                .help("use 0 for an empty cell, and tile values from 2 to 131072, not their exponents")
        })?;
    }
    Ok(Board::from_ranks(ranks))
}

/// NaN where the function fails.
pub fn values(boards: &[Board], function: &dyn Function) -> Vec<f64> {
    let small: Vec<u64> = boards.iter().filter_map(|board| board.as_nibbles(0)).collect();
    let mut of_small = vec![0.0; small.len()];
    function.values(&small, &mut of_small);
    if small.len() == boards.len() {
        return of_small;
    }
    let mut of_small = of_small.into_iter();
    let value =
        |&board: &Board| board.as_nibbles(0).and_then(|_| of_small.next()).unwrap_or_else(|| function.value(board));
    boards.iter().map(value).collect()
}
