//! The slow, obvious slide. It is the specification, and fills the fast tables.

use super::{Direction, MAX_RANK, Rank, tile_value};

/// Slides one line towards its start. Gives the line and the points scored.
pub fn slide_line(line: [Rank; 4]) -> ([Rank; 4], u32) {
    let mut tiles = line.into_iter().filter(|&rank| rank != 0).peekable();
    let (mut slid, mut points) = ([0; 4], 0);
    for cell in &mut slid {
        let Some(rank) = tiles.next() else { break };
        *cell = rank;
        if rank < MAX_RANK && tiles.next_if_eq(&rank).is_some() {
            *cell += 1;
            points += tile_value(*cell);
        }
    }
    (slid, points)
}

/// The cells of line `index`, from the wall that `direction` slides towards.
pub fn line_cells(direction: Direction, index: usize) -> [usize; 4] {
    [0, 1, 2, 3].map(|step| match direction {
        Direction::Up => 4 * step + index,
        Direction::Down => 4 * (3 - step) + index,
        Direction::Left => 4 * index + step,
        Direction::Right => 4 * index + 3 - step,
    })
}

pub fn slide(mut ranks: [Rank; 16], direction: Direction) -> ([Rank; 16], u32) {
    let mut points = 0;
    for index in 0..4 {
        let cells = line_cells(direction, index);
        let (line, scored) = slide_line(cells.map(|cell| ranks[cell]));
        points += scored;
        for (cell, rank) in cells.into_iter().zip(line) {
            ranks[cell] = rank;
        }
    }
    (ranks, points)
}
