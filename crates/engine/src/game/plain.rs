//! The slow, obvious slide. It is the specification, and fills the fast tables.

use base::rules::Size;
use base::tile::Cells;

use super::{Direction, Rank, tile_value};

/// Slides one line towards its start. `merged` is told each tile that a merge makes. Tiles of rank `top` do not merge.
pub fn slide_line(line: &mut [Rank], top: Rank, mut merged: impl FnMut(Rank)) {
    let (mut filled, mut may_merge) = (0, false);
    for place in 0..line.len() {
        match std::mem::take(&mut line[place]) {
            0 => {}
            rank if may_merge && line[filled - 1] == rank => {
                line[filled - 1] += 1;
                may_merge = false;
                merged(rank + 1);
            }
            rank => {
                line[filled] = rank;
                filled += 1;
                may_merge = rank < top;
            }
        }
    }
}

/// The lines that slide in this direction, each as its cells from the wall that they slide towards.
pub fn lines(size: Size, direction: Direction) -> impl Iterator<Item = impl Iterator<Item = usize> + Clone> {
    let (rows, columns) = (size.rows(), size.columns());
    let (count, length) = if direction.is_vertical() { (columns, rows) } else { (rows, columns) };
    (0..count).map(move |index| {
        (0..length).map(move |step| match direction {
            Direction::Up => columns * step + index,
            Direction::Down => columns * (rows - 1 - step) + index,
            Direction::Left => columns * index + step,
            Direction::Right => columns * index + columns - 1 - step,
        })
    })
}

pub fn slide(mut cells: Cells, direction: Direction) -> (Cells, u32) {
    let size = cells.size();
    let top = if size.is_usual() { super::USUAL_MAX_RANK } else { super::MAX_RANK };
    let mut points = 0;
    for places in lines(size, direction) {
        let mut line = [0; Size::LONGEST_LINE];
        line.iter_mut().zip(places.clone()).for_each(|(rank, cell)| *rank = cells[cell]);
        slide_line(&mut line, top, |rank| points += tile_value(rank));
        places.zip(line).for_each(|(cell, rank)| cells[cell] = rank);
    }
    (cells, points)
}
