//! Boards as Python gives them: as lists, or many at once as the bytes of a numpy array.

use base::error::{Error, Result};
use engine::game::{Board, Cells, Rank, Size, tile_rank, tile_value};

use crate::files::board_text;

/// A 64-bit float.
type Cell = [u8; 8];

/// From its rows, or from one row that has all its cells. With no `size`, that is what the rows have.
pub fn of_rows(rows: &[Vec<f64>], size: Option<Size>) -> Result<Board> {
    let board = match rows {
        [cells] => board_text::from_numbers(cells, size.unwrap_or_default())?,
        _ => board_text::from_rows(rows)?,
    };
    match (board.size(), size) {
        (found, Some(size)) if found != size => {
            Err(Error::input(format!("the board is {found}, and the rules say {size}"))
                .help(format!("give size=\"{found}\"")))
        }
        _ => Ok(board),
    }
}

/// `first` is the first board's index, for messages.
pub fn read(bytes: &[u8], size: Size, first: usize) -> Result<Vec<Board>> {
    let (cells, _) = bytes.as_chunks::<8>();
    let mut boards = Vec::with_capacity(cells.len() / size.cells());
    for (index, cells) in (first..).zip(cells.chunks_exact(size.cells())) {
        boards.push(match cells.as_array().and_then(nibbles) {
            Some(nibbles) => Board::from_nibbles(nibbles),
            None => any_board(cells, size).map_err(|error| error.about(format!("boards[{index}]")))?,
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

fn any_board(cells: &[Cell], size: Size) -> Result<Board> {
    let mut ranks = Cells::from_fn(size, |_, _| 0);
    for (place, &cell) in cells.iter().enumerate() {
        let tile = f64::from_ne_bytes(cell);
        let is_sound = |&rank: &Rank| f64::from(tile_value(rank)) == tile && rank <= size.top_rank();
        ranks[place] = tile_rank(tile as u64).filter(is_sound).ok_or_else(|| {
            let (row, column, top) =
                (place / size.columns() + 1, place % size.columns() + 1, tile_value(size.top_rank()));
            Error::input(format!("row {row}, column {column} holds `{tile}`, which is no tile"))
                .help(format!("use 0 for an empty cell, and tile values from 2 to {top}, not their exponents"))
        })?;
    }
    Ok(Board::from_cells(&ranks))
}
