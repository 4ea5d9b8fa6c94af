//! Functions that are a sum of one table for each row and each column, and their kernel.

use std::hint::select_unpredictable as select;
use std::sync::Arc;

use super::Fault;
use crate::game::nibbles::{self, LINES, Slides, facing, line, slide_slots, slots, transpose};
use crate::game::{Board, Spawn, Spawns};
use crate::heuristic::{Kernel, Real, Value};

/// A value for every line of nibbles. A clone shares it.
#[derive(Clone)]
pub struct LineTable(Arc<[f64; LINES]>);

impl LineTable {
    /// `value` is given each line, whose lowest nibble is its leftmost or its top cell.
    pub fn new(mut value: impl FnMut(u16) -> f64) -> Self {
        let by_slot: Arc<[f64]> = (0..LINES as u64).map(|slot| value(slots(slot) as u16)).collect();
        Self(by_slot.try_into().expect("there is an entry for every line"))
    }
}

#[derive(Clone)]
pub struct LineTables {
    /// From the top.
    pub rows: [LineTable; 4],
    /// From the left.
    pub columns: [LineTable; 4],
}

impl LineTables {
    /// The sum for a board of nibbles. Its order is fixed: rows and columns apart, each as (0 + 1) + (2 + 3).
    #[inline(always)]
    pub fn value(&self, board: u64) -> f64 {
        sum(&self.rows, slots(board)) + sum(&self.columns, slots(transpose(board)))
    }
}

#[inline(always)]
fn sum(tables: &[LineTable; 4], slots: u64) -> f64 {
    let value = |index: usize| tables[index].0[line(slots, index)];
    (value(0) + value(1)) + (value(2) + value(3))
}

#[derive(Clone, Copy)]
pub struct LineSums<'a> {
    tables: &'a LineTables,
    slides: &'static Slides,
    fault: &'a Fault,
}

impl<'a> LineSums<'a> {
    pub(super) fn new(tables: &'a LineTables, fault: &'a Fault) -> Self {
        Self { tables, slides: &nibbles::tables().slides, fault }
    }

    /// `lines` is the board, transposed if the slide is vertical. The board that comes back is upright.
    #[inline(always)]
    fn slide(self, lines: u64, vertical: bool, side: usize) -> (u64, Real) {
        let LineTables { rows, columns } = self.tables;
        let (along, across) = select(vertical, (columns, rows), (rows, columns));
        let slid_slots = slide_slots(self.slides, slots(lines), side);
        let slid = slots(slid_slots);
        let crossing = transpose(slid);
        let after = select(vertical, crossing, slid);
        let value = sum(along, slid_slots) + sum(across, slots(crossing));
        // A slide that moves nothing is never evaluated, so it cannot fail.
        let value = self.fault.check(select(slid == lines, 0.0, value), Board::from_nibbles(after));
        (after, select(slid == lines, Real::ILLEGAL, value))
    }

    #[inline(never)]
    fn better_slide(self, lines: u64, vertical: bool) -> Real {
        self.slide(lines, vertical, 0).1.max(self.slide(lines, vertical, 1).1)
    }
}

impl Kernel for LineSums<'_> {
    type Position = u64;
    type Value = Real;

    fn evaluate(self, board: u64) -> Real {
        self.fault.check(self.tables.value(board), Board::from_nibbles(board))
    }

    #[inline(never)]
    fn slides(self, board: u64) -> ([u64; 4], [Real; 4]) {
        let columns = transpose(board);
        let (up, down) = (self.slide(columns, true, 0), self.slide(columns, true, 1));
        let (left, right) = (self.slide(board, false, 0), self.slide(board, false, 1));
        ([up.0, down.0, left.0, right.0], [up.1, down.1, left.1, right.1])
    }

    #[inline(always)]
    fn replies(self, board: u64, vertical: bool, cells: Spawns, mut each: impl FnMut(Spawn, [Real; 2])) {
        let lines = facing(board, vertical);
        for two in cells.twos() {
            let bit = select(vertical, two.transposed(), two).bit();
            each(two, [self.better_slide(lines | bit, vertical), self.better_slide(lines | bit << 1, vertical)]);
        }
    }
}
