//! Boards of any size, as a graph numbers their cells.
//!
//! The 4×4 cells at the top left keep the numbers that they have on the usual board, so that its tables serve the
//! smaller boards too. A fifth column and a fifth row come after them.

use base::rules::Size;
use base::seed::mix;
use engine::game::{Board, Cells, Rank, tile_value};

/// By a cell's number, and 0 for one that the board lacks.
pub type Tiles = [u32; Size::MOST_CELLS];

pub(crate) fn cell_number(row: usize, column: usize) -> u8 {
    let number = match (row, column) {
        (4, _) => 20 + column,
        (_, 4) => 16 + row,
        _ => 4 * row + column,
    };
    number as u8
}

pub(crate) fn ranks(board: Board) -> [Rank; Size::MOST_CELLS] {
    let mut ranks = [0; Size::MOST_CELLS];
    for (row, line) in board.cells().rows().enumerate() {
        line.iter().enumerate().for_each(|(column, &rank)| ranks[usize::from(cell_number(row, column))] = rank);
    }
    ranks
}

pub fn tiles_of(board: Board) -> Tiles {
    ranks(board).map(tile_value)
}

/// Whether it has no fifth row or column.
pub(crate) fn fits_into_usual(size: Size) -> bool {
    size.rows().max(size.columns()) <= 4
}

/// Always the same boards, from nearly empty to full, with tiles up to 2048.
pub fn trial_boards(size: Size) -> Vec<Board> {
    let count = size.cells() as u64;
    let board = |number: u64| {
        let empty_in_8 = [3, 0, 6, 1][number as usize % 4];
        let ranks = [11, 6, 3][number as usize % 3].min(size.top_rank().into());
        let rank = |row: usize, column: usize| {
            let cell = count - 1 - (row * size.columns() + column) as u64;
            let dice = mix(mix(2048, number), cell);
            if dice % 8 < empty_in_8 && cell != number % count { 0 } else { (1 + dice / 8 % ranks) as Rank }
        };
        Board::from_cells(&Cells::from_fn(size, rank))
    };
    (0..48).map(board).collect()
}
